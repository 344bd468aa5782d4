//! What the Automatic SKU switches on. A request may still choose otherwise, for the rules to judge.

use super::{Dated, addons, fill_dated};
use crate::json::{Value, json};
use crate::resource::Write;

const CLUSTER: &[Dated] = &[
    Dated::always("sku.tier", || json!("Standard")),
    Dated::always("properties.disableLocalAccounts", || json!(true)),
    Dated::always("properties.aadProfile.managed", || json!(true)),
    Dated::always("properties.aadProfile.enableAzureRBAC", || json!(true)),
    Dated::always("properties.apiServerAccessProfile.enableVnetIntegration", || json!(true)),
    Dated::always("properties.autoUpgradeProfile.upgradeChannel", || json!("stable")),
    Dated::always("properties.ingressProfile.webAppRouting.enabled", || json!(true)),
    Dated::always("properties.networkProfile.networkDataplane", || json!("cilium")),
    Dated::always("properties.nodeProvisioningProfile.mode", || json!("Auto")),
    Dated::always("properties.nodeResourceGroupProfile.restrictionLevel", || json!("ReadOnly")),
    Dated::always("properties.oidcIssuerProfile.enabled", || json!(true)),
    Dated::always("properties.securityProfile.imageCleaner.enabled", || json!(true)),
    Dated::always("properties.securityProfile.workloadIdentity.enabled", || json!(true)),
    Dated::always("properties.workloadAutoScalerProfile.keda.enabled", || json!(true)),
    Dated::always("properties.workloadAutoScalerProfile.verticalPodAutoscaler.enabled", || json!(true)),
];

const SYSTEM_POOL: &[Dated] = &[
    Dated::always("properties.vmSize", || json!("standard_d4lds_v5")),
    Dated::always("properties.osSKU", || json!("AzureLinux")),
    Dated::always("properties.availabilityZones", || json!(["1", "2", "3"])),
    Dated::always("properties.nodeTaints", || json!(["CriticalAddonsOnly=true:NoSchedule"])),
];

fn is_automatic(cluster: &Value) -> bool {
    cluster.is("sku.name", "Automatic")
}

pub fn cluster(write: &Write, cluster: &mut Value) {
    if cluster.has("kind") || is_automatic(cluster) {
        cluster.set("kind", if is_automatic(cluster) { "Automatic" } else { "Base" });
    }
    if !is_automatic(cluster) || is_automatic(write.before()) {
        return;
    }
    fill_dated(write, cluster, CLUSTER);
    if !super::cluster::any_pool_has(write, "vnetSubnetID") {
        cluster.fill("properties.networkProfile.outboundType", "managedNATGateway");
    }
    addons::fill(cluster, "azurepolicy", json!({"enabled": true}));
    let secrets = json!({"enabled": true, "config": {"enableSecretRotation": "true"}});
    addons::fill(cluster, "azureKeyvaultSecretsProvider", secrets);
}

pub fn pool(write: &Write, pool: &mut Value) {
    if write.is_create() && is_automatic(write.parent) {
        pool.set("properties.securityProfile.sshAccess", "Disabled");
        if pool.is("properties.mode", "System") {
            fill_dated(write, pool, SYSTEM_POOL);
        }
    }
}
