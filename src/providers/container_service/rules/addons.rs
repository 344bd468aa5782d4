//! Add-ons: monitoring and ingress.

use super::super::defaults::addons::{addon, setting};
use super::super::pool::POOL;
use super::ERROR_CODES;
use super::busy::is_one_of;
use crate::json::{Value, same_value};
use crate::providers::features::provider_registered;
use crate::resource::{Change, Rule, Verdict, refuse_field};

const WORKSPACE: &str = "properties.addonProfiles.omsagent.config.logAnalyticsWorkspaceResourceID";
const DNS_ZONES: &str = "properties.ingressProfile.webAppRouting.dnsZoneResourceIds";
const GATEWAY_API: &str = "properties.ingressProfile.gatewayAPI.installation";

/// Holds for pools too.
pub const WORKSPACE_DELETED: Rule = Rule::new(
    "oms-workspace-deleted",
    "Monitoring is enabled, or a cluster is started, upgraded or scaled, and its workspace does not exist.",
)
.catalog(400, "GetLogAnalyticsWorkspaceError")
.observed(&[
    "https://github.com/MicrosoftDocs/SupportArticles-docs/blob/main/support/azure/azure-kubernetes/create-upgrade-delete/aks-upgrade-scale-fail-log-analytics-workspace-missing.md",
    ERROR_CODES,
])
.on_mutation(workspace_deleted);

pub const CLUSTER: &[Rule] = &[
    Rule::new("oms-use-aad-auth-invalid", "The monitoring add-on's useAADAuth is neither true nor false.")
        .catalog(400, "OmsagentInvalidAADAuthInput")
        .documented(&[ERROR_CODES])
        .on_write(use_aad_auth_invalid),
    Rule::new("oms-workspace-not-set", "Monitoring is enabled without a workspace id.")
        .catalog(400, "LogAnalyticsWorkspaceNotSet")
        .documented(&[ERROR_CODES])
        .on_write(workspace_not_set),
    WORKSPACE_DELETED,
    Rule::new(
        "oms-operations-management-unregistered",
        "Monitoring is enabled while Microsoft.OperationsManagement is not registered.",
    )
    .seen(400, "AddContainerInsightsSolutionError")
    .observed(&[])
    .on_write(operations_management_unregistered),
    Rule::new("gateway-api-without-implementation", "The Gateway API is installed with no add-on that implements it.")
        .seen(400, "BadRequest")
        .recorded(&[
            "test_aks_managed_gateway_requires_service_mesh",
            "https://github.com/Azure/azure-cli-extensions/pull/9520",
        ])
        .until(2026, 1, 12)
        .on_write(gateway_api_without_implementation),
    Rule::new("web-app-routing-dns-zone-missing", "Application routing is given a DNS zone that does not exist.")
        .seen(400, "WebAppRoutingDNSZoneNotFound")
        .recorded(&["test_aks_create_web_application_routing_dns_zone_not_exist"])
        .on_write(dns_zone_missing),
];

fn monitoring(cluster: &Value) -> Option<&Value> {
    Some(addon(cluster, "omsagent")).filter(|addon| addon.flag("enabled"))
}

/// The monitoring add-on, if this write enables it or changes its settings.
fn changed_monitoring<'a>(change: &Change<'a>) -> Option<&'a Value> {
    let unchanged =
        |new: &Value| monitoring(change.before()).is_some_and(|old| same_value(&old["config"], &new["config"]));
    monitoring(change.new).filter(|new| !unchanged(new))
}

fn workspace(monitoring: &Value) -> Option<&str> {
    setting(monitoring, "logAnalyticsWorkspaceResourceID")
}

fn use_aad_auth_invalid(change: &Change) -> Verdict {
    match changed_monitoring(change).and_then(|addon| setting(addon, "useAADAuth")) {
        Some(value) if !["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(value)) => refuse_field(
            "properties.addonProfiles.omsagent.config.useAADAuth",
            format!("useAADAuth of the omsagent add-on is '{value}', and must be 'true' or 'false'."),
        ),
        _ => Ok(()),
    }
}

fn workspace_not_set(change: &Change) -> Verdict {
    if changed_monitoring(change).is_some_and(|addon| workspace(addon).is_none()) {
        return refuse_field(WORKSPACE, "The omsagent add-on needs logAnalyticsWorkspaceResourceID in its config.");
    }
    Ok(())
}

/// A write that disables the add-on passes, which is the way out.
fn workspace_deleted(change: &Change) -> Verdict {
    let is_pool = change.kind.name == POOL.name;
    let Some(id) = monitoring(if is_pool { change.parent } else { change.new }).and_then(workspace) else {
        return Ok(());
    };
    let needs_workspace = match is_pool {
        true => change.alters("properties.count") || change.alters("properties.orchestratorVersion"),
        false => changed_monitoring(change).is_some() || change.alters("properties.kubernetesVersion"),
    };
    if (needs_workspace || is_one_of(change, &["start"])) && change.world.resolve(id).is_missing() {
        return refuse_field(WORKSPACE, format!("Unable to get log analytics workspace info: '{id}' was not found."));
    }
    Ok(())
}

fn operations_management_unregistered(change: &Change) -> Verdict {
    const NAMESPACE: &str = "Microsoft.OperationsManagement";
    if changed_monitoring(change).is_some() && !provider_registered(change.world, change.id, NAMESPACE) {
        let message =
            format!("MissingSubscriptionRegistration: monitoring needs the namespace '{NAMESPACE}' registered.");
        return refuse_field("properties.addonProfiles.omsagent", message);
    }
    Ok(())
}

fn gateway_api_without_implementation(change: &Change) -> Verdict {
    const MESH: &str = "properties.serviceMeshProfile.mode";
    let stranded = change.new.is(GATEWAY_API, "Standard") && !change.new.is(MESH, "Istio");
    if stranded && (change.changes(GATEWAY_API) || change.changes(MESH)) {
        let message = "Gateway API installation requires at least one implementation, such as the Istio add-on.";
        return refuse_field(GATEWAY_API, message);
    }
    Ok(())
}

fn dns_zone_missing(change: &Change) -> Verdict {
    if !change.new.flag("properties.ingressProfile.webAppRouting.enabled") {
        return Ok(());
    }
    let is_new = |zone: &&str| !change.before().texts(DNS_ZONES).any(|old| old.eq_ignore_ascii_case(zone));
    match change.new.texts(DNS_ZONES).filter(is_new).find(|zone| change.world.resolve(zone).is_missing()) {
        Some(zone) => refuse_field(DNS_ZONES, format!("The Azure DNS Zone '{zone}' does not exist.")),
        None => Ok(()),
    }
}
