//! The public cloud's regions, from `specs/regions.json`.

use crate::arm::squash;
use serde::Deserialize;
use std::sync::LazyLock;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Region {
    pub name: &'static str,
    pub display_name: &'static str,
    pub geography: &'static str,
    pub pair: Option<&'static str>,
    /// Empty where the region has no availability zones.
    pub zones: Vec<&'static str>,
    #[serde(default)]
    pub edge_zones: Vec<&'static str>,
}

pub fn all() -> &'static [Region] {
    static REGIONS: LazyLock<Vec<Region>> =
        LazyLock::new(|| serde_json::from_str(include_str!("../../specs/regions.json")).unwrap_or_default());
    &REGIONS
}

/// By name or display name.
pub fn find(name: &str) -> Option<&'static Region> {
    let name = squash(name);
    all().iter().find(|region| region.name == name)
}

pub fn names() -> String {
    all().iter().map(|region| region.name).collect::<Vec<_>>().join(",")
}
