//! Address ranges and subnets.

mod room;
mod subnets;

use super::network::PLUGIN;
use super::{CLUSTER_PUT_PAGE, ERROR_CODES};
use crate::json::Value;
use crate::providers::network::overlap;
use crate::resource::{Change, Rule, Verdict, refuse_field};
use ipnet::IpNet;
use std::net::IpAddr;

const DNSSERVICEIPOUTOFSERVICECIDR_PAGE: &str = "https://github.com/MicrosoftDocs/SupportArticles-docs/blob/main/support/azure/azure-kubernetes/error-codes/dnsserviceipoutofservicecidr-error.md";

const SERVICE_RANGE: &str = "properties.networkProfile.serviceCidr";
const SERVICE_RANGES: &str = "properties.networkProfile.serviceCidrs";
const POD_RANGE: &str = "properties.networkProfile.podCidr";
const POD_RANGES: &str = "properties.networkProfile.podCidrs";
const DNS_ADDRESS: &str = "properties.networkProfile.dnsServiceIP";
const PLUGIN_MODE: &str = "properties.networkProfile.networkPluginMode";

pub const CLUSTER: &[Rule] = &[
    Rule::new(
        "cluster-range-invalid",
        "A pod or service range is not in CIDR notation, or the DNS address is no address.",
    )
    .inferred(400, "InvalidParameter")
    .documented(&[CLUSTER_PUT_PAGE])
    .replaces(&["podCidr", "serviceCidr", "dnsServiceIP"])
    .on_write(malformed),
    Rule::new("dns-ip-outside-service-cidr", "The DNS service's address is outside the service range.")
        .seen(400, "DnsServiceIpOutOfServiceCidr")
        .observed(&[DNSSERVICEIPOUTOFSERVICECIDR_PAGE])
        .on_write(dns_outside_services),
    Rule::new(
        "dns-ip-is-api-server-ip",
        "The DNS service has the service range's first address, which is the API server's.",
    )
    .catalog(400, "DnsServiceIpConflicting")
    .documented(&[ERROR_CODES])
    .on_write(dns_is_api_server),
    Rule::new("pod-cidr-overlaps-service-cidr", "The pod range overlaps the service range.")
        .catalog(400, "PodCidrOverlapServiceCidr")
        .documented(&[ERROR_CODES])
        .on_write(pods_overlap_services),
    subnets::NOT_FOUND,
    subnets::DELEGATED,
    subnets::OVERLAPS_SERVICES,
    subnets::OVERLAPS_PODS,
    subnets::NO_ROUTE_TABLE,
    subnets::ROUTE_TO_INTERNET,
];

pub const POOL: &[Rule] = &[
    subnets::NOT_FOUND,
    subnets::DELEGATED,
    subnets::OVERLAPS_SERVICES,
    subnets::OVERLAPS_PODS,
    subnets::NO_ROUTE_TABLE,
    subnets::ROUTE_TO_INTERNET,
    room::IN_SUBNET,
    room::IN_POD_RANGE,
];

/// A cluster has each range alone, and again in a list that may add one for IPv6.
fn written<'a>(cluster: &'a Value, one: &'a str, list: &'a str) -> impl Iterator<Item = &'a str> {
    cluster.text(one).into_iter().chain(cluster.texts(list))
}

/// No more than Azure expects, since each is compared with every other and with every subnet.
fn parsed<'a>(cluster: &'a Value, one: &'a str, list: &'a str) -> impl Iterator<Item = IpNet> {
    written(cluster, one, list).take(3).filter_map(|range| range.parse().ok())
}

fn service_ranges(cluster: &Value) -> impl Iterator<Item = IpNet> {
    parsed(cluster, SERVICE_RANGE, SERVICE_RANGES)
}

/// With flat Azure CNI, pods take addresses from a subnet, and the pod range that az sends is ignored.
fn pod_ranges(cluster: &Value) -> impl Iterator<Item = IpNet> {
    let is_used = cluster.is(PLUGIN, "kubenet") || cluster.is(PLUGIN_MODE, "overlay");
    parsed(cluster, POD_RANGE, POD_RANGES).filter(move |_| is_used)
}

fn malformed(change: &Change) -> Verdict {
    for (one, list) in [(SERVICE_RANGE, SERVICE_RANGES), (POD_RANGE, POD_RANGES)] {
        if let Some(range) = written(change.sent, one, list).find(|range| range.parse::<IpNet>().is_err()) {
            return refuse_field(
                one,
                format!("The value of {one} is invalid. '{range}' is not a range such as 10.0.0.0/16."),
            );
        }
    }
    match change.sent.text(DNS_ADDRESS).filter(|address| address.parse::<IpAddr>().is_err()) {
        Some(address) => refuse_field(
            DNS_ADDRESS,
            format!("The value of {DNS_ADDRESS} is invalid. '{address}' is not an IP address."),
        ),
        None => Ok(()),
    }
}

fn new_dns_address(change: &Change) -> Option<IpAddr> {
    change.sent.text(DNS_ADDRESS).filter(|address| !change.before().is(DNS_ADDRESS, address))?.parse().ok()
}

fn bad_dns_address(message: String) -> Verdict {
    refuse_field(DNS_ADDRESS, message).map_err(|refusal| refusal.targeted("networkProfile.dnsServiceIP"))
}

fn dns_outside_services(change: &Change) -> Verdict {
    let Some(address) = new_dns_address(change) else { return Ok(()) };
    match service_ranges(change.new).next() {
        Some(primary) if !service_ranges(change.new).any(|range| range.contains(&address)) => bad_dns_address(format!(
            "The DNS service IP {address} is out of the range defined by service CIDR {primary}."
        )),
        _ => Ok(()),
    }
}

fn dns_is_api_server(change: &Change) -> Verdict {
    let Some(address) = new_dns_address(change) else { return Ok(()) };
    if service_ranges(change.new).any(|range| range.hosts().find(|host| *host != range.network()) == Some(address)) {
        return bad_dns_address(format!(
            "The DNS service IP cannot be {address}, which the API server's service takes."
        ));
    }
    Ok(())
}

fn pods_overlap_services(change: &Change) -> Verdict {
    if ![POD_RANGE, POD_RANGES, SERVICE_RANGES].iter().any(|path| change.changes(path)) {
        return Ok(());
    }
    for pods in pod_ranges(change.new) {
        if let Some(services) = service_ranges(change.new).find(|services| overlap(&pods, services)) {
            return refuse_field(POD_RANGE, format!("The pod CIDR {pods} overlaps the service CIDR {services}."));
        }
    }
    Ok(())
}
