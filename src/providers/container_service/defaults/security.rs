//! Entra integration and the security profile.

use super::{drop_empty, fill_within};
use crate::json::Value;
use crate::resource::Write;

pub fn prepare(write: &Write, cluster: &mut Value) {
    drop_empty(cluster, &["properties.aadProfile", "properties.securityProfile.customCATrustCertificates"]);
    if cluster.has("properties.aadProfile") {
        cluster.keep("properties.aadProfile.tenantID", write.old);
        cluster.fill("properties.aadProfile.tenantID", write.world.tenant.to_string());
    }
    if cluster.flag("properties.securityProfile.imageCleaner.enabled") {
        cluster.fill("properties.securityProfile.imageCleaner.intervalHours", 168);
    }
    fill_within(cluster, "properties.securityProfile.azureKeyVaultKms.keyVaultNetworkAccess", "Public");
}
