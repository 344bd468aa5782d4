//! The pod identity profile. An identity is `Updating` and then `Assigned`, or `Deleting` and then gone.

use super::drop_empty;
use crate::json::{Value, same_value};
use crate::resource::Write;

const IDENTITIES: &str = "properties.podIdentityProfile.userAssignedIdentities";

/// Kept apart from the others, so that rules judge only what the request asks for.
const LEAVING: &str = "_armlet.leavingPodIdentities";

pub fn prepare(write: &Write, cluster: &mut Value) {
    if !cluster.has("properties.podIdentityProfile") {
        return;
    }
    if !cluster.flag("properties.podIdentityProfile.enabled") {
        cluster.unset("properties.podIdentityProfile.enabled");
    }
    drop_empty(cluster, &[IDENTITIES, "properties.podIdentityProfile.userAssignedIdentityExceptions"]);
    let old = write.before().list(IDENTITIES);
    for identity in identities(cluster) {
        let unchanged =
            old.iter().find(|old| agree(old, identity, &["name", "namespace", "bindingSelector", "identity"]));
        let assigned = unchanged.is_some_and(|old| old.is("provisioningState", "Assigned"));
        identity.set("provisioningState", if assigned { "Assigned" } else { "Updating" });
    }
    let stays = |old: &Value| cluster.list(IDENTITIES).iter().any(|new| agree(old, new, &["name", "namespace"]));
    let leaving: Vec<Value> = old.iter().filter(|old| !stays(old)).cloned().collect();
    cluster.set(LEAVING, Some(leaving).filter(|leaving| !leaving.is_empty()));
}

pub fn finish(cluster: &mut Value, succeeded: bool) {
    cluster.unset(LEAVING);
    for identity in identities(cluster).filter(|identity| identity.is("provisioningState", "Updating")) {
        identity.set("provisioningState", if succeeded { "Assigned" } else { "Failed" });
    }
}

pub fn present(cluster: &mut Value) {
    let Value::Array(mut leaving) = cluster.unset(LEAVING) else { return };
    leaving.make_mut().iter_mut().for_each(|identity| identity.set("provisioningState", "Deleting"));
    cluster.set(IDENTITIES, [cluster.list(IDENTITIES), &leaving].concat());
}

fn identities(cluster: &mut Value) -> impl Iterator<Item = &mut Value> {
    cluster.at_mut(IDENTITIES).and_then(Value::as_array_mut).into_iter().flatten()
}

fn agree(a: &Value, b: &Value, keys: &[&str]) -> bool {
    keys.iter().all(|key| same_value(&a[key], &b[key]))
}
