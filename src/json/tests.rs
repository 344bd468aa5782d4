//! serde_json and json-patch are the reference for what this tree does.

use super::{Map, Value};
use proptest::prelude::*;
use serde_json::Value as Reference;
use std::collections::BTreeMap;

/// Keys that are short, long, alike in their first eight bytes, and apart only by a NUL.
const KEY: &str = "(|a|name|properties|enableAu|enableAutoScalin|enableAut0Scalin|enableAutoScalingProfil|enableAut[o0]ScalingProfil[e3]OfEach(PoolNow)?|é)[ab\\x00]{0,2}";

pub fn documents() -> impl Strategy<Value = Reference> {
    let leaf = prop_oneof![
        Just(Reference::Null),
        any::<bool>().prop_map(Reference::from),
        any::<i64>().prop_map(Reference::from),
        (0..99).prop_map(|quarters| Reference::from(f64::from(quarters) / 4.0)),
        ".{0,20}".prop_map(Reference::from),
    ];
    leaf.prop_recursive(3, 40, 12, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Reference::from),
            prop::collection::vec((KEY, inner), 0..12).prop_map(Reference::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn text_is_read_and_written_as_serde_json_does(reference in documents()) {
        let text = reference.to_string();
        let value: Value = serde_json::from_str(&text).unwrap();
        prop_assert_eq!(value.to_string(), text);
        prop_assert_eq!(Reference::from(&value), reference);
    }

    #[test]
    fn a_merge_patch_applies_as_json_patch_does_and_leaves_copies_alone(mut reference in documents(), patch in documents()) {
        let (mut value, before) = (Value::from(reference.clone()), reference.to_string());
        let copy = value.clone();
        value.merge(&patch.clone().into());
        json_patch::merge(&mut reference, &patch);
        prop_assert_eq!(value.to_string(), reference.to_string());
        prop_assert_eq!(copy.to_string(), before);
    }

    #[test]
    fn a_path_splits_as_in_the_standard_library(path in "([-/a-cé]{0,20}\\.?){0,4}") {
        prop_assert!(super::parts(&path, b'.').eq(path.split('.')));
    }

    #[test]
    fn a_path_leads_where_its_keys_do_in_turn(keys in prop::collection::vec(KEY, 1..4), others in prop::collection::vec(KEY, 0..12), asked in prop::collection::vec(KEY, 1..4)) {
        let around = |inner, key: &String| Reference::from_iter(others.iter().map(|other| (other.clone(), other.as_str().into())).chain([(key.clone(), inner)]));
        let reference = keys.iter().rev().fold(Reference::from(1), around);
        let value = Value::from(reference.clone());
        for path in [&keys, &asked] {
            let expected = path.iter().fold(&reference, |owner, key| &owner[key]);
            prop_assert_eq!(&Reference::from(value.at(&path.join("."))), expected);
        }
    }

    #[test]
    fn filling_adds_the_absent_keys_that_are_wanted(own in prop::collection::btree_map(KEY, 0..5, 0..20), other in prop::collection::btree_map(KEY, 5..9, 0..20)) {
        let mut map: Map<i32> = own.clone().into_iter().collect();
        map.fill_from(&other.clone().into_iter().collect(), |key| !key.ends_with('b'));
        let reference: BTreeMap<_, _> = other.into_iter().filter(|(key, _)| !key.ends_with('b')).chain(own).collect();
        prop_assert!(map.iter().map(|(key, number)| (key.to_string(), *number)).eq(reference));
    }

    #[test]
    fn a_map_holds_what_a_btree_map_would(first in prop::collection::vec((KEY, 0..9), 0..30), edits in prop::collection::vec((KEY, 0..9), 0..30)) {
        let mut map: Map<i32> = first.iter().cloned().collect();
        let mut reference: BTreeMap<String, i32> = first.into_iter().collect();
        for (key, number) in edits {
            prop_assert_eq!(map.get(&key), reference.get(&key));
            match number % 3 {
                0 => prop_assert_eq!(map.remove(&key), reference.remove(&key)),
                1 => (*map.slot(&key), *reference.entry(key).or_default()) = (number, number),
                _ => prop_assert_eq!(map.insert(key.as_str().into(), number), reference.insert(key, number)),
            }
        }
        prop_assert!(map.iter().map(|(key, number)| (key.to_string(), *number)).eq(reference));
    }
}
