//! The subnets that pools are placed in. Each rule here serves a cluster's PUT and a pool's alike.

use super::super::network::{NODE_SUBNET, OUTBOUND, has_own_network};
use super::super::{ERROR_CODES, SERVICECIDROVERLAPEXISTINGSUBNETSCIDR_PAGE};
use super::{POD_RANGE, SERVICE_RANGE, pod_ranges, service_ranges};
use crate::arm::ResourceId;
use crate::json::Value;
use crate::providers::network::{self, overlap};
use crate::resource::{Change, Rule, Verdict, refuse_field};
use crate::world::World;
use ipnet::IpNet;

const SUBNETISDELEGATED_PAGE: &str = "https://github.com/MicrosoftDocs/SupportArticles-docs/blob/main/support/azure/azure-kubernetes/error-codes/subnetisdelegated-error.md";

pub const NOT_FOUND: Rule = Rule::new("subnet-not-found", "A new pool's node or pod subnet does not exist.")
    .catalog(400, "SubnetNotFound")
    .documented(&[ERROR_CODES])
    .on_write(|change| each_pool(change, &[], not_found));
pub const DELEGATED: Rule = Rule::new("subnet-delegated", "A new pool's subnet is delegated to another service.")
    .seen(400, "SubnetIsDelegated")
    .observed(&[SUBNETISDELEGATED_PAGE])
    .on_write(|change| each_pool(change, &[], delegated));
pub const OVERLAPS_SERVICES: Rule = Rule::new(
    "service-cidr-overlaps-subnet",
    "On a create or upgrade, the service range overlaps a subnet of the network.",
)
.seen(400, "ServiceCidrOverlapExistingSubnetsCidr")
.observed(&[SERVICECIDROVERLAPEXISTINGSUBNETSCIDR_PAGE])
.on_write(|change| each_pool(change, &["properties.currentKubernetesVersion"], overlaps_services));
pub const OVERLAPS_PODS: Rule =
    Rule::new("pod-cidr-overlaps-subnet", "The pod range overlaps a subnet of the network.")
        .catalog(400, "PodCidrOverlapExistingSubnetsCidr")
        .documented(&[ERROR_CODES])
        .on_write(|change| each_pool(change, &[POD_RANGE], overlaps_pods));
pub const NO_ROUTE_TABLE: Rule =
    Rule::new("udr-without-route-table", "With user-defined routing, the nodes have no subnet with a route table.")
        .seen(400, "ExistingRouteTableNotAssociatedWithSubnet")
        .observed(&[])
        .on_write(|change| {
            routing_without_subnet(change).and_then(|()| each_pool(change, &[OUTBOUND], no_route_table))
        });
pub const ROUTE_TO_INTERNET: Rule =
    Rule::new("udr-default-route-to-internet", "With user-defined routing, the default route's next hop is Internet.")
        .seen(400, "RouteTableInvalidNextHop")
        .observed(&["https://github.com/hashicorp/terraform-provider-azurerm/issues/8609"])
        .on_write(|change| each_pool(change, &[OUTBOUND], route_to_internet));

/// A pool that has a subnet, with its cluster.
struct Placement<'a> {
    world: &'a World,
    cluster: &'a Value,
    pool: &'a Value,
    subnet_id: &'a str,
}

impl Placement<'_> {
    /// Null for one that is only assumed to exist.
    fn subnet(&self) -> Value {
        self.world.resolve(self.subnet_id).found().unwrap_or_default()
    }

    fn routes_itself(&self) -> bool {
        self.cluster.is(OUTBOUND, "userDefinedRouting")
    }

    /// One of `ranges`, with the range of a subnet in the same network that it overlaps.
    fn clash(&self, ranges: impl Iterator<Item = IpNet>) -> Option<(IpNet, IpNet)> {
        let ranges: Vec<_> = ranges.collect();
        let network = ResourceId::parse(self.subnet_id).filter(|_| !ranges.is_empty())?.top_level();
        self.world.resources.of_type(network::SUBNET.name, &network).find_map(|subnet| {
            network::ranges(&subnet.document())
                .find_map(|taken| Some((*ranges.iter().find(|range| overlap(range, &taken))?, taken)))
        })
    }
}

/// Checks new pools, and every pool of a cluster whose value at one of `triggers` changes.
fn each_pool(change: &Change, triggers: &[&str], check: fn(&Placement) -> Verdict) -> Verdict {
    let place = |cluster, pool: &Value| match pool.text(NODE_SUBNET) {
        Some(subnet_id) => check(&Placement { world: change.world, cluster, pool, subnet_id }),
        None => Ok(()),
    };
    if change.kind.inline.is_none() {
        return if change.is_create() && change.through.is_none() { place(change.parent, change.new) } else { Ok(()) };
    }
    let is_triggered = || triggers.iter().any(|path| change.changes(path));
    let placed = change.children.iter().filter(|pool| pool.new.has(NODE_SUBNET));
    placed.filter(|pool| pool.old.is_none() || is_triggered()).try_for_each(|pool| place(change.new, &pool.new))
}

fn not_found(placement: &Placement) -> Verdict {
    for path in [NODE_SUBNET, "properties.podSubnetID"] {
        let Some(id) = placement.pool.text(path) else { continue };
        if !ResourceId::parse(id).is_some_and(|id| id.has_type(network::SUBNET.name)) {
            return refuse_field(path, format!("'{id}' is not the resource id of a subnet."))
                .map_err(|refusal| refusal.coded(Some("InvalidSubnetSourceID")));
        }
        if placement.world.resolve(id).is_missing() {
            let message =
                format!("The subnet {id} was not found. Create it first, or run armlet with --references assume.");
            return refuse_field(path, message);
        }
    }
    Ok(())
}

fn delegated(placement: &Placement) -> Verdict {
    let subnet = placement.subnet();
    match network::delegated_to(&subnet)
        .find(|service| !service.eq_ignore_ascii_case("Microsoft.ContainerService/managedClusters"))
    {
        Some(service) => {
            let id = placement.subnet_id;
            refuse_field(NODE_SUBNET, format!("{id} cannot be used as it's a delegated subnet. It serves {service}."))
        }
        None => Ok(()),
    }
}

fn overlaps_services(placement: &Placement) -> Verdict {
    let Some((range, taken)) = placement.clash(service_ranges(placement.cluster)) else { return Ok(()) };
    refuse_field(SERVICE_RANGE, format!("The service CIDR {range} is conflicted with an existing subnet CIDR {taken}."))
        .map_err(|refusal| refusal.targeted("networkProfile.serviceCIDR"))
}

fn overlaps_pods(placement: &Placement) -> Verdict {
    let Some((range, taken)) = placement.clash(pod_ranges(placement.cluster)) else { return Ok(()) };
    refuse_field(POD_RANGE, format!("The pod CIDR {range} is conflicted with an existing subnet CIDR {taken}."))
}

fn needs_route_table(subnet: &str) -> Verdict {
    let message =
        format!("An existing route table has not been associated with {subnet}, as userDefinedRouting needs.");
    refuse_field(OUTBOUND, message)
}

/// The subnet that AKS would make has no route table.
fn routing_without_subnet(change: &Change) -> Verdict {
    if change.is_create() && change.sent.is(OUTBOUND, "userDefinedRouting") && !has_own_network(change) {
        return needs_route_table("a subnet in the pools' vnetSubnetID");
    }
    Ok(())
}

fn no_route_table(placement: &Placement) -> Verdict {
    let subnet = if placement.routes_itself() { placement.subnet() } else { Value::Null };
    if subnet.is_null() || network::route_table(&subnet).is_some() {
        Ok(())
    } else {
        needs_route_table(placement.subnet_id)
    }
}

fn route_to_internet(placement: &Placement) -> Verdict {
    let subnet = if placement.routes_itself() { placement.subnet() } else { Value::Null };
    let Some(table) = network::route_table(&subnet) else { return Ok(()) };
    if network::leads_straight_out(placement.world, &table) {
        let message = format!(
            "The default route of {table} has a next hop of Internet. With userDefinedRouting it must lead to a \
             virtual appliance or gateway."
        );
        return refuse_field(OUTBOUND, message);
    }
    Ok(())
}
