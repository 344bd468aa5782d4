//! The profiles of the load balancer and the NAT gateway. Their addresses come with the node resource group.

use super::network::is_dual_stack;
use super::{drop_empty, keep_fields};
use crate::json::Value;
use crate::resource::Write;

const LOAD_BALANCER: &str = "properties.networkProfile.loadBalancerProfile";
const NAT_GATEWAY: &str = "properties.networkProfile.natGatewayProfile";

/// The three ways to give a load balancer addresses. Choosing one drops the others.
const SOURCES: [&str; 3] = ["managedOutboundIPs", "outboundIPs", "outboundIPPrefixes"];

pub fn prepare(write: &Write, cluster: &mut Value) {
    if !cluster.is("properties.networkProfile.loadBalancerSku", "basic") {
        load_balancer(write, cluster);
    }
    if uses_nat_gateway(cluster) {
        keep_fields(write, cluster, NAT_GATEWAY, &[]);
        cluster.fill("properties.networkProfile.natGatewayProfile.idleTimeoutInMinutes", 4);
        if !SOURCES.iter().any(|source| cluster.at(NAT_GATEWAY).has(source)) {
            cluster.fill("properties.networkProfile.natGatewayProfile.managedOutboundIPProfile.count", 1);
        }
    } else if !write.sent.has(NAT_GATEWAY) || uses_nat_gateway(write.before()) {
        cluster.unset(NAT_GATEWAY);
    }
}

fn uses_nat_gateway(cluster: &Value) -> bool {
    cluster.text("properties.networkProfile.outboundType").is_some_and(|kind| kind.starts_with("managedNATGateway"))
}

fn load_balancer(write: &Write, cluster: &mut Value) {
    let outbound = cluster.is("properties.networkProfile.outboundType", "loadBalancer");
    let chooses = SOURCES.iter().any(|source| write.sent.at(LOAD_BALANCER).has(source));
    keep_fields(write, cluster, LOAD_BALANCER, if chooses { &SOURCES } else { &[] });
    let dual_stack = is_dual_stack(cluster);
    cluster.fill("properties.networkProfile.loadBalancerProfile.backendPoolType", "nodeIPConfiguration");
    let Some(profile) = cluster.at_mut(LOAD_BALANCER) else { return };
    // Azure spells these otherwise than its own schema does.
    let mut spellings = ["nodeIPConfiguration", "nodeIP"].into_iter();
    if let Some(spelling) = spellings.find(|spelling| profile.is("backendPoolType", spelling)) {
        profile.set("backendPoolType", spelling);
    }
    let was_outbound = write.before().is("properties.networkProfile.outboundType", "loadBalancer");
    if !outbound && was_outbound {
        SOURCES.iter().for_each(|source| drop(profile.unset(source)));
    }
    drop_empty(profile, &["outboundIPs.publicIPs", "outboundIPs"]);
    drop_empty(profile, &["outboundIPPrefixes.publicIPPrefixes", "outboundIPPrefixes"]);
    if outbound && !profile.has("outboundIPs") && !profile.has("outboundIPPrefixes") {
        profile.fill("managedOutboundIPs.count", 1);
        if dual_stack {
            profile.fill("managedOutboundIPs.countIPv6", 1);
        }
    }
    if profile.int("managedOutboundIPs.countIPv6") == Some(0) && !dual_stack {
        profile.unset("managedOutboundIPs.countIPv6");
    }
}
