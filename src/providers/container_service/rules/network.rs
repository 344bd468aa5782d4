//! Network plugins and policies, outbound types, and access to the API server.

use super::ERROR_CODES;
use crate::json::same_value;
use crate::resource::{Change, Rule, Verdict, refuse_field};

const API_SERVER_AUTHORIZED_IP_RANGES_PAGE: &str = "https://github.com/MicrosoftDocs/azure-aks-docs/blob/fb060abe6a8fef960d4c487b543bf7b1e97808fe/articles/aks/api-server-authorized-ip-ranges.md";

pub const PLUGIN: &str = "properties.networkProfile.networkPlugin";
pub const OUTBOUND: &str = "properties.networkProfile.outboundType";
pub const NODE_SUBNET: &str = "properties.vnetSubnetID";
const POLICY: &str = "properties.networkProfile.networkPolicy";
const DATAPLANE: &str = "properties.networkProfile.networkDataplane";
const AUTHORIZED: &str = "properties.apiServerAccessProfile.authorizedIPRanges";

pub const CLUSTER: &[Rule] = &[
    Rule::new("azure-policy-on-kubenet", "A kubenet cluster has the network policy azure.")
        .catalog(400, "NetworkPolicyAzureNotSupportedForKubenet")
        .documented(&[ERROR_CODES])
        .on_write(azure_policy_on_kubenet),
    Rule::new("policy-with-plugin-none", "A cluster with the network plugin none has a network policy.")
        .catalog(400, "NetworkPolicyNotSupportedForNone")
        .documented(&[ERROR_CODES])
        .on_write(policy_without_plugin),
    Rule::new("cilium-policy-without-dataplane", "The network policy is cilium, and the dataplane is not.")
        .seen(400, "NetworkPolicyNotSupported")
        .subcode("NetworkPolicyCiliumRequiresCiliumDataplane")
        .observed(&["https://github.com/AdminTurnedDevOps/DevOps-The-Hard-Way-Azure/issues/1"])
        .on_write(cilium_policy_alone),
    Rule::new("cilium-dataplane-other-policy", "The dataplane is cilium, and the network policy is azure or calico.")
        .seen(400, "BadRequest")
        .subcode("CiliumDataplaneRequiresNetworkPolicyCilium")
        .observed(&["https://github.com/Azure/AKS-Construction/issues/535"])
        .on_write(cilium_dataplane_alone),
    Rule::new("managed-nat-with-custom-vnet", "A cluster in a subnet of your own has a managed NAT gateway.")
        .catalog(400, "ManagedNATGatewayWithCustomVNetNotAllowed")
        .documented(&[ERROR_CODES])
        .on_write(managed_nat_in_own_network),
    Rule::new(
        "user-nat-without-custom-vnet",
        "A cluster in the network that AKS makes has a user-assigned NAT gateway.",
    )
    .catalog(400, "UserAssignedNATGatewayWithManagedVNetNotAllowed")
    .documented(&[ERROR_CODES])
    .on_write(own_nat_in_managed_network),
    Rule::new(
        "udr-with-load-balancer-profile",
        "A cluster with user-defined routing has outbound load balancer settings.",
    )
    .catalog(400, "InvalidUserDefinedRoutingWithLoadBalancerProfile")
    .documented(&[ERROR_CODES])
    .on_write(routing_with_load_balancer),
    Rule::new("private-cluster-with-authorized-ranges", "A private cluster has authorized IP ranges.")
        .seen(400, "InvalidParameter")
        .observed(&["https://github.com/aquasecurity/tfsec/issues/571", API_SERVER_AUTHORIZED_IP_RANGES_PAGE])
        .on_write(private_with_ranges),
    Rule::new("authorized-range-zero-with-others", "The authorized IP ranges have 0.0.0.0/32 beside another.")
        .seen(400, "InvalidParameter")
        .observed(&["https://github.com/Azure/terraform-azurerm-aks/issues/378"])
        .on_write(zero_with_others),
    Rule::new("authorized-range-limit", "A cluster without VNet integration has more than 200 authorized IP ranges.")
        .inferred(400, "InvalidParameter")
        .documented(&[API_SERVER_AUTHORIZED_IP_RANGES_PAGE])
        .on_write(too_many_ranges),
];

fn bad_policy(message: &str) -> Verdict {
    refuse_field(POLICY, message).map_err(|refusal| refusal.targeted("networkProfile.networkPolicy"))
}

fn azure_policy_on_kubenet(change: &Change) -> Verdict {
    if change.new.is(POLICY, "azure") && change.new.is(PLUGIN, "kubenet") {
        return bad_policy("The network policy azure needs the network plugin azure. With kubenet, use calico.");
    }
    Ok(())
}

fn policy_without_plugin(change: &Change) -> Verdict {
    if change.new.is(PLUGIN, "none") && change.new.has(POLICY) && !change.new.is(POLICY, "none") {
        return bad_policy("A network policy cannot be used with the network plugin none.");
    }
    Ok(())
}

/// An old api-version cannot name the dataplane, so this judges the cluster as it will be.
fn cilium_policy_alone(change: &Change) -> Verdict {
    if change.new.is(POLICY, "cilium") && !change.new.is(DATAPLANE, "cilium") {
        return bad_policy("Network Policy cilium requires NetworkDataplane cilium.");
    }
    Ok(())
}

/// With no policy, Azure takes cilium.
fn cilium_dataplane_alone(change: &Change) -> Verdict {
    if change.new.is(DATAPLANE, "cilium") && (change.sent.is(POLICY, "azure") || change.sent.is(POLICY, "calico")) {
        return bad_policy("Cilium dataplane requires network policy cilium.");
    }
    Ok(())
}

pub fn has_own_network(change: &Change) -> bool {
    change.children.iter().any(|pool| pool.new.has(NODE_SUBNET))
        || change.new.has("properties.hostedSystemProfile.nodeSubnetID")
}

fn managed_nat_in_own_network(change: &Change) -> Verdict {
    if change.sent.is(OUTBOUND, "managedNATGateway") && change.changes(OUTBOUND) && has_own_network(change) {
        let message =
            "The outbound type managedNATGateway cannot be used with a custom VNet. Use userAssignedNATGateway.";
        return refuse_field(OUTBOUND, message);
    }
    Ok(())
}

fn own_nat_in_managed_network(change: &Change) -> Verdict {
    if change.sent.is(OUTBOUND, "userAssignedNATGateway") && change.changes(OUTBOUND) && !has_own_network(change) {
        let message = "The outbound type userAssignedNATGateway needs a custom VNet. Give the pools a vnetSubnetID.";
        return refuse_field(OUTBOUND, message);
    }
    Ok(())
}

/// Such a cluster still has a backend pool type, and a client that changes the outbound type sends back what it read.
fn routing_with_load_balancer(change: &Change) -> Verdict {
    const PROFILE: &str = "properties.networkProfile.loadBalancerProfile";
    const OUTBOUND_SETTINGS: [&str; 5] =
        ["managedOutboundIPs", "outboundIPs", "outboundIPPrefixes", "allocatedOutboundPorts", "idleTimeoutInMinutes"];
    if !change.new.is(OUTBOUND, "userDefinedRouting") {
        return Ok(());
    }
    let (was, now) = (change.before().at(PROFILE), change.sent.at(PROFILE));
    match OUTBOUND_SETTINGS.into_iter().find(|key| now.has(key) && now[key] != 0 && !same_value(&was[key], &now[key])) {
        Some(key) => refuse_field(PROFILE, format!("With userDefinedRouting, loadBalancerProfile cannot have {key}.")),
        None => Ok(()),
    }
}

fn private_with_ranges(change: &Change) -> Verdict {
    if !change.sent.list(AUTHORIZED).is_empty()
        && change.new.flag("properties.apiServerAccessProfile.enablePrivateCluster")
    {
        return refuse_field(AUTHORIZED, "Private cluster cannot be enabled with AuthorizedIPRanges.");
    }
    Ok(())
}

fn zero_with_others(change: &Change) -> Verdict {
    let ranges = change.sent.list(AUTHORIZED);
    if ranges.iter().any(|range| range == "0.0.0.0/32") && ranges.iter().any(|range| range != "0.0.0.0/32") {
        return refuse_field(AUTHORIZED, "0.0.0.0/32 is not allowed with other IP ranges in authorizedIPRanges.");
    }
    Ok(())
}

fn too_many_ranges(change: &Change) -> Verdict {
    let count = change.sent.list(AUTHORIZED).len();
    if count > 200 && !change.new.flag("properties.apiServerAccessProfile.enableVnetIntegration") {
        return refuse_field(AUTHORIZED, format!("authorizedIPRanges has {count} entries, and the limit is 200."));
    }
    Ok(())
}
