//! Add-ons, and the profiles that took over from them: monitoring, ingress and the service mesh.
//!
//! Azure reads the keys of `addonProfiles` and of each `config` in any letter case, and returns them as sent.

use super::super::node_group;
use super::{drop_empty, fill_within, location};
use crate::json::{Text, Value, json};
use crate::resource::Write;
use jiff::civil::date;
use std::collections::HashSet;

const ADDONS: &str = "properties.addonProfiles";
const INSIGHTS: &str = "properties.azureMonitorProfile.containerInsights";
const WORKSPACE: &str = "logAnalyticsWorkspaceResourceID";

/// The add-ons that get an identity of their own, in lower case as that identity's name starts.
const WITH_IDENTITY: &[&str] = &[
    "aciconnectorlinux",
    "azurekeyvaultsecretsprovider",
    "azurepolicy",
    "httpapplicationrouting",
    "ingressapplicationgateway",
    "omsagent",
];

/// An add-on's profile, or null.
pub fn addon<'a>(cluster: &'a Value, name: &str) -> &'a Value {
    find(cluster, ADDONS, name)
}

/// A value in an add-on's `config` that is not empty.
pub fn setting<'a>(addon: &'a Value, name: &str) -> Option<&'a str> {
    find(addon, "config", name).as_str().filter(|text| !text.is_empty())
}

fn find<'a>(owner: &'a Value, path: &str, name: &str) -> &'a Value {
    owner.entries(path).find(|(key, _)| key.eq_ignore_ascii_case(name)).map_or(&Value::Null, |(_, value)| value)
}

/// Each add-on, with its key as it was sent.
pub fn all_mut(cluster: &mut Value) -> impl Iterator<Item = (&Text, &mut Value)> {
    cluster.entries_mut(ADDONS)
}

fn enabled_mut<'a>(cluster: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    all_mut(cluster).find(|(key, addon)| key.eq_ignore_ascii_case(name) && addon.flag("enabled")).map(|found| found.1)
}

/// Adds the add-on unless the cluster has it.
pub(super) fn fill(cluster: &mut Value, name: &str, profile: Value) {
    if addon(cluster, name).is_null() {
        cluster.fill(ADDONS, json!({}));
        if let Some(Value::Object(addons)) = cluster.at_mut(ADDONS) {
            addons.insert(name.into(), profile);
        }
    }
}

/// With `useAADAuth`, monitoring signs in as the cluster and needs no identity.
pub fn needs_identity(name: &str, addon: &Value) -> bool {
    addon.flag("enabled")
        && WITH_IDENTITY.iter().any(|known| known.eq_ignore_ascii_case(name))
        && !setting(addon, "useAADAuth").is_some_and(|value| value.eq_ignore_ascii_case("true"))
}

pub(super) fn prepare(write: &Write, cluster: &mut Value) {
    keep_omitted(write, cluster);
    drop_empty(cluster, &[ADDONS]);
    all_mut(cluster).for_each(|(_, addon)| drop_empty(addon, &["config"]));
    container_insights(write, cluster);
    fill_within(cluster, "properties.azureMonitorProfile.metrics.kubeStateMetrics.metricLabelsAllowlist", "");
    fill_within(cluster, "properties.azureMonitorProfile.metrics.kubeStateMetrics.metricAnnotationsAllowList", "");
    application_gateway(write, cluster);
    http_routing(write, cluster);
    app_routing(write, cluster);
    service_mesh(write, cluster);
}

fn keep_omitted(write: &Write, cluster: &mut Value) {
    let sent: HashSet<String> = cluster.entries(ADDONS).map(|(name, _)| name.to_ascii_lowercase()).collect();
    let omitted = write.before().entries(ADDONS).filter(|(name, _)| !sent.contains(name.to_ascii_lowercase().as_str()));
    let all: Value =
        cluster.entries(ADDONS).chain(omitted).map(|(name, addon)| (name.clone(), addon.clone())).collect();
    cluster.set(ADDONS, all);
}

/// `containerInsights` and the `omsagent` add-on are one feature. Whichever a request changes, the other follows.
fn container_insights(write: &Write, cluster: &mut Value) {
    if write.world.date() < date(2025, 5, 1) {
        return;
    }
    let (agent, insights) = (addon(cluster, "omsagent"), cluster.at(INSIGHTS));
    let (old_agent, old_insights) = (addon(write.before(), "omsagent"), write.before().at(INSIGHTS));
    let same_agent = agent["enabled"] == old_agent["enabled"] && agent["config"] == old_agent["config"];
    let differs = |key: &str| insights.has(key) && insights[key] != old_insights[key];
    if same_agent && (differs("enabled") || differs("logAnalyticsWorkspaceResourceId")) {
        let mut profile = json!({"enabled": insights.flag("enabled")});
        if let Some(workspace) = insights.text("logAnalyticsWorkspaceResourceId").filter(|_| insights.flag("enabled")) {
            let auth = setting(agent, "useAADAuth").unwrap_or("true");
            profile.set("config", json!({WORKSPACE: workspace, "useAADAuth": auth}));
        }
        fill(cluster, "omsagent", json!({}));
        all_mut(cluster).filter(|(key, _)| key.eq_ignore_ascii_case("omsagent")).for_each(|(_, agent)| {
            agent.clone_from(&profile);
        });
    } else if agent.flag("enabled") || (!agent.is_null() && !insights.is_null()) {
        let (enabled, workspace) = (agent.flag("enabled"), Value::from(setting(agent, WORKSPACE)));
        cluster.set("properties.azureMonitorProfile.containerInsights.enabled", enabled);
        cluster.set("properties.azureMonitorProfile.containerInsights.logAnalyticsWorkspaceResourceId", workspace);
    }
}

fn application_gateway(write: &Write, cluster: &mut Value) {
    let agent = addon(cluster, "ingressApplicationGateway");
    if !agent.flag("enabled") {
        return;
    }
    let gateway = setting(agent, "applicationGatewayId").map(str::to_owned).or_else(|| {
        let name = setting(agent, "applicationGatewayName").unwrap_or("applicationgateway");
        Some(node_group::id_of(write.id, cluster)?.resource("Microsoft.Network/applicationGateways", name).to_string())
    });
    if let Some(agent) = enabled_mut(cluster, "ingressApplicationGateway") {
        agent.set("config.effectiveApplicationGatewayId", gateway);
    }
}

fn http_routing(write: &Write, cluster: &mut Value) {
    if !addon(cluster, "httpApplicationRouting").flag("enabled") {
        return;
    }
    let zone = format!("{}.{}.aksapp.io", write.world.generate_hex(write.id, "routing zone", 20), location(cluster));
    if let Some(routing) = enabled_mut(cluster, "httpApplicationRouting") {
        routing.fill("config.HTTPApplicationRoutingZoneName", zone);
    }
}

fn app_routing(write: &Write, cluster: &mut Value) {
    drop_empty(cluster, &["properties.ingressProfile.webAppRouting.dnsZoneResourceIds"]);
    if cluster.has("properties.ingressProfile.webAppRouting") && write.world.date() >= date(2024, 9, 1) {
        let controller = "properties.ingressProfile.webAppRouting.nginx.defaultIngressControllerType";
        cluster.keep(controller, write.old);
        cluster.fill(controller, "AnnotationControlled");
    }
}

fn service_mesh(write: &Write, cluster: &mut Value) {
    if !cluster.is("properties.serviceMeshProfile.mode", "Istio") {
        return;
    }
    let revisions = "properties.serviceMeshProfile.istio.revisions";
    drop_empty(cluster, &[revisions]);
    cluster.keep(revisions, write.old);
    let version = cluster.text("properties.currentKubernetesVersion").unwrap_or_default();
    cluster.fill(revisions, json!([super::super::mesh::default_revision(write.world, version)]));
    cluster.fill("properties.serviceMeshProfile.istio.components", json!({}));
    if write.world.date() >= date(2025, 10, 1) {
        fill_within(
            cluster,
            "properties.serviceMeshProfile.istio.components.proxyRedirectionMechanism",
            "InitContainers",
        );
    }
}
