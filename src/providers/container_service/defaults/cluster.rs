//! A cluster's own fields, and the order in which its profiles are filled in.

use super::super::{node_group, versions};
use super::{
    Dated, addons, api_server, automatic, autoscaler, drop_empty, fill_dated, fill_within, identity, keep_fields,
    location, network, outbound, pod_identity, security, windows,
};
use crate::json::{Value, json};
use crate::resource::{PROVISIONING_STATE, Write};
use crate::world::World;
use jiff::civil::date;

const DEFAULTS: &[Dated] = &[
    Dated::always("sku.name", || json!("Base")),
    Dated::always("sku.tier", || json!("Free")),
    Dated::always("properties.enableRBAC", || json!(true)),
    Dated::always("properties.powerState.code", || json!("Running")),
    Dated::since(date(2022, 6, 1), "properties.securityProfile", || json!({})),
    Dated::since(date(2022, 6, 1), "properties.storageProfile.diskCSIDriver.enabled", || json!(true)),
    Dated::since(date(2022, 7, 1), "properties.storageProfile.diskCSIDriver.version", || json!("v1")),
    Dated::since(date(2022, 6, 1), "properties.storageProfile.fileCSIDriver.enabled", || json!(true)),
    Dated::since(date(2022, 6, 1), "properties.storageProfile.snapshotController.enabled", || json!(true)),
    Dated::since(date(2022, 7, 1), "properties.oidcIssuerProfile.enabled", || json!(false)),
    Dated::since(date(2022, 9, 1), "properties.workloadAutoScalerProfile", || json!({})),
    Dated::since(date(2023, 6, 1), "properties.supportPlan", || json!("KubernetesOfficial")),
    Dated::since(date(2023, 9, 1), "properties.metricsProfile.costAnalysis.enabled", || json!(false))
        .stable_since(date(2024, 4, 15)),
    Dated::since(date(2023, 11, 1), "properties.nodeProvisioningProfile.mode", || json!("Manual"))
        .stable_since(date(2025, 7, 15)),
    Dated::since(date(2025, 5, 15), "properties.nodeProvisioningProfile.defaultNodePools", || json!("Auto"))
        .stable_since(date(2025, 7, 15)),
    Dated::since(date(2024, 3, 1), "properties.bootstrapProfile.artifactSource", || json!("Direct"))
        .stable_since(date(2025, 3, 1)),
    Dated::since(date(2024, 3, 1), "kind", || json!("Base")).stable_since(date(2025, 9, 1)),
    Dated::since(date(2025, 11, 1), "properties.enableFIPS", || json!(false)),
    Dated::since(date(2025, 11, 5), "properties.hostedSystemProfile.enabled", || json!(false)),
];

/// Profiles in which an update changes only the fields that it sends. Any other is replaced whole, or kept whole.
const MERGED: &[&str] = &[
    "sku",
    "properties.autoUpgradeProfile",
    "properties.azureMonitorProfile",
    "properties.ingressProfile",
    "properties.metricsProfile",
    "properties.nodeProvisioningProfile",
    "properties.nodeResourceGroupProfile",
    "properties.oidcIssuerProfile",
    "properties.securityProfile",
    "properties.storageProfile",
    "properties.workloadAutoScalerProfile",
];

pub fn prepare(write: &Write, cluster: &mut Value) {
    keep_omitted(write, cluster);
    automatic::cluster(write, cluster);
    fill_dated(write, cluster, DEFAULTS);
    names(write, cluster);
    version(write, cluster);
    identity::prepare(write, cluster);
    network::prepare(write, cluster);
    outbound::prepare(write, cluster);
    api_server::prepare(write, cluster);
    network::proxy_exceptions(write, cluster);
    upgrades(write, cluster);
    security::prepare(write, cluster);
    windows::prepare(write, cluster);
    pod_identity::prepare(write, cluster);
    addons::prepare(write, cluster);
    autoscaler::prepare(write, cluster);
    if let Some(state) = state_of_update(write, cluster) {
        cluster.set(PROVISIONING_STATE, state);
    }
}

fn keep_omitted(write: &Write, cluster: &mut Value) {
    for path in ["identity", "kind", "extendedLocation"] {
        cluster.keep(path, write.old);
    }
    for path in MERGED {
        keep_fields(write, cluster, path, &[]);
    }
    keep_fields(write, cluster, "properties", &[]);
    drop_empty(cluster, &["tags"]);
    // `Paid` is the old name of `Standard`, so sending back the other name is no change.
    let standard = |cluster: &Value| cluster.is("sku.tier", "Paid") || cluster.is("sku.tier", "Standard");
    if standard(cluster) && standard(write.before()) {
        cluster.set("sku.tier", write.before().at("sku.tier").clone());
    }
}

fn names(write: &Write, cluster: &mut Value) {
    let id = write.id;
    // The one place where Azure spells the type with a capital.
    cluster.set("type", "Microsoft.ContainerService/ManagedClusters");
    cluster.set("properties.maxAgentPools", if has_availability_set(write) { 1 } else { 100 });
    if write.is_create() {
        let group = format!("MC_{}_{}_{}", id.group().unwrap_or_default(), id.name(), location(cluster));
        cluster.fill("properties.nodeResourceGroup", group);
        cluster.set("properties.resourceUID", write.world.generate_hex(id, "uid", 24));
        cluster.set(node_group::BROUGHT_NETWORK, any_pool_has(write, "vnetSubnetID").then_some(true));
    }
}

pub(super) fn any_pool_has(write: &Write, key: &str) -> bool {
    write.sent.list("properties.agentPoolProfiles").iter().any(|pool| pool.has(key))
}

/// Such a cluster has that one pool, so a body that lists no pools leaves it as it was.
pub(super) fn has_availability_set(write: &Write) -> bool {
    let types = write.sent.list("properties.agentPoolProfiles").iter().find_map(|pool| pool.text("type"));
    types.map_or(write.before().int("properties.maxAgentPools") == Some(1), |kind| kind == "AvailabilitySet")
}

fn version(write: &Write, cluster: &mut Value) {
    if !cluster.has("properties.kubernetesVersion") {
        let source = cluster.text("properties.creationData.sourceResourceId");
        let snapshot = source.and_then(|source| write.world.resolve(source).found()).unwrap_or_default();
        let version = snapshot.at("properties.managedClusterPropertiesReadOnly.kubernetesVersion");
        cluster.set("properties.kubernetesVersion", version.clone());
        cluster.fill("properties.kubernetesVersion", versions::default_version(write.world));
    }
    let wanted = cluster.text("properties.kubernetesVersion").unwrap_or_default();
    let running = running_version(write.world, wanted, write.before().text("properties.currentKubernetesVersion"));
    cluster.set("properties.currentKubernetesVersion", running);
}

/// A bare minor version means its newest patch, but never moves what already runs that minor.
pub(super) fn running_version(world: &World, wanted: &str, running: Option<&str>) -> String {
    let satisfies = |running: &&str| running.strip_prefix(wanted).is_some_and(|patch| patch.starts_with('.'));
    running.filter(satisfies).map_or_else(|| versions::resolve(world, wanted), str::to_owned)
}

fn upgrades(write: &Write, cluster: &mut Value) {
    // Microsoft documents this default for clusters that are created at api-version 2023-06-01 or later.
    let recent = write.call.version.since(2023, 6, 1) && write.world.date() >= date(2023, 8, 1);
    if write.is_create() && recent && !has_availability_set(write) {
        cluster.fill("properties.autoUpgradeProfile.nodeOSUpgradeChannel", "NodeImage");
    }
    let until = cluster.text("properties.upgradeSettings.overrideSettings.until");
    if let Some(until) = until.and_then(|until| until.parse::<jiff::Timestamp>().ok()) {
        cluster.set("properties.upgradeSettings.overrideSettings.until", until.to_string());
    }
    fill_within(cluster, "properties.workloadAutoScalerProfile.verticalPodAutoscaler.addonAutoscaling", "Unspecified");
}

/// `None` leaves `Creating` or `Updating`.
fn state_of_update(write: &Write, cluster: &Value) -> Option<&'static str> {
    let old = write.old?;
    let (version, gmsa) = ("properties.currentKubernetesVersion", "properties.windowsProfile.gmsaProfile.enabled");
    if old.at(version) != cluster.at(version) || (cluster.flag(gmsa) && !old.flag(gmsa)) {
        return Some("Upgrading");
    }
    let scales = |pool: &Value| {
        let stored = write.world.document(&write.id.child("agentPools", pool.text("name")?))?;
        Some(pool.int("count")? != stored.int("properties.count")? && !super::pool::is_stopped(&stored))
    };
    write.sent.list("properties.agentPoolProfiles").iter().any(|pool| scales(pool) == Some(true)).then_some("Scaling")
}
