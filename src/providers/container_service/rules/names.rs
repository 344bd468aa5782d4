//! The names of clusters, pools and node resource groups.

use super::pools::invalid;
use super::{CLUSTER_PUT_PAGE, ERROR_CODES, FAQ_PAGE};
use crate::resource::{Change, Rule, Verdict, refuse_field};

const INVALIDPARAMETER_PAGE: &str = "https://github.com/MicrosoftDocs/SupportArticles-docs/blob/main/support/azure/azure-kubernetes/error-codes/invalidparameter-error.md";

const NODE_GROUP: &str = "properties.nodeResourceGroup";

pub const CLUSTER: &[Rule] = &[
    Rule::new(
        "cluster-name-invalid",
        "A cluster's name is not up to 63 letters, digits and inner hyphens or underscores.",
    )
    .inferred(400, "InvalidParameter")
    .documented(&[CLUSTER_PUT_PAGE])
    .on_write(cluster_name_invalid),
    Rule::new(
        "cluster-name-reserved",
        "A cluster's name has a word that Azure reserves, such as microsoft or windows.",
    )
    .seen(400, "InvalidParameter")
    .observed(&[INVALIDPARAMETER_PAGE])
    .on_write(cluster_name_reserved),
    Rule::new("node-resource-group-exists", "A new cluster's node resource group exists already.")
        .catalog(400, "NodeResourceGroupAlreadyExists")
        .documented(&[FAQ_PAGE, ERROR_CODES])
        .on_write(node_group_exists),
    Rule::new(
        "node-resource-group-too-long",
        "The node resource group's name, given or derived, has over 80 characters.",
    )
    .seen(400, "InvalidParameter")
    .observed(&[])
    .on_write(node_group_too_long),
];

pub const POOL: &[Rule] = &[Rule::new(
    "pool-name-invalid",
    "A pool's name is not a lower-case letter and up to 11 more or digits, or is reserved.",
)
.seen(400, "InvalidParameter")
.observed(&["https://github.com/crossplane/crossplane/issues/304", "https://github.com/Azure/AKS/issues/3300"])
.replaces(&["agentPoolProfiles.name"])
.on_write(pool_name_invalid)];

fn bad_cluster_name(reason: &str) -> Verdict {
    refuse_field("name", format!("The managed cluster name is invalid because {reason}."))
        .map_err(|refusal| refusal.targeted("name"))
}

fn cluster_name_invalid(change: &Change) -> Verdict {
    let name = change.id.name();
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_');
    if name.len() <= 63 && name.chars().all(is_allowed) && name.trim_matches(['-', '_']) == name {
        return Ok(());
    }
    bad_cluster_name("it must be up to 63 letters, digits, hyphens and underscores, with a letter or digit at each end")
}

fn cluster_name_reserved(change: &Change) -> Verdict {
    if !change.is_create() {
        return Ok(());
    }
    let name = change.id.name().to_ascii_lowercase();
    let anywhere = ["microsoft", "windows"].into_iter().find(|word| name.contains(word));
    let leading = ["login", "xbox"].into_iter().find(|word| name.starts_with(word));
    match anywhere.or(leading).or((name == "azure").then_some("azure")) {
        Some(word) => bad_cluster_name(&format!("it uses the reserved word '{word}'")),
        None => Ok(()),
    }
}

fn node_group_exists(change: &Change) -> Verdict {
    let Some(name) = change.new.text(NODE_GROUP).filter(|_| change.is_create()) else { return Ok(()) };
    let group = change.id.subscription_id().map(|subscription| subscription.child("resourceGroups", name));
    if group.is_some_and(|group| change.world.resources.get(&group).is_some()) {
        let message =
            format!("The node resource group '{name}' already exists. AKS creates it, so name one that does not.");
        return refuse_field(NODE_GROUP, message);
    }
    Ok(())
}

fn node_group_too_long(change: &Change) -> Verdict {
    match change.new.text(NODE_GROUP).filter(|name| name.chars().count() > 80 && change.is_create()) {
        Some(name) => refuse_field(
            NODE_GROUP,
            format!(
                "The length of the node resource group name is too long: '{name}' has over 80 characters. Set a \
                 shorter nodeResourceGroup."
            ),
        ),
        None => Ok(()),
    }
}

fn pool_name_invalid(change: &Change) -> Verdict {
    let name = change.id.name();
    let is_well_formed = name.len() <= 12
        && name.starts_with(|letter: char| letter.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    if !is_well_formed {
        let detail = format!("'{name}' must be up to 12 lower-case letters and digits, and start with a letter.");
        return invalid("name", "agentPoolProfile.name", &detail);
    }
    if name == "aksmanagedap" && change.is_create() && change.world.date() >= jiff::civil::date(2025, 4, 27) {
        return invalid("name", "agentPoolProfile.name", "AKS reserves 'aksmanagedap' for itself.");
    }
    Ok(())
}
