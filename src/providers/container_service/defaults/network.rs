//! The network profile: plugin, policy and address ranges.

use super::super::node_group::{BROUGHT_NETWORK, OWN_ADDRESS_SPACE};
use super::cluster::{any_pool_has, has_availability_set};
use super::{Dated, fill_dated, keep_fields};
use crate::json::{Value, json};
use crate::resource::Write;
use jiff::civil::date;
use std::net::Ipv4Addr;

const DEFAULTS: &[Dated] = &[
    Dated::always("properties.networkProfile.loadBalancerSku", || json!("standard")),
    Dated::always("properties.networkProfile.outboundType", || json!("loadBalancer")),
    Dated::always("properties.networkProfile.ipFamilies", || json!(["IPv4"])),
    Dated::since(date(2023, 11, 1), "properties.networkProfile.networkPolicy", || json!("none"))
        .stable_since(date(2024, 7, 1)),
    Dated::since(date(2024, 6, 1), "properties.networkProfile.podLinkLocalAccess", || json!("IMDS")),
];

/// An address range, which the profile has both alone and in a list with its IPv6 partner.
struct Range {
    single: &'static str,
    list: &'static str,
    default: &'static str,
    ipv6_length: u8,
}

const PODS: Range = Range {
    single: "properties.networkProfile.podCidr",
    list: "properties.networkProfile.podCidrs",
    default: "10.244.0.0/16",
    ipv6_length: 64,
};

const SERVICES: Range = Range {
    single: "properties.networkProfile.serviceCidr",
    list: "properties.networkProfile.serviceCidrs",
    default: "10.0.0.0/16",
    ipv6_length: 108,
};

pub fn prepare(write: &Write, cluster: &mut Value) {
    super::drop_empty(cluster, &[PODS.list, SERVICES.list, "properties.networkProfile.ipFamilies"]);
    keep_fields(write, cluster, "properties.networkProfile", &[]);
    plugin(write, cluster);
    fill_dated(write, cluster, DEFAULTS);
    let own_pod_range = cluster.is("properties.networkProfile.networkPlugin", "kubenet") || is_overlay(cluster);
    if own_pod_range || cluster.has(PODS.single) || cluster.has(PODS.list) {
        fill_range(write, cluster, &PODS);
    }
    fill_range(write, cluster, &SERVICES);
    if !cluster.has("properties.networkProfile.dnsServiceIP") {
        let services = cluster.text(SERVICES.single).and_then(|range| range.parse::<ipnet::Ipv4Net>().ok());
        let tenth = services.map(|range| Ipv4Addr::from(u32::from(range.network()).saturating_add(10)).to_string());
        cluster.set("properties.networkProfile.dnsServiceIP", tenth);
    }
    advanced_networking(write, cluster);
}

pub fn is_overlay(cluster: &Value) -> bool {
    cluster.is("properties.networkProfile.networkPluginMode", "overlay")
}

pub fn is_dual_stack(cluster: &Value) -> bool {
    cluster.texts("properties.networkProfile.ipFamilies").any(|family| family == "IPv6")
}

fn plugin(write: &Write, cluster: &mut Value) {
    let cilium = cluster.is("properties.networkProfile.networkDataplane", "cilium");
    if !cluster.has("properties.networkProfile.networkPlugin") {
        // A client too old to see the plugin's mode could not tell an overlay from a flat network.
        let legacy = write.world.date() < date(2024, 11, 1)
            || !write.call.version.since(2022, 8, 1)
            || has_availability_set(write)
            || cluster.is("properties.networkProfile.loadBalancerSku", "basic");
        let pod_subnet = any_pool_has(write, "podSubnetID");
        let kubenet = legacy && !cilium && !pod_subnet && !is_overlay(cluster);
        cluster.set("properties.networkProfile.networkPlugin", if kubenet { "kubenet" } else { "azure" });
        if !kubenet && !pod_subnet {
            cluster.fill("properties.networkProfile.networkPluginMode", "overlay");
        }
    }
    if is_overlay(cluster) {
        cluster.set("properties.networkProfile.networkPluginMode", "overlay");
    }
    let policy = "properties.networkProfile.networkPolicy";
    if cilium && (!cluster.has(policy) || cluster.is(policy, "none")) {
        cluster.set(policy, "cilium");
    }
    if cluster.is("properties.networkProfile.networkPlugin", "azure") {
        cluster.fill("properties.networkProfile.networkDataplane", "azure");
    }
}

fn fill_range(write: &Write, cluster: &mut Value, range: &Range) {
    let old = write.before();
    let (single_changed, list_changed) =
        (cluster.at(range.single) != old.at(range.single), cluster.at(range.list) != old.at(range.list));
    let listed = |ipv6: bool| cluster.texts(range.list).find(|cidr| cidr.contains(':') == ipv6).map(str::to_owned);
    let (ipv4, ipv6) = (listed(false), listed(true));
    // Where a request changes only one of the two, the other follows it.
    if !single_changed && (list_changed || !cluster.has(range.single)) {
        cluster.set(range.single, ipv4.unwrap_or_else(|| range.default.into()));
    }
    let mut list = cluster.list(range.list).to_vec();
    if list.is_empty() || (single_changed && !list_changed) {
        list = [cluster.text(range.single), ipv6.as_deref()].into_iter().flatten().map(Value::from).collect();
    }
    if ipv6.is_none() && is_dual_stack(cluster) {
        let [a, b, c, d, e, f, g, ..] = write.world.generate(write.id, range.list).into_bytes();
        let group = |high, low| u16::from_be_bytes([high, low]);
        let network = std::net::Ipv6Addr::new(group(0xfd, a), group(b, c), group(d, e), group(f, g), 0, 0, 0, 0);
        list.push(format!("{network}/{}", range.ipv6_length).into());
    }
    cluster.set(range.list, list);
}

/// Its parts follow the main switch anew with each write, unless they are sent. Security needs Cilium.
fn advanced_networking(write: &Write, cluster: &mut Value) {
    let cilium = cluster.is("properties.networkProfile.networkDataplane", "cilium");
    let Some(profile) = cluster.at_mut("properties.networkProfile.advancedNetworking") else { return };
    let (enabled, today) = (profile.flag("enabled"), write.world.date());
    profile.fill("observability.enabled", enabled);
    profile.fill("security.enabled", enabled && cilium);
    if today >= date(2025, 4, 1) {
        profile
            .fill("security.advancedNetworkPolicies", if profile.flag("security.enabled") { "FQDN" } else { "None" });
        profile.fill("security.transitEncryption.type", "None");
    }
    if today >= date(2025, 9, 1) {
        profile.fill("performance.accelerationMode", "None");
    }
}

/// Nodes reach the cluster's own ranges and Azure's host services without the HTTP proxy. Azure adds them to
/// `noProxy` itself, so Terraform plans to take them out again: hashicorp/terraform-provider-azurerm#24188.
pub fn proxy_exceptions(write: &Write, cluster: &mut Value) {
    if !cluster.has("properties.httpProxyConfig") {
        return;
    }
    let own = [PODS.single, SERVICES.single, "properties.fqdn", "properties.privateFQDN"];
    let mut hosts: Vec<&str> = cluster.texts("properties.httpProxyConfig.noProxy").collect();
    hosts.extend(["localhost", "127.0.0.1", "168.63.129.16", "169.254.169.254", "konnectivity"]);
    hosts.extend(own.into_iter().filter_map(|path| cluster.text(path)));
    hosts.extend((!cluster.flag(BROUGHT_NETWORK)).then_some(OWN_ADDRESS_SPACE));
    hosts.sort_unstable();
    hosts.dedup();
    let hosts = Value::from(hosts);
    cluster.set("properties.httpProxyConfig.noProxy", hosts.clone());
    cluster.set("properties.httpProxyConfig.effectiveNoProxy", hosts);
    if write.world.date() >= date(2025, 6, 1) {
        cluster.fill("properties.httpProxyConfig.enabled", true);
    }
}
