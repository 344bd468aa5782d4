//! A cluster hands its tags down. Where only they change, nothing in the group is built again.

use crate::json::{Text, Value};
use crate::providers::managed_identity::identity::IDENTITY;
use crate::resource::Plan;
use crate::world::Resource;

const HANDED_DOWN: &str = "_armlet.tagsHandedDown";

/// Keeps the digest of the tags that a cluster or a pool hands down, and tells whether it is new.
pub fn note(owner: &mut Value, digest: u64) -> bool {
    let is_new = owner.at(HANDED_DOWN) != digest;
    if is_new {
        owner.set(HANDED_DOWN, digest);
    }
    is_new
}

/// Gives a resource `tags`, beside those that AKS put on it. A subnet can have none, and identities get none.
pub fn hand_down(resource: &Resource, tags: &Value, plan: &mut Plan) {
    let mut document = resource.document();
    if !document.has("location") || document.is("type", IDENTITY.name) {
        return;
    }
    let managed = document.entries("tags").filter(|(name, _)| name.starts_with("aks-managed-"));
    document.set("tags", overlaid(tags, managed));
    plan.put(&resource.id, document);
}

/// A resource's `own` tags win over those that are handed down.
pub fn overlaid<'a>(handed_down: &Value, own: impl Iterator<Item = (&'a Text, &'a Value)>) -> Value {
    let mut tags = handed_down.clone();
    own.for_each(|(name, value)| tags.slot(name).clone_from(value));
    tags
}
