//! Resource groups. Deleting one takes everything in it.

use crate::arm::{ErrorShape, ResourceId};
use crate::json::{Value, json};
use crate::resource::{Polling, ResourceType, Scope};
use std::time::Duration;

pub static GROUP: ResourceType = ResourceType {
    name: "Microsoft.Resources/resourceGroups",
    scope: Scope::Any,
    errors: ErrorShape::Gateway,
    delete_polling: Polling::Location,
    duration: |_| Duration::from_secs(60),
    ..ResourceType::TRACKED
};

pub fn document(id: &ResourceId, location: &str) -> Value {
    json!({
        "id": id.as_str(),
        "name": id.name(),
        "type": GROUP.name,
        "location": location,
        "properties": {"provisioningState": "Succeeded"},
    })
}

/// A group that a resource provider makes for its own resources.
pub fn managed_group(id: &ResourceId, location: &str, manager: &ResourceId) -> Value {
    let mut group = document(id, location);
    group.set("managedBy", manager.with_lowercase_groups());
    group
}
