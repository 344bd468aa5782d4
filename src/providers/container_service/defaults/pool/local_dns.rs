//! A pool's LocalDNS profile.

use crate::json::{Value, json};
use crate::resource::Write;

pub fn prepare(write: &Write, pool: &mut Value) {
    super::keep_fields(write, pool, "properties.localDNSProfile", &["mode"]);
    let Some(profile) = pool.at_mut("properties.localDNSProfile") else { return };
    profile.set("state", if profile.is("mode", "Required") { "Enabled" } else { "Disabled" });
    profile.fill("vnetDNSOverrides", overrides("VnetDNS"));
    profile.fill("kubeDNSOverrides", overrides("ClusterCoreDNS"));
}

fn overrides(root_destination: &str) -> Value {
    json!({".": zone("PreferUDP", root_destination), "cluster.local": zone("ForceTCP", "ClusterCoreDNS")})
}

fn zone(protocol: &str, destination: &str) -> Value {
    json!({
        "queryLogging": "Error",
        "protocol": protocol,
        "forwardDestination": destination,
        "forwardPolicy": "Sequential",
        "maxConcurrent": 1000,
        "cacheDurationInSeconds": 3600,
        "serveStaleDurationInSeconds": 3600,
        "serveStale": "Immediate",
    })
}
