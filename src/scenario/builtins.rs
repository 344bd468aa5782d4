//! The ids, api-versions and base bodies in `builtins.yaml`.

use crate::arm::Target;
use crate::json::Value;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Builtins {
    pub vars: BTreeMap<String, Value>,
    pub bodies: BTreeMap<String, Value>,
    api_versions: BTreeMap<String, String>,
}

pub static BUILTINS: LazyLock<Builtins> =
    LazyLock::new(|| serde_saphyr::from_str(include_str!("builtins.yaml")).unwrap_or_default());

impl Builtins {
    pub fn api_version(&self, path: &str) -> &str {
        let member = Target::parse(path).member();
        let namespace = member.namespace().unwrap_or_default().to_lowercase();
        self.api_versions.get(&namespace).or(self.api_versions.get("microsoft.resources")).map_or("", String::as_str)
    }
}
