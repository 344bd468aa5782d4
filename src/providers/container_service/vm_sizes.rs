//! The common VM families, from `specs/vm-sizes.json`.

use crate::arm::squash;
use crate::json::{Value, json};
use crate::providers::regions::Region;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub struct VmSize {
    pub name: &'static str,
    /// The name under which its quota is kept.
    pub family: &'static str,
    pub vcpus: u32,
    pub memory_gib: f64,
    /// 0 where the size has no such disk.
    pub temp_disk_gib: u32,
    pub cache_disk_gib: u32,
    pub gpus: u32,
    pub arm64: bool,
    /// The Hyper-V generations that it boots.
    pub gen1: bool,
    pub gen2: bool,
}

#[derive(Default, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
struct Catalogue {
    families: Vec<Family>,
}

#[derive(Deserialize)]
struct Family {
    family: &'static str,
    generations: Vec<u8>,
    arm64: bool,
    sizes: Vec<(&'static str, u32, f64, u32, u32, u32)>,
}

static SIZES: LazyLock<BTreeMap<String, VmSize>> = LazyLock::new(|| {
    let catalogue: Catalogue = serde_json::from_str(include_str!("../../../specs/vm-sizes.json")).unwrap_or_default();
    let mut all = BTreeMap::new();
    for Family { family, generations, arm64, sizes } in catalogue.families {
        let (gen1, gen2) = (generations.contains(&1), generations.contains(&2));
        for (name, vcpus, memory_gib, temp_disk_gib, cache_disk_gib, gpus) in sizes {
            let size =
                VmSize { name, family, vcpus, memory_gib, temp_disk_gib, cache_disk_gib, gpus, arm64, gen1, gen2 };
            all.insert(squash(name), size);
        }
    }
    all
});

pub fn find(name: &str) -> Option<&'static VmSize> {
    SIZES.get(&squash(name))
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    SIZES.values().map(|size| size.name)
}

/// The number in a well-formed name such as `Standard_NC24ads_A100_v4`, which in every series since 2017 is its vCPUs.
pub fn number_in(name: &str) -> Option<u32> {
    let name = squash(name);
    let size = name.strip_prefix("standard_")?;
    let (series, rest) = size.split_at(size.find(|letter: char| !letter.is_ascii_lowercase())?);
    let (digits, features) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(rest.len()));
    let is_word = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_well_formed = (1..=3).contains(&series.len()) && format!("0{features}").split(['_', '-']).all(is_word);
    digits.parse().ok().filter(|number| is_well_formed && (1..10_000).contains(number))
}

/// The answer to `vmSkus`. Every size is on offer in every zone.
pub fn skus(region: &Region) -> Value {
    let describe = |size: &VmSize| {
        let generations: Vec<_> =
            [size.gen1.then_some("V1"), size.gen2.then_some("V2")].into_iter().flatten().collect();
        let has_local_disk = size.temp_disk_gib.max(size.cache_disk_gib) > 0;
        let capabilities = [
            ("vCPUs", size.vcpus.to_string()),
            ("MemoryGB", size.memory_gib.to_string()),
            ("MaxResourceVolumeMB", (size.temp_disk_gib * 1024).to_string()),
            ("CachedDiskBytes", (u64::from(size.cache_disk_gib) << 30).to_string()),
            ("GPUs", size.gpus.to_string()),
            ("CpuArchitectureType", if size.arm64 { "Arm64" } else { "x64" }.into()),
            ("HyperVGenerations", generations.join(",")),
            ("EphemeralOSDiskSupported", if has_local_disk { "True" } else { "False" }.into()),
        ];
        json!({
            "resourceType": "virtualMachines",
            "name": size.name,
            "tier": "Standard",
            "size": size.name.trim_start_matches("Standard_"),
            "family": size.family,
            "locations": [region.name],
            "locationInfo": [{"location": region.name, "zones": region.zones}],
            "capabilities": capabilities.map(|(name, value)| json!({"name": name, "value": value})),
            "restrictions": [],
        })
    };
    json!({"value": SIZES.values().map(describe).collect::<Value>()})
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn every_known_size_is_well_formed() {
        assert_eq!(find("standard_ds2_v2").map(|size| size.vcpus), Some(2));
        assert_eq!(names().find(|name| number_in(name).is_none()), None);
    }

    #[test]
    fn a_name_needs_a_tier_a_series_and_a_number() {
        assert_eq!(number_in("Standard_E96-24ads_v7"), Some(96));
        for name in ["D2s_v3", "Standard_Large", "Standard_2s", "Standard_D2s_", "Standard_D0_v5", "t3.medium"] {
            assert_eq!(number_in(name), None, "{name}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn case_and_spaces_do_not_change_a_size(rest in "[A-Dé0-4_ -]{0,8}") {
            let name = format!("Standard_{rest}");
            prop_assert_eq!(number_in(&name), number_in(&name.to_ascii_uppercase().replace(' ', "")));
        }
    }
}
