//! The pod identity add-on. Its preview flag is one of the gates.

use super::ERROR_CODES;
use super::identity::{self, ID_MALFORMED, LOOKUP_FAILS};
use crate::json::Value;
use crate::resource::{Change, Rule, Verdict, refuse_field};

const DOCS: &str =
    "https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/use-azure-ad-pod-identity.md";

pub const CLUSTER: &[Rule] = &[
    Rule::new("pod-identity-needs-managed-identity", "Pod identity is turned on in a service principal cluster.")
        .inferred(400, "BadRequest")
        .observed(&["https://github.com/MicrosoftDocs/azure-docs/issues/72221"])
        .on_write(needs_managed_identity),
    Rule::new("pod-identity-identities-at-create", "The request that creates a cluster lists pod identities.")
        .seen(400, "PodIdentityAddonUserAssignedIdentitiesNotAllowedInCreation")
        .observed(&[
            "https://github.com/Azure/aad-pod-identity/issues/1123",
            "https://github.com/Azure/AKS/issues/2199",
        ])
        .on_write(identities_at_create),
    Rule::new("pod-identity-kubenet", "Pod identity is on with kubenet, without allowNetworkPluginKubenet.")
        .catalog(400, "PodIdentityAddonWithKubeNetNeedsConsent")
        .observed(&["https://github.com/Azure/AKS/issues/2011", ERROR_CODES])
        .on_write(kubenet),
    Rule::new("pod-identity-limits", "A cluster has over 200 pod identities (50 until 2021-03-08) or 200 exceptions.")
        .inferred(400, "BadRequest")
        .documented(&[DOCS])
        .on_write(limits),
    ID_MALFORMED.on_write(|change| identity::malformed(added(change))),
    LOOKUP_FAILS.on_write(|change| identity::missing(change, added(change))),
    Rule::new(
        "pod-identity-role-first",
        "A pod identity is added before the cluster's identity has Managed Identity Operator, or a wider role, on it.",
    )
    .catalog(400, "PodIdentityAddonIdentitiesAssignmentError")
    .observed(&["https://github.com/Azure/aad-pod-identity/issues/1145", DOCS, ERROR_CODES])
    .on_write(role_first),
];

const ENABLED: &str = "properties.podIdentityProfile.enabled";
const ALLOW_KUBENET: &str = "properties.podIdentityProfile.allowNetworkPluginKubenet";
const IDENTITIES: &str = "properties.podIdentityProfile.userAssignedIdentities";
const EXCEPTIONS: &str = "properties.podIdentityProfile.userAssignedIdentityExceptions";

fn resource_ids(cluster: &Value) -> impl Iterator<Item = &str> {
    cluster.list(IDENTITIES).iter().map(|entry| entry["identity"].text("resourceId").unwrap_or_default())
}

/// The identities that no pod of the cluster had before, each with its field.
fn added<'a>(change: &'a Change) -> impl Iterator<Item = (&'static str, &'a str)> {
    let is_new = |id: &&str| resource_ids(change.before()).all(|old| !old.eq_ignore_ascii_case(id));
    resource_ids(change.sent).filter(is_new).map(|id| (IDENTITIES, id))
}

fn needs_managed_identity(change: &Change) -> Verdict {
    if change.new.flag(ENABLED) && change.changes(ENABLED) && !identity::is_managed(change.new) {
        return refuse_field(ENABLED, "PodIdentity addon requires managed identity, and this cluster has none.");
    }
    Ok(())
}

fn identities_at_create(change: &Change) -> Verdict {
    if change.is_create() && !change.sent.list(IDENTITIES).is_empty() {
        let message = "The add-on does not support assigning pod identities at creation. Add them in a later update.";
        return refuse_field(IDENTITIES, message);
    }
    Ok(())
}

fn kubenet(change: &Change) -> Verdict {
    let unconsented = change.new.flag(ENABLED)
        && change.new.is("properties.networkProfile.networkPlugin", "kubenet")
        && !change.new.flag(ALLOW_KUBENET);
    if unconsented && (change.changes(ENABLED) || change.changes(ALLOW_KUBENET)) {
        let message =
            "Network plugin kubenet is not supported with pod identity unless allowNetworkPluginKubenet is true.";
        return refuse_field(ALLOW_KUBENET, message);
    }
    Ok(())
}

fn limits(change: &Change) -> Verdict {
    let identities = if change.world.date() < jiff::civil::date(2021, 3, 8) { 50 } else { 200 };
    for (path, what, limit) in [(IDENTITIES, "pod identities", identities), (EXCEPTIONS, "exceptions", 200)] {
        let count = change.sent.list(path).len();
        if count > limit {
            return refuse_field(path, format!("A cluster can have {limit} {what} at most, and this one has {count}."));
        }
    }
    Ok(())
}

fn role_first(change: &Change) -> Verdict {
    match added(change).find_map(|(_, id)| Some((id, identity::lacks_operator_role(change, id)?))) {
        Some((id, principal)) => refuse_field(
            IDENTITIES,
            format!(
                "The cluster's identity, principal {principal}, has no assignment permission over identity '{id}'. \
                 Grant it Managed Identity Operator there first."
            ),
        ),
        None => Ok(()),
    }
}
