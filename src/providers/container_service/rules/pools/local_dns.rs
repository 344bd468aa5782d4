//! The DNS proxy that can run on each node.

use super::invalid;
use crate::resource::{Change, Rule, Verdict};

const MODE_PATH: &str = "properties.localDNSProfile.mode";

pub const MODE: Rule = Rule::new("local-dns-mode", "A local DNS profile's mode is missing or unknown.")
    .seen(400, "InvalidParameter")
    .recorded(&[
        "test_aks_nodepool_add_with_localdns_missing_mode",
        "test_aks_nodepool_update_with_localdns_invalid_mode",
    ])
    .on_write(mode);
pub const ZONES: Rule = Rule::new("local-dns-zones", "Local DNS overrides lack the root zone or cluster.local.")
    .seen(400, "InvalidParameter")
    .recorded(&[
        "test_aks_nodepool_add_with_localdns_required_mode_empty_overrides",
        "test_aks_nodepool_update_with_localdns_required_mode_invalid_kubedns",
    ])
    .on_write(zones);

fn mode(change: &Change) -> Verdict {
    if !change.sent.has("properties.localDNSProfile") {
        return Ok(());
    }
    match change.sent.text(MODE_PATH).or(change.before().text(MODE_PATH)).unwrap_or("Unspecified") {
        "Preferred" | "Required" | "Disabled" => Ok(()),
        other => {
            let detail = format!("The value {other} is not allowed. Use Preferred, Required or Disabled.");
            invalid(MODE_PATH, "localDNSProfile.mode", &detail)
        }
    }
}

/// Azure fills in a set of overrides that is left out, but does not complete one.
fn zones(change: &Change) -> Verdict {
    for path in ["properties.localDNSProfile.vnetDNSOverrides", "properties.localDNSProfile.kubeDNSOverrides"] {
        let Some(overrides) = change.sent.at(path).as_object().filter(|_| !change.new.is(MODE_PATH, "Disabled")) else {
            continue;
        };
        if let Some(zone) = [".", "cluster.local"].into_iter().find(|zone| !overrides.contains_key(zone)) {
            return invalid(path, path.trim_start_matches("properties."), &format!("The zone '{zone}' is required."));
        }
    }
    Ok(())
}
