//! What Container Insights needs: workspaces, solutions, data collection and diagnostic settings.

use super::{fill, fill_identity, set_once, texts_at};
use crate::arm::ArmError;
use crate::json::{Value, json};
use crate::resource::{Call, Outcome, Polling, ResourceType, Route, Scope, Write};
use base64::prelude::{BASE64_STANDARD, Engine};

const INSIGHTS: ResourceType = ResourceType { created: 200, ..ResourceType::TRACKED };
const EXTENSION: ResourceType =
    ResourceType { scope: Scope::Any, created: 200, has_state: false, ..ResourceType::CHILD };

pub static WORKSPACE: ResourceType = ResourceType {
    name: "Microsoft.OperationalInsights/workspaces",
    put_polling: Polling::AsyncOperation,
    prepare: prepare_workspace,
    references: |workspace| texts_at(workspace, &["identity.principalId"]),
    ..ResourceType::TRACKED
};

/// azurerm refuses a 202 from its DELETE.
pub static SOLUTION: ResourceType = ResourceType {
    name: "Microsoft.OperationsManagement/solutions",
    put_polling: Polling::AsyncOperation,
    ..ResourceType::TRACKED
};

pub static COLLECTION_RULE: ResourceType = ResourceType {
    name: "Microsoft.Insights/dataCollectionRules",
    prepare: |write, rule| {
        set_once(write, rule, "properties.immutableId", immutable_id(write, "dcr"));
        fill_identity(write, rule);
        let destinations = rule.at_mut("properties.destinations.logAnalytics").and_then(Value::as_array_mut);
        for destination in destinations.into_iter().flatten() {
            let workspace = destination.text("workspaceResourceId").and_then(|id| write.world.resolve(id).found());
            destination.set("workspaceId", workspace.unwrap_or_default().unset("properties.customerId"));
        }
    },
    references: |rule| texts_at(rule, &["identity.principalId"]),
    ..INSIGHTS
};

pub static COLLECTION_ENDPOINT: ResourceType = ResourceType {
    name: "Microsoft.Insights/dataCollectionEndpoints",
    prepare: |write, endpoint| {
        set_once(write, endpoint, "properties.immutableId", immutable_id(write, "dce"));
        let (name, suffix) = (write.id.name().to_lowercase(), write.world.generate_hex(write.id, "host", 4));
        let stem = format!("https://{name}-{suffix}.{}-1", endpoint.text("location").unwrap_or_default());
        let at = |service: &str| json!({"endpoint": format!("{stem}.{service}.monitor.azure.com")});
        let properties = json!({
            "configurationAccess": at("handler.control"),
            "logsIngestion": at("ingest"),
            "metricsIngestion": at("metrics.ingest"),
            "networkAcls": {"publicNetworkAccess": "Enabled"},
        });
        fill(endpoint, json!({"properties": properties}));
    },
    ..INSIGHTS
};

pub static COLLECTION_RULE_ASSOCIATION: ResourceType = ResourceType {
    name: "Microsoft.Insights/dataCollectionRuleAssociations",
    prepare: |_, association| drop(association.unset("location")),
    ..EXTENSION
};

pub static DIAGNOSTIC_SETTING: ResourceType = ResourceType {
    name: "Microsoft.Insights/diagnosticSettings",
    prepare: |_, setting| fill(setting, json!({"properties": {"logs": [], "metrics": []}})),
    ..EXTENSION
};

pub const ROUTES: &[Route] = &[
    Route::post("Microsoft.OperationalInsights/workspaces/{}/sharedKeys", shared_keys),
    // A workspace is always deleted for good here.
    Route::get("Microsoft.OperationalInsights/deletedWorkspaces", |_| Ok(Outcome::ok(&json!({"value": []})))),
];

fn prepare_workspace(write: &Write, workspace: &mut Value) {
    let now = write.world.now().to_string();
    if ["Standalone", "PerNode"].iter().any(|legacy| workspace.is("properties.sku.name", legacy)) {
        workspace.unset("properties.sku.name");
    }
    workspace.keep("properties.retentionInDays", write.old);
    let properties = json!({
        "sku": {"name": "PerGB2018", "lastSkuUpdate": now},
        "retentionInDays": 30,
        "features": {"legacy": 0, "searchVersion": 1, "enableLogAccessUsingOnlyResourcePermissions": true},
        "workspaceCapping": {"dailyQuotaGb": -1.0, "dataIngestionStatus": "RespectQuota"},
        "publicNetworkAccessForIngestion": "Enabled",
        "publicNetworkAccessForQuery": "Enabled",
    });
    fill(workspace, json!({"properties": properties}));
    set_once(write, workspace, "properties.customerId", write.world.generate(write.id, "customer").to_string());
    set_once(write, workspace, "properties.createdDate", now.as_str());
    workspace.set("properties.modifiedDate", now);
    fill_identity(write, workspace);
}

fn immutable_id(write: &Write, prefix: &str) -> String {
    format!("{prefix}-{}", write.world.generate_hex(write.id, "immutable", 32))
}

fn shared_keys(call: &Call) -> Result<Outcome, ArmError> {
    let key = |purpose| BASE64_STANDARD.encode(call.world.generate_hex(call.id(), purpose, 32).repeat(2));
    Ok(Outcome::ok(&json!({"primarySharedKey": key("primary key"), "secondarySharedKey": key("secondary key")})))
}
