//! How many pools a cluster has, how many nodes a pool, and how many pods fit on each.

use super::super::ERROR_CODES;
use super::{MODE, invalid, is_system};
use crate::json::Value;
use crate::resource::{Change, Limit, Rule, Verdict, refuse_field};

const CONCEPTS_NETWORK_IP_ADDRESS_PLANNING_PAGE: &str = "https://github.com/MicrosoftDocs/azure-aks-docs/blob/fb060abe6a8fef960d4c487b543bf7b1e97808fe/articles/aks/concepts-network-ip-address-planning.md";

const COUNT: &str = "properties.count";
const MIN_COUNT: &str = "properties.minCount";
const MAX_COUNT: &str = "properties.maxCount";
const AUTOSCALES: &str = "properties.enableAutoScaling";
const MAX_PODS: &str = "properties.maxPods";
const MOST_NODES: i64 = 1000;

const POOLS: Limit = Limit { name: "poolsPerCluster", default: 100 };

pub const POOL_LIMIT: Rule = Rule::new("pool-limit", "A cluster gets more than 100 pools.")
    .inferred(400, "InvalidParameter")
    .documented(&["https://github.com/Azure/AKS/issues/3579", "https://github.com/Azure/AKS/issues/2708"])
    .limits(&[POOLS])
    .on_write(too_many_pools);
pub const OUT_OF_RANGE: Rule = Rule::new(
    "pool-count-out-of-range",
    "A pool's count or autoscaler bound is outside 0 to 1000, or the bounds cross.",
)
.inferred(400, "InvalidParameter")
.observed(&["https://github.com/kubernetes-sigs/cluster-api-provider-azure/issues/5947"])
.on_write(out_of_range);
pub const SYSTEM_COUNT: Rule = Rule::new("system-pool-count-zero", "A System pool has a count of 0.")
    .seen(400, "InvalidParameter")
    .observed(&[
        "https://github.com/Azure/azure-cli/pull/22442",
        "https://github.com/kubernetes-sigs/cluster-api-provider-azure/issues/5947",
    ])
    .on_write(system_count);
pub const SYSTEM_MIN_COUNT: Rule = Rule::new("system-pool-min-count-zero", "A System pool autoscales down to 0.")
    .inferred(400, "InvalidParameter")
    .observed(&["https://github.com/Azure/AKS/issues/2670", "https://github.com/Azure/azure-cli/pull/22442"])
    .on_write(system_min_count);
pub const TOO_MANY_PODS: Rule = Rule::new("max-pods-above-250", "A pool's maxPods is above 250.")
    .catalog(400, "MaxPodsLimitExceeded")
    .documented(&[CONCEPTS_NETWORK_IP_ADDRESS_PLANNING_PAGE, ERROR_CODES])
    .on_write(too_many_pods);
pub const TOO_FEW_PODS: Rule =
    Rule::new("max-pods-too-low", "A pool's maxPods is below 10, or its nodes together hold fewer than 30 pods.")
        .catalog(400, "InsufficientAgentPoolMaxPodsPerAgentPool")
        .documented(&[CONCEPTS_NETWORK_IP_ADDRESS_PLANNING_PAGE, ERROR_CODES])
        .on_write(too_few_pods);

/// A cluster's PUT counts its pools once, before the rules that compare each with the others.
fn too_many_pools(change: &Change) -> Verdict {
    let pools = match change.children.iter().any(|pool| pool.old.is_none()) {
        true => change.children.len(),
        false if change.kind.inline.is_none() && change.is_create() && change.through.is_none() => {
            change.siblings().len() + 1
        }
        false => 0,
    };
    match POOLS.value(change.world) {
        most if pools as u64 > most => refuse_field("name", format!("A cluster can have {most} pools at most.")),
        _ => Ok(()),
    }
}

fn bounded(pool: &Value, path: &str) -> u64 {
    pool.int(path).unwrap_or(0).clamp(0, i32::MAX.into()).unsigned_abs()
}

pub fn nodes(pool: &Value) -> u64 {
    bounded(pool, COUNT)
}

/// As many as the autoscaler may run.
pub fn most_nodes(pool: &Value) -> u64 {
    if pool.flag(AUTOSCALES) { nodes(pool).max(bounded(pool, MAX_COUNT)) } else { nodes(pool) }
}

/// The extra nodes that run while the write upgrades the pool.
pub fn surge(old: &Value, new: &Value) -> u64 {
    const VERSION: &str = "properties.currentOrchestratorVersion";
    if old.is_null() || old.at(VERSION) == new.at(VERSION) {
        return 0;
    }
    let setting = new.text("properties.upgradeSettings.maxSurge").unwrap_or("1");
    let number = u64::from(setting.trim_end_matches('%').parse::<u16>().unwrap_or(1));
    if setting.ends_with('%') { (nodes(new) * number).div_ceil(100) } else { number }.min(nodes(new))
}

fn out_of_range(change: &Change) -> Verdict {
    let fields = [
        (COUNT, "agentPoolProfile.count"),
        (MIN_COUNT, "agentPoolProfile.minCount"),
        (MAX_COUNT, "agentPoolProfile.maxCount"),
    ];
    for (path, target) in fields {
        if let Some(count) = change.sent.int(path).filter(|count| !(0..=MOST_NODES).contains(count)) {
            return invalid(path, target, &format!("It is {count}, and must be from 0 to {MOST_NODES}."));
        }
    }
    match change.sent.int(MIN_COUNT).zip(change.sent.int(MAX_COUNT)) {
        Some((min, max)) if min > max && change.new.flag(AUTOSCALES) => {
            invalid(MIN_COUNT, "agentPoolProfile.minCount", &format!("It is {min}, above the maxCount of {max}."))
        }
        _ => Ok(()),
    }
}

/// A pool of single machines keeps its counts elsewhere, and the autoscaler decides that of an existing pool.
fn system_count(change: &Change) -> Verdict {
    let pool = change.new;
    let is_empty = pool.int(COUNT) == Some(0) && is_system(pool);
    let is_counted = !pool.has("properties.virtualMachinesProfile") && (change.is_create() || !pool.flag(AUTOSCALES));
    if is_empty && is_counted && !(change.before().int(COUNT) == Some(0) && is_system(change.before())) {
        return invalid(
            COUNT,
            "agentPoolProfile.count",
            "agentPoolProfile.count was 0, and a System pool needs at least 1.",
        );
    }
    Ok(())
}

fn system_min_count(change: &Change) -> Verdict {
    let pool = change.new;
    let scales_to_zero = pool.int(MIN_COUNT) == Some(0) && pool.flag(AUTOSCALES) && is_system(pool);
    if scales_to_zero && [MIN_COUNT, AUTOSCALES, MODE].iter().any(|path| change.changes(path)) {
        return invalid(MIN_COUNT, "agentPoolProfile.minCount", "A System pool needs at least 1 node.");
    }
    Ok(())
}

fn too_many_pods(change: &Change) -> Verdict {
    match change.sent.int(MAX_PODS) {
        Some(pods) if pods > 250 => refuse_field(MAX_PODS, format!("maxPods is {pods}, and a node holds at most 250.")),
        _ => Ok(()),
    }
}

/// Clients send 0 to leave it to Azure, and a pool without nodes needs no room.
fn too_few_pods(change: &Change) -> Verdict {
    let Some(pods) = change.new.int(MAX_PODS).filter(|pods| *pods != 0 && *pods < 30) else { return Ok(()) };
    if pods < 10 && change.changes(MAX_PODS) {
        return refuse_field(MAX_PODS, format!("maxPods is {pods}, and must be at least 10."));
    }
    let nodes = most_nodes(change.new);
    if (1..30).contains(&nodes.saturating_mul(pods.unsigned_abs())) && nodes != most_nodes(change.before()) {
        let message = format!("A pool needs room for 30 pods, and maxPods times its node count is {pods} x {nodes}.");
        return refuse_field(MAX_PODS, message);
    }
    Ok(())
}
