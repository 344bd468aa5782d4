//! The fields in which two documents differ.

use crate::json::Value;
use serde::Serialize;
use std::collections::BTreeMap;

/// `path` is dotted. A list item is named by its `name` where it has one: `agentPoolProfiles[system].count`.
#[derive(Serialize)]
pub struct Difference<'a> {
    pub path: String,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub before: &'a Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub after: &'a Value,
}

/// An object that comes or goes is listed field by field.
pub fn differences<'a>(before: &'a Value, after: &'a Value) -> Vec<Difference<'a>> {
    let mut found = Vec::new();
    compare("", before, after, &mut found);
    found
}

fn compare<'a>(path: &str, before: &'a Value, after: &'a Value, found: &mut Vec<Difference<'a>>) {
    if before == after {
        return;
    }
    match (before, after) {
        (Value::Object(_) | Value::Null, Value::Object(_) | Value::Null) => {
            let keys = |value: &'a Value| value.as_object().into_iter().flat_map(|map| map.keys());
            for key in keys(after).chain(keys(before).filter(|key| after.get(key).is_none())) {
                let path = if path.is_empty() { key.to_string() } else { format!("{path}.{key}") };
                compare(&path, &before[key], &after[key], found);
            }
        }
        _ => match (by_name(before), by_name(after)) {
            (Some(old), Some(new)) => {
                for name in new.keys().chain(old.keys().filter(|name| !new.contains_key(*name))) {
                    let [before, after] = [&old, &new].map(|items| items.get(name).copied().unwrap_or(&Value::Null));
                    compare(&format!("{path}[{name}]"), before, after, found);
                }
            }
            _ => found.push(Difference { path: path.into(), before, after }),
        },
    }
}

/// `None` unless it is a list whose items all have names of their own.
fn by_name(value: &Value) -> Option<BTreeMap<&str, &Value>> {
    let items = value.as_array()?;
    let named: BTreeMap<_, _> = items.iter().filter_map(|item| Some((item.get("name")?.as_str()?, item))).collect();
    (named.len() == items.len()).then_some(named)
}
