//! The API server: its host names, private access, and the OIDC issuer.

use super::{drop_empty, keep_fields, location};
use crate::arm::ResourceId;
use crate::json::{Value, json, same_value};
use crate::resource::Write;

const ZONE: &str = "properties.apiServerAccessProfile.privateDNSZone";

pub fn is_private(cluster: &Value) -> bool {
    cluster.flag("properties.apiServerAccessProfile.enablePrivateCluster")
}

/// With virtual network integration the API server has an address in the network itself.
pub fn uses_private_link(cluster: &Value) -> bool {
    is_private(cluster) && !cluster.flag("properties.apiServerAccessProfile.enableVnetIntegration")
}

pub fn prepare(write: &Write, cluster: &mut Value) {
    access_profile(write, cluster);
    host_names(write, cluster);
    private_link(write, cluster);
    if cluster.flag("properties.oidcIssuerProfile.enabled") && !cluster.has("properties.oidcIssuerProfile.issuerURL") {
        let (tenant, issuer) = (write.world.tenant, write.world.generate(write.id, "issuer"));
        let url = format!("https://{}.oic.prod-aks.azure.com/{tenant}/{issuer}/", location(cluster));
        cluster.set("properties.oidcIssuerProfile.issuerURL", url);
    }
}

fn access_profile(write: &Write, cluster: &mut Value) {
    // Terraform lifts the restriction by sending the profile without its ranges.
    keep_fields(write, cluster, "properties.apiServerAccessProfile", &["authorizedIPRanges"]);
    drop_empty(cluster, &["properties.apiServerAccessProfile.authorizedIPRanges"]);
    let integration = "properties.apiServerAccessProfile.enableVnetIntegration";
    if cluster.flag(integration) {
        cluster.fill("properties.apiServerAccessProfile.enablePrivateCluster", false);
        cluster.fill("properties.apiServerAccessProfile.subnetId", "");
    } else if write.sent.has("properties.apiServerAccessProfile") && !write.sent.has(integration) {
        // A `false` that stayed would read to Terraform as a block that it has just removed.
        cluster.unset(integration);
    }
    if is_private(cluster) {
        cluster.fill(ZONE, "system");
        cluster.fill("properties.apiServerAccessProfile.enablePrivateClusterPublicFQDN", true);
    } else if is_private(write.before()) {
        cluster.unset(ZONE);
        cluster.unset("properties.apiServerAccessProfile.enablePrivateClusterPublicFQDN");
    }
}

fn host_names(write: &Write, cluster: &mut Value) {
    let naming = ["enablePrivateCluster", "enablePrivateClusterPublicFQDN", "privateDNSZone"];
    let [old, new] = [write.before(), cluster].map(|cluster| cluster.at("properties.apiServerAccessProfile"));
    if !write.is_create() && naming.iter().all(|key| same_value(&old[key], &new[key])) {
        return;
    }
    let (world, id, region) = (write.world, write.id, location(cluster));
    let prefix = cluster.text("properties.dnsPrefix").or(cluster.text("properties.fqdnSubdomain")).unwrap_or(id.name());
    let host = format!("{prefix}-{}", world.generate_hex(id, "host", 8));
    let public = format!("{host}.hcp.{region}.azmk8s.io");
    let private = is_private(cluster).then(|| match private_zone(write, cluster) {
        Some(zone) if cluster.has("properties.fqdnSubdomain") => format!("{prefix}.{zone}"),
        Some(zone) => format!("{prefix}-{}.{zone}", world.generate_hex(id, "private host", 8)),
        None => public.clone(),
    });
    let portal = if private.is_some() { format!("{}-priv", world.generate_hex(id, "portal", 32)) } else { host };
    let portal = format!("{portal}.portal.hcp.{region}.azmk8s.io");
    let hidden = private.is_some() && !cluster.flag("properties.apiServerAccessProfile.enablePrivateClusterPublicFQDN");
    cluster.set("properties.fqdn", (!hidden).then_some(public));
    cluster.set("properties.privateFQDN", private);
    cluster.set("properties.azurePortalFQDN", portal);
}

/// The name of the zone that holds the private host name. Without one, public DNS answers with the private address.
fn private_zone(write: &Write, cluster: &Value) -> Option<String> {
    if cluster.is(ZONE, "system") {
        let label = if uses_private_link(cluster) { "privatelink" } else { "private" };
        return Some(format!("{}.{label}.{}.azmk8s.io", write.world.generate(write.id, "zone"), location(cluster)));
    }
    Some(ResourceId::parse(cluster.text(ZONE)?)?.name().to_owned())
}

fn private_link(write: &Write, cluster: &mut Value) {
    let management = uses_private_link(cluster).then(|| {
        json!([{
            "id": format!("{}/privateLinkResources/management", write.id.with_lowercase_groups()),
            "name": "management",
            "type": "Microsoft.ContainerService/managedClusters/privateLinkResources",
            "groupId": "management",
            "requiredMembers": ["management"],
        }])
    });
    cluster.set("properties.privateLinkResources", management);
}
