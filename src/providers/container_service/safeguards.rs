//! Deployment safeguards: an extension resource on a cluster, always named `default`.

use super::children::{ASYNC_CHILD, renew_etag};
use crate::arm::ErrorShape;
use crate::json::Value;
use crate::resource::{Polling, ResourceType, Scope, Write};
use jiff::civil::date;

pub static SAFEGUARDS: ResourceType = ResourceType {
    name: "Microsoft.ContainerService/deploymentSafeguards",
    scope: Scope::Any,
    errors: ErrorShape::Wrapped,
    delete_polling: Polling::Location,
    missing: None,
    prepare,
    ..ASYNC_CHILD
};

const EXCLUDED_IN_JULY_2025: &str = "kube-system calico-system tigera-system gatekeeper-system";
const EXCLUDED_IN_NOVEMBER_2025: &str = "aks-command kube-system calico-system tigera-system gatekeeper-system \
    azappconfig-system azureml dapr-system dataprotection-microsoft flux-system acstor sc-system \
    azure-extensions-usage-system app-routing-system aks-periscope aks-istio-system aks-istio-ingress aks-istio-egress";

fn prepare(write: &Write, safeguards: &mut Value) {
    let excluded =
        if write.world.date() < date(2025, 9, 1) { EXCLUDED_IN_JULY_2025 } else { EXCLUDED_IN_NOVEMBER_2025 };
    safeguards.set("properties.systemExcludedNamespaces", excluded.split_whitespace().collect::<Value>());
    if write.call.version.since(2025, 5, 2) {
        safeguards.fill("properties.podSecurityStandardsLevel", "Privileged");
    }
    renew_etag(write.world, write.id, safeguards);
}
