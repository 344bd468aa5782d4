//! The Windows profile, with gMSA.

use super::{fill_within, keep_fields};
use crate::json::Value;
use crate::resource::Write;

pub fn prepare(write: &Write, cluster: &mut Value) {
    keep_fields(write, cluster, "properties.windowsProfile", &[]);
    // Azure makes up an administrator for a plugin that can carry Windows nodes, but only where the request names it.
    let plugin = write.sent.text("properties.networkProfile.networkPlugin");
    if write.is_create() && matches!(plugin, Some("azure" | "none")) && !cluster.has("properties.windowsProfile") {
        cluster.set("properties.windowsProfile.adminUsername", "azureuser");
    }
    fill_within(cluster, "properties.windowsProfile.enableCSIProxy", true);
    fill_within(cluster, "properties.windowsProfile.gmsaProfile.dnsServer", "");
    fill_within(cluster, "properties.windowsProfile.gmsaProfile.rootDomainName", "");
}
