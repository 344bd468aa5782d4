//! Managed clusters.

use super::{actions, defaults, node_group, pool, references, rules};
use crate::arm::ErrorShape;
use crate::json::Value;
use crate::resource::{Finish, Inline, Patch, Plan, Polling, ResourceType};
use std::time::Duration;

pub static CLUSTER: ResourceType = ResourceType {
    name: "Microsoft.ContainerService/managedClusters",
    lowercase_groups: true,
    errors: ErrorShape::Flat,
    put_polling: Polling::AsyncOperation,
    delete_polling: Polling::Both,
    patch: Patch::Tags,
    duration: |kind| Duration::from_secs(if kind == "Update" { 120 } else { 240 }),
    inline: Some(&Inline {
        kind: &pool::POOL,
        path: "properties.agentPoolProfiles",
        flat: true,
        removes_omitted: false,
    }),
    rules: rules::CLUSTER,
    prepare: defaults::cluster::prepare,
    finish,
    present: |_, _, cluster| defaults::pod_identity::present(cluster),
    translate: defaults::spelling::of_cluster,
    references: references::of_cluster,
    preempted: rules::busy::preempted,
    ..ResourceType::TRACKED
};

fn finish(finish: &Finish, cluster: &mut Value, plan: &mut Plan) {
    actions::finish_cluster(finish, cluster, plan);
    cluster.set("eTag", defaults::etag(finish.world, finish.id, "settled"));
    let applied = match finish.operation.kind.as_str() {
        "Create" | "Update" => finish.succeeded(),
        "Abort" => false,
        _ => return,
    };
    defaults::pod_identity::finish(cluster, applied);
    // An update that fails or is aborted still gives back the add-on identities that its PUT hid.
    if applied || node_group::was_built(cluster) {
        defaults::identity::finish(finish.world, cluster);
        defaults::autoscaler::finish(cluster);
        node_group::follow_cluster(finish.world, finish.id, cluster, plan);
    }
}
