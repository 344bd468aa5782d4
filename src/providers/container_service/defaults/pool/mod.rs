//! A pool's defaults. They hold through its own PUT and through its cluster's.

mod hardware;
mod local_dns;
pub mod virtual_machines;

pub(super) use hardware::Hardware;

use super::cluster::running_version;
use super::{Dated, automatic, drop_empty, fill_dated, keep_fields, network, node_image};
use crate::json::{Value, json, same_value};
use crate::resource::{PROVISIONING_STATE, Write};
use jiff::civil::date;

const DEFAULTS: &[Dated] = &[
    Dated::always("properties.type", || json!("VirtualMachineScaleSets")),
    Dated::always("properties.kubeletDiskType", || json!("OS")),
    Dated::always("properties.enableFIPS", || json!(false)),
    Dated::always("properties.enableNodePublicIP", || json!(false)),
    Dated::since(date(2023, 9, 1), "properties.securityProfile.sshAccess", || json!("LocalUser"))
        .stable_since(date(2025, 9, 1)),
    Dated::since(date(2024, 2, 15), "properties.securityProfile.enableVTPM", || json!(false))
        .stable_since(date(2024, 10, 1)),
    Dated::since(date(2024, 2, 15), "properties.securityProfile.enableSecureBoot", || json!(false))
        .stable_since(date(2024, 10, 1)),
    Dated::since(date(2025, 3, 1), "properties.scaleDownMode", || json!("Delete")),
    Dated::since(date(2025, 9, 5), "properties.upgradeStrategy", || json!("Rolling")),
];

const MAX_UNAVAILABLE: Dated =
    Dated::since(date(2025, 4, 1), "properties.upgradeSettings.maxUnavailable", || json!("0"))
        .stable_since(date(2025, 6, 1));

/// A change to one of these replaces the nodes.
const REIMAGING: &[&str] = &["properties.currentOrchestratorVersion", "properties.osSKU", "properties.enableFIPS"];

pub fn is_stopped(pool: &Value) -> bool {
    pool.is("properties.powerState.code", "Stopped")
}

pub fn prepare(write: &Write, pool: &mut Value) {
    keep_omitted(write, pool);
    if write.through.is_none() {
        pool.set("properties.eTag", super::etag(write.world, write.id, "written"));
    }
    // Before pools had modes, those of a cluster's own body ran its system pods.
    let original = write.through.is_some() && !write.call.version.since(2020, 3, 1);
    pool.fill("properties.mode", if original { "System" } else { "User" });
    pool.fill("properties.powerState.code", "Running");
    if pool.is("properties.mode", "Machines") {
        return virtual_machines::machines_pool(pool);
    }
    from_snapshot(write, pool);
    automatic::pool(write, pool);
    virtual_machines::prepare(write, pool);
    fill_dated(write, pool, DEFAULTS);
    count(write, pool);
    version(write, pool);
    hardware::prepare(write, pool);
    node_image::prepare(write, pool);
    pods(write, pool);
    priority(pool);
    upgrade_settings(write, pool);
    local_dns::prepare(write, pool);
    if let Some(state) = write.old.and_then(|old| state_of_update(old, pool)) {
        pool.set(PROVISIONING_STATE, state);
    }
}

/// A stopped pool remembers its count and shows none.
pub fn present(pool: &mut Value) {
    if is_stopped(pool) && pool.has("properties.count") {
        pool.set("properties.count", 0);
    }
}

fn keep_omitted(write: &Write, pool: &mut Value) {
    // Zero asks for the default.
    for path in ["properties.osDiskSizeGB", "properties.maxPods"] {
        if pool.int(path) == Some(0) {
            pool.unset(path);
        }
    }
    drop_empty(pool, &["properties.availabilityZones"]);
    for path in ["properties.upgradeSettings", "properties.securityProfile", "properties.gpuProfile"] {
        keep_fields(write, pool, path, &[]);
    }
    let bounds: &[&str] =
        if pool.at("properties.enableAutoScaling") == false { &["minCount", "maxCount"] } else { &[] };
    keep_fields(write, pool, "properties", bounds);
    drop_empty(
        pool,
        &["properties.tags", "properties.nodeLabels", "properties.nodeTaints", "properties.nodeInitializationTaints"],
    );
}

/// A pool that is made from a snapshot, or upgraded to one, takes from it what the request leaves open.
fn from_snapshot(write: &Write, pool: &mut Value) {
    let path = "properties.creationData.sourceResourceId";
    let source = pool.text(path).filter(|source| !write.before().is(path, source));
    let Some(snapshot) = source.and_then(|source| write.world.resolve(source).found()) else { return };
    pool.fill("properties.orchestratorVersion", snapshot.at("properties.kubernetesVersion").clone());
    for path in ["properties.osType", "properties.vmSize", "properties.enableFIPS"] {
        pool.keep(path, Some(&snapshot));
    }
    pool.fill("properties.osSKU", snapshot.at("properties.osSku").clone());
    pool.set("properties.nodeImageVersion", snapshot.at("properties.nodeImageVersion").clone());
}

fn count(write: &Write, pool: &mut Value) {
    if is_stopped(write.before()) && pool.int("properties.count") == Some(0) {
        pool.set("properties.count", write.before().at("properties.count").clone());
    }
    if !pool.is("properties.type", "VirtualMachines") {
        pool.fill("properties.count", pool.int("properties.minCount").unwrap_or(1));
    }
    if write.is_create() && write.through.is_none() {
        pool.fill("properties.enableAutoScaling", false);
    }
}

/// A new pool takes its cluster's version. After that an upgrade of the control plane leaves it behind.
fn version(write: &Write, pool: &mut Value) {
    let (path, cluster) = ("properties.orchestratorVersion", write.parent);
    let tied = pool.is("properties.type", "AvailabilitySet") && !write.sent.has(path);
    if tied || !pool.has(path) {
        pool.set(path, cluster.at("properties.kubernetesVersion").clone());
    }
    let wanted = pool.text(path).unwrap_or_default();
    let candidates = [
        write.before().text("properties.currentOrchestratorVersion"),
        cluster.text("properties.currentKubernetesVersion"),
    ];
    let running = candidates.into_iter().flatten().find(|running| running.starts_with(wanted));
    pool.set("properties.currentOrchestratorVersion", running_version(write.world, wanted, running));
}

fn pods(write: &Write, pool: &mut Value) {
    let (cluster, own_subnet) = (write.parent, pool.has("properties.podSubnetID"));
    let most = match cluster.text("properties.networkProfile.networkPlugin") {
        Some("kubenet") => 110,
        Some("azure") if !network::is_overlay(cluster) && !own_subnet => 30,
        _ => 250,
    };
    pool.fill("properties.maxPods", most);
    if own_subnet && write.world.date() >= date(2024, 3, 1) {
        pool.fill("properties.podIPAllocationMode", "DynamicIndividual");
    }
    if pool.is("properties.mode", "Gateway") {
        pool.fill("properties.gatewayProfile.publicIPPrefixSize", 31);
        add_taint(pool, "kubernetes.azure.com/mode=gateway:NoSchedule");
    }
}

/// Clients send the Spot fields with every pool. Azure shows them only for a Spot pool.
fn priority(pool: &mut Value) {
    if !pool.is("properties.scaleSetPriority", "Spot") {
        let neutral = [
            ("properties.scaleSetPriority", json!("Regular")),
            ("properties.scaleSetEvictionPolicy", json!("Delete")),
            ("properties.spotMaxPrice", json!(-1)),
        ];
        for (path, value) in neutral {
            if same_value(pool.at(path), &value) {
                pool.unset(path);
            }
        }
        return;
    }
    pool.fill("properties.scaleSetEvictionPolicy", "Delete");
    pool.fill("properties.spotMaxPrice", -1);
    let label = pool.slot("properties").slot("nodeLabels").slot("kubernetes.azure.com/scalesetpriority");
    if label.is_null() {
        *label = "spot".into();
    }
    add_taint(pool, "kubernetes.azure.com/scalesetpriority=spot:NoSchedule");
}

fn add_taint(pool: &mut Value, taint: &str) {
    if pool.texts("properties.nodeTaints").all(|present| present != taint) {
        pool.set("properties.nodeTaints", [pool.list("properties.nodeTaints"), &[taint.into()]].concat());
    }
}

/// Spot nodes, gateways and availability sets get no surge.
fn upgrade_settings(write: &Write, pool: &mut Value) {
    let fixed = pool.is("properties.scaleSetPriority", "Spot")
        || pool.is("properties.mode", "Gateway")
        || pool.is("properties.type", "AvailabilitySet");
    if fixed {
        return;
    }
    // A cluster's first pools had the default long before those that are added to it.
    let since = if write.through.is_some() && write.is_create() { date(2023, 10, 1) } else { date(2025, 6, 1) };
    if write.world.date() >= since {
        let drains = pool.text(MAX_UNAVAILABLE.path).is_some_and(|most| !matches!(most, "0" | "0%"));
        pool.fill("properties.upgradeSettings.maxSurge", if drains { "0" } else { "10%" });
    }
    fill_dated(write, pool, &[MAX_UNAVAILABLE]);
}

/// `None` leaves `Updating`.
fn state_of_update(old: &Value, pool: &Value) -> Option<&'static str> {
    let changes = |path: &&str| old.has(path) && !same_value(old.at(path), pool.at(path));
    match (is_stopped(old), is_stopped(pool)) {
        (false, true) => Some("Stopping"),
        (true, false) => Some("Starting"),
        _ if REIMAGING.iter().any(changes) => Some("Upgrading"),
        _ => ["properties.count", "properties.virtualMachinesProfile.scale.manual"]
            .iter()
            .any(changes)
            .then_some("Scaling"),
    }
}
