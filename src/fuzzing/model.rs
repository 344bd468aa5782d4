//! Random writes, deletes, clock moves and faults on a few resources that depend on each other.

use super::invariants::Invariants;
use super::rig::{self, Rig};
use crate::json::{Value, json};

const PACES: [&str; 6] = ["instant", "instant", "polls:2", "after:1m", "realistic", "manual"];

/// Each three bytes are a step: what to do, to which resource, and in which variant.
pub fn model(input: &[u8]) {
    let (rig, mut invariants) = (Rig::default(), Invariants::default());
    for (path, body) in resources(0) {
        rig.send("PUT", &rig::url(path), &body.to_string());
    }
    for &[action, subject, variant] in input.as_chunks().0.iter().take(60) {
        let (path, body) = pick(&resources(variant), subject);
        invariants.around(&rig, || step(&rig, action, path, &body, variant));
    }
    invariants.at_the_end(&rig);
}

fn pick<T: Clone>(choices: &[T], byte: u8) -> T {
    choices[usize::from(byte) % choices.len()].clone()
}

fn step(rig: &Rig, action: u8, path: &str, body: &Value, variant: u8) -> u16 {
    let send = |method: &str, path: &str, body: &Value| rig.send(method, &rig::url(path), &body.to_string()).0;
    let control = |method: &str, path: &str, body: Value| {
        rig.control(method, path, &body.to_string());
        200
    };
    match action % 16 {
        0..=5 => send("PUT", path, body),
        6 => send("PUT", path, &rig.send("GET", &rig::url(path), "").1),
        7 => send("PATCH", path, &json!({"tags": {"variant": variant.to_string()}})),
        8 | 9 => send("DELETE", path, &Value::Null),
        10 => {
            let actions = ["stop", "start", "abort", "rotateClusterCertificates", "upgradeNodeImageVersion"];
            send("POST", &format!("{path}/{}", pick(&actions, variant)), &Value::Null)
        }
        11 => send("GET", path, &Value::Null),
        12 => control("POST", "clock", json!({"advance": pick(&["10s", "2m", "1h"], variant)})),
        13 => control("PATCH", "settings", json!({"pace": pick(&PACES, variant)})),
        14 => control("POST", pick(&["operations/complete", "operations/fail"], variant), json!({})),
        _ => {
            let faults = [
                json!({"kind": "error", "status": 500}),
                json!({"kind": "throttle"}),
                json!({"kind": "drop", "takesEffect": true}),
                json!({"kind": "fail"}),
                json!({"kind": "lag", "reads": 2}),
            ];
            control("POST", "faults", pick(&faults, variant))
        }
    }
}

/// Parents come before children. Some variants are ones that Azure refuses.
fn resources(variant: u8) -> Vec<(&'static str, Value)> {
    let bit = |position: u8| variant >> position & 1 == 1;
    let located = json!({"location": if variant == 255 { "eastus" } else { "westus2" }});
    let pool = |mode: &str| json!({"mode": mode, "count": 1 + variant % 3, "vmSize": "Standard_D4s_v3"});
    let cluster = |subnet: Option<String>| {
        let mut system = pool("System");
        system.merge(&json!({"name": "system", "vnetSubnetID": subnet}));
        let identity = match bit(2) {
            true => json!({"type": "UserAssigned", "userAssignedIdentities": {rig::expand("$identities/id"): {}}}),
            false => json!({"type": "SystemAssigned"}),
        };
        let properties = json!({
            "dnsPrefix": "aks",
            "kubernetesVersion": if bit(3) && bit(4) { "1.34" } else { "1.33" },
            "agentPoolProfiles": [system],
            "addonProfiles": {"azureKeyvaultSecretsProvider": {"enabled": bit(5)}},
            "oidcIssuerProfile": {"enabled": bit(6)},
        });
        json!({"location": "westus2", "identity": identity, "properties": properties})
    };
    let credential = json!({"issuer": "https://issuer.example", "subject": variant.to_string(), "audiences": ["api"]});
    let network =
        json!({"location": "westus2", "properties": {"addressSpace": {"addressPrefixes": ["10.128.0.0/12"]}}});
    let window = json!({"timeInWeek": [{"day": "Monday", "hourSlots": [variant % 30]}]});
    vec![
        ("$group", located.clone()),
        ("$identities/id", located.clone()),
        ("$identities/id/federatedIdentityCredentials/fic", json!({"properties": credential})),
        ("$network", network),
        ("$network/subnets/nodes", json!({"properties": {"addressPrefix": "10.128.0.0/16"}})),
        ("$clusters/a", cluster(None)),
        ("$clusters/b", cluster(Some(rig::expand("$network/subnets/nodes")))),
        ("$clusters/a/agentPools/user", json!({"properties": pool(if bit(7) { "System" } else { "User" })})),
        ("$clusters/a/agentPools/system", json!({"properties": pool("System")})),
        ("$clusters/a/maintenanceConfigurations/default", json!({"properties": window})),
        ("$clusters/a/providers/Example.Things/notes/echoed", json!({"properties": {"variant": variant}})),
        ("$subscription/resourceGroups/MC_rg_a_westus2", located),
        ("$clusters/A", cluster(None)),
    ]
}
