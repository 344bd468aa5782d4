//! Agent pools. They are stored once, here; a cluster's `agentPoolProfiles` is another way to them.

use super::{CLUSTER_CHILD, actions, defaults, node_group, references, rules};
use crate::json::Value;
use crate::resource::{Finish, Patch, Plan, Polling, ResourceType};
use std::time::Duration;

pub static POOL: ResourceType = ResourceType {
    name: "Microsoft.ContainerService/managedClusters/agentPools",
    lowercase_groups: true,
    put_polling: Polling::AsyncOperation,
    delete_polling: Polling::Both,
    duration: |_| Duration::from_secs(120),
    rules: rules::POOL,
    patch: Patch::Merge,
    prepare: defaults::pool::prepare,
    finish,
    present: |_, _, pool| defaults::pool::present(pool),
    translate: defaults::spelling::of_pool,
    references: references::of_pool,
    preempted: rules::busy::preempted,
    ..CLUSTER_CHILD
};

fn finish(finish: &Finish, pool: &mut Value, plan: &mut Plan) {
    actions::finish_pool(finish, pool, plan);
    pool.set("properties.eTag", defaults::etag(finish.world, finish.id, "settled"));
    if finish.succeeded() {
        defaults::pool::virtual_machines::finish(pool);
        defaults::autoscaler::follow_pool(finish, pool, plan);
        node_group::follow_pool(finish.world, finish.id, pool, finish.parent, plan);
    }
}
