//! A misspelt path is absent from every answer, so an expectation of absence must show that it could have failed.

use super::failure::hint;
use crate::arm::ResourceId;
use crate::json::Value;
use crate::providers::type_of;
use crate::spec;
use std::collections::BTreeSet;

const HEADERS: [&str; 8] = [
    "azure-asyncoperation",
    "location",
    "retry-after",
    "retry-after-ms",
    "x-armlet-echo",
    "x-armlet-rule",
    "x-armlet-warning",
    "x-ms-failure-cause",
];

/// Every key that a scenario has sent or been answered so far.
#[derive(Default)]
pub struct KnownKeys(BTreeSet<String>);

impl KnownKeys {
    pub fn learn(&mut self, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.learn(item)),
            Value::Object(map) => {
                for (key, item) in map.iter() {
                    if !self.0.contains(key.as_str()) {
                        self.0.insert(key.to_string());
                    }
                    self.learn(item);
                }
            }
            _ => {}
        }
    }

    /// Refuses a path that no api-version of the resource has. Without a schema, it refuses a key that is one
    /// letter away from a known one.
    pub fn vouch_for(&self, path: &str, body: &Value) -> Result<(), String> {
        let keys: Vec<&str> = path.split('.').filter(|key| key.parse::<usize>().is_err()).collect();
        let Some(unknown) = keys.iter().find(|key| !self.0.contains(**key)) else { return Ok(()) };
        let kind = body.text("id").and_then(ResourceId::parse).map(|id| type_of(&id).name);
        let known = || self.0.iter().map(String::as_str);
        let misspelt = match kind.and_then(spec::versions_of) {
            Some(versions) => !versions.all().rev().any(|schema| schema.has_path(&keys.join("."))),
            None => unknown.len() > 4 && known().any(|key| is_slip(unknown, key)),
        };
        if misspelt {
            return Err(format!("{path} would be absent from any answer{}", hint(unknown, known())));
        }
        Ok(())
    }
}

/// Refuses a name that is one letter away from that of a header which armlet sends.
pub fn vouch_for_header(name: &str) -> Result<(), String> {
    match HEADERS.iter().find(|known| !known.eq_ignore_ascii_case(name) && is_slip(name, known)) {
        Some(known) => Err(format!("{name} would be absent from any answer; did you mean '{known}'?")),
        None => Ok(()),
    }
}

/// Names that differ in a digit, such as those of two pools, are different names.
fn is_slip(typed: &str, key: &str) -> bool {
    !typed.contains(|letter: char| letter.is_ascii_digit())
        && strsim::osa_distance(&typed.to_lowercase(), &key.to_lowercase()) <= 1
}
