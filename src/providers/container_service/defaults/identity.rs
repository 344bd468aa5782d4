//! The identities of the control plane and the kubelet.

use super::{drop_empty, keep_fields};
use crate::arm::ResourceId;
use crate::json::{Map, Value};
use crate::resource::Write;
use crate::world::World;

pub const KUBELET: &str = "properties.identityProfile.kubeletidentity";

pub fn is_managed(cluster: &Value) -> bool {
    cluster.has("identity.type") && !cluster.is("identity.type", "None")
}

pub fn prepare(write: &Write, cluster: &mut Value) {
    control_plane(write, cluster);
    kubelet(write, cluster);
    if is_managed(cluster) {
        cluster.set("properties.servicePrincipalProfile", Value::from_iter([("clientId", "msi")]));
    }
}

fn control_plane(write: &Write, cluster: &mut Value) {
    drop_empty(cluster, &["identity.userAssignedIdentities", "identity.delegatedResources"]);
    if cluster.is("identity.type", "SystemAssigned") {
        if !cluster.has("identity.principalId") {
            cluster.set("identity.principalId", write.world.generate(write.id, "principal").to_string());
            cluster.set("identity.tenantId", write.world.tenant.to_string());
        }
        return;
    }
    cluster.unset("identity.principalId");
    cluster.unset("identity.tenantId");
    if !cluster.is("identity.type", "UserAssigned") {
        return;
    }
    cluster.keep("identity.userAssignedIdentities", write.old);
    for (id, ids) in cluster.entries_mut("identity.userAssignedIdentities") {
        let mut known = write.before().entries("identity.userAssignedIdentities");
        if let Some((_, known)) = known.find(|(known, _)| known.eq_ignore_ascii_case(id)) {
            ids.clone_from(known);
        }
    }
}

/// Terraform replaces a cluster whose kubelet identity reads back in any other way than it was first sent.
fn kubelet(write: &Write, cluster: &mut Value) {
    if let Some(Value::Object(profile)) = cluster.at_mut("properties.identityProfile") {
        let entries = std::mem::take(profile)
            .into_entries()
            .filter(|(_, identity)| !identity.as_object().is_some_and(Map::is_empty));
        profile.extend(entries.map(|(key, identity)| (key.to_lowercase(), identity)));
    }
    keep_fields(write, cluster, "properties.identityProfile", &[]);
    drop_empty(cluster, &["properties.identityProfile"]);
    let (stored, Some(kubelet)) = (write.before().at(KUBELET), cluster.at_mut(KUBELET)) else { return };
    let Some(id) = kubelet.text("resourceId") else { return };
    if stored.is("resourceId", id) {
        kubelet.clone_from(stored);
    } else {
        let (client, principal) = ids_of(write.world, id);
        kubelet.fill("clientId", client);
        kubelet.fill("objectId", principal);
    }
}

/// A newly assigned identity shows its ids only once the operation has ended.
pub fn finish(world: &World, cluster: &mut Value) {
    for (id, ids) in cluster.entries_mut("identity.userAssignedIdentities").filter(|(_, ids)| !ids.has("principalId")) {
        let (client, principal) = ids_of(world, id);
        ids.set("clientId", client);
        ids.set("principalId", principal);
    }
}

/// The client and principal id of a user-assigned identity, even of one that is only assumed to exist.
fn ids_of(world: &World, id: &str) -> (Value, Value) {
    let Some(id) = ResourceId::parse(id) else { return Default::default() };
    let mut identity = crate::providers::managed_identity::identity::existing_or_new(world, &id, "");
    (identity.unset("properties.clientId"), identity.unset("properties.principalId"))
}
