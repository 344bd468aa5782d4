//! What Azure fills in on a cluster and a pool, and what an update keeps. There is a file for each profile.
//!
//! A PUT is no replacement: what it omits mostly stays. `false`, `[]` and `{}` are how clients take things away.

pub mod addons;
pub mod api_server;
mod automatic;
pub mod autoscaler;
pub mod cluster;
pub mod identity;
mod network;
pub mod node_image;
mod outbound;
pub mod pod_identity;
pub mod pool;
mod security;
pub mod spelling;
#[cfg(test)]
mod tests;
mod windows;

use crate::arm::ResourceId;
use crate::json::Value;
use crate::resource::Write;
use crate::world::World;
use jiff::civil::Date;

/// Every write starts an operation, so their count tells one write from the next.
pub fn etag(world: &World, id: &ResourceId, moment: &str) -> String {
    world.generate(id, &format!("eTag {moment} {}", world.operations.started)).to_string()
}

/// A constant default, with the days from which preview and stable api-versions were seen to have it.
struct Dated {
    path: &'static str,
    value: fn() -> Value,
    preview: Date,
    stable: Date,
}

impl Dated {
    const fn always(path: &'static str, value: fn() -> Value) -> Self {
        Self::since(Date::MIN, path, value)
    }

    const fn since(day: Date, path: &'static str, value: fn() -> Value) -> Self {
        Self { path, value, preview: day, stable: day }
    }

    const fn stable_since(self, stable: Date) -> Self {
        Self { stable, ..self }
    }
}

fn fill_dated(write: &Write, document: &mut Value, defaults: &[Dated]) {
    let (today, stable) = (write.world.date(), write.call.version.stable);
    for default in defaults {
        if today >= if stable { default.stable } else { default.preview } && !document.has(default.path) {
            document.set(default.path, (default.value)());
        }
    }
}

/// Takes each field of the old object at `path` that the new one omits, but for those in `except`.
fn keep_fields(write: &Write, document: &mut Value, path: &str, except: &[&str]) {
    let Value::Object(old) = write.before().at(path) else { return };
    let Some(Value::Object(new)) = document.at_mut(path) else {
        return document.keep(path, write.old);
    };
    new.fill_from(old, |key| !except.contains(&key));
}

/// Azure leaves empty lists and maps out of its answers.
fn drop_empty(document: &mut Value, paths: &[&str]) {
    for path in paths {
        let empty = match document.at(path) {
            Value::Array(items) => items.iter().all(|item| item == ""),
            Value::Object(map) => map.is_empty(),
            _ => false,
        };
        if empty {
            document.unset(path);
        }
    }
}

/// Fills a default inside a profile, if that profile is there.
fn fill_within(document: &mut Value, path: &str, value: impl Into<Value>) {
    if path.rsplit_once('.').is_some_and(|(profile, _)| document.has(profile)) {
        document.fill(path, value);
    }
}

fn location(cluster: &Value) -> &str {
    cluster.text("location").unwrap_or_default()
}
