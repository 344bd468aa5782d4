//! The types of other namespaces that AKS configurations bring along, as deep as their clients need.

mod compute;
pub mod directory;
mod dns;
pub mod key_vault;
mod monitor;
mod network;
mod registry;

use crate::json::Value;
use crate::resource::{Namespace, Write};

pub static NAMESPACE: Namespace = Namespace {
    name: "",
    types: &[
        &compute::CAPACITY_GROUP,
        &compute::CAPACITY_RESERVATION,
        &compute::DISK_ENCRYPTION_SET,
        &compute::HOST,
        &compute::HOST_GROUP,
        &compute::MACHINE,
        &compute::PLACEMENT_GROUP,
        &compute::SCALE_SET,
        &directory::APPLICATION,
        &directory::GROUP,
        &directory::SERVICE_PRINCIPAL,
        &directory::USER,
        &dns::NETWORK_LINK,
        &dns::PRIVATE_AUTHORITY,
        &dns::PRIVATE_ZONE,
        &dns::PUBLIC_AUTHORITY,
        &dns::PUBLIC_ZONE,
        &key_vault::DELETED_VAULT,
        &key_vault::VAULT,
        &monitor::COLLECTION_ENDPOINT,
        &monitor::COLLECTION_RULE,
        &monitor::COLLECTION_RULE_ASSOCIATION,
        &monitor::DIAGNOSTIC_SETTING,
        &monitor::SOLUTION,
        &monitor::WORKSPACE,
        &network::APPLICATION_GATEWAY,
        &network::APPLICATION_SECURITY_GROUP,
        &network::FIREWALL,
        &network::LOAD_BALANCER,
        &network::NAT_GATEWAY,
        &network::PUBLIC_IP,
        &network::PUBLIC_IP_PREFIX,
        &network::ROUTE,
        &network::ROUTE_TABLE,
        &network::SECURITY_GROUP,
        &network::SECURITY_RULE,
        &registry::CACHE_RULE,
        &registry::REGISTRY,
        &registry::REPLICATION,
    ],
    routes: &[key_vault::ROUTES, monitor::ROUTES, registry::ROUTES],
    rules: &[&[key_vault::PURGE_PROTECTED]],
    ..Namespace::EMPTY
};

/// Fills in `defaults`, at any depth, wherever the document has no value.
fn fill(document: &mut Value, defaults: Value) {
    match (document, defaults) {
        (Value::Object(map), Value::Object(defaults)) => {
            defaults.into_entries().for_each(|(key, default)| fill(map.slot(&key), default));
        }
        (unset @ Value::Null, default) => *unset = default,
        _ => {}
    }
}

/// Sets a field that Azure chooses on create, and that no client can change.
fn set_once(write: &Write, document: &mut Value, path: &str, value: impl Into<Value>) {
    document.set(path, write.before().at(path).clone());
    document.fill(path, value);
}

/// Adds the ids of a resource's own identity and of those assigned to it.
fn fill_identity(write: &Write, document: &mut Value) {
    if document.text("identity.type").is_some_and(|kind| kind.to_lowercase().contains("systemassigned")) {
        set_once(write, document, "identity.principalId", write.world.generate(write.id, "principal").to_string());
        document.set("identity.tenantId", write.world.tenant.to_string());
    }
    for (id, entry) in document.entries_mut("identity.userAssignedIdentities") {
        let identity = write.world.resolve(id).found().unwrap_or_default();
        entry.set("principalId", identity.at("properties.principalId").clone());
        entry.set("clientId", identity.at("properties.clientId").clone());
    }
}

fn texts_at(document: &Value, paths: &[&str]) -> Vec<String> {
    paths.iter().filter_map(|path| document.text(path)).map(str::to_owned).collect()
}
