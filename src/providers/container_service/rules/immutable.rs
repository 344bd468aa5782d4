//! Fields that cannot change once a cluster or pool exists. Leaving one out of an update is no change.

use super::{
    CREATE_NODE_POOLS_PAGE, ERROR_CODES, FAQ_PAGE, SERVICECIDROVERLAPEXISTINGSUBNETSCIDR_PAGE, SPOT_NODE_POOL_PAGE,
};
use crate::arm::squash;
use crate::json::{Value, same_value};
use crate::providers::features;
use crate::resource::{Change, Rule, Verdict, refuse_field};

const KUBERNETES_CLUSTER_RESOURCE: &str = "https://github.com/hashicorp/terraform-provider-azurerm/blob/69697b7fe6a923fc89e88f386bc95c3ed1ee2ec6/internal/services/containers/kubernetes_cluster_resource.go";

const NOT_ALLOWED: &str = "PropertyChangeNotAllowed";

pub const CLUSTER: &[Rule] = &[
    Rule::new("immutable-sp-client-id", "A PUT gives a service principal cluster another client id.")
        .seen(400, NOT_ALLOWED)
        .observed(&[
            "https://github.com/Azure/azure-cli/issues/24764",
            "https://github.com/Azure/azure-cli/issues/14491",
        ])
        .on_write(service_principal),
    Rule::new("immutable-ssh-key", "An update has another SSH public key.")
        .inferred(400, NOT_ALLOWED)
        .observed(&["https://github.com/Azure/AKS/issues/57", "https://github.com/Azure/AKS/issues/61"])
        .until(2023, 6, 21)
        .on_write(ssh_key),
    Rule::new("immutable-linux-admin", "An update has another Linux administrator name.")
        .seen(400, NOT_ALLOWED)
        .observed(&["https://github.com/Azure/azure-quickstart-templates/issues/3977", KUBERNETES_CLUSTER_RESOURCE])
        .on_write(|change| fixed(change, "properties.linuxProfile.adminUsername", "linuxProfile.adminUsername")),
    Rule::new("immutable-node-resource-group", "An update has another node resource group.")
        .inferred(400, NOT_ALLOWED)
        .documented(&[FAQ_PAGE])
        .on_write(|change| fixed(change, "properties.nodeResourceGroup", "nodeResourceGroup")),
    Rule::new("immutable-service-cidr", "An update has another service range.")
        .inferred(400, NOT_ALLOWED)
        .documented(&[SERVICECIDROVERLAPEXISTINGSUBNETSCIDR_PAGE])
        .on_write(service_cidr),
    Rule::new("add-pool-through-cluster-put", "A PUT of an existing cluster lists a pool that it does not have.")
        .seen(400, "BadRequest")
        .observed(&["https://github.com/microsoft/tyger/issues/121"])
        .on_write(new_pool),
];

pub const POOL: &[Rule] = &[
    Rule::new("immutable-vm-size", "An update gives a pool another VM size.")
        .seen(400, NOT_ALLOWED)
        .observed(&[
            "https://github.com/Azure/bicep-registry-modules/issues/7130",
            "https://github.com/Azure/azure-cli-extensions/pull/9732",
        ])
        .on_write(vm_size),
    Rule::new("immutable-os-sku", "An update gives a pool another OS SKU.")
        .seen(400, NOT_ALLOWED)
        .observed(&["https://github.com/Azure/azure-cli/issues/29520"])
        .until(2024, 7, 16)
        .on_write(os_sku),
    Rule::new("immutable-managed-system-mode", "An update gives a ManagedSystem pool another mode.")
        .seen(400, NOT_ALLOWED)
        .observed(&[])
        .on_write(managed_system_mode),
    Rule::new("immutable-max-pods", "An update gives a pool another maxPods.")
        .inferred(400, NOT_ALLOWED)
        .documented(&[CREATE_NODE_POOLS_PAGE])
        .on_write(|change| fixed(change, "properties.maxPods", "agentPoolProfile.maxPods")),
    Rule::new("immutable-spot-settings", "An update changes a pool's priority, or a Spot pool's maximum price.")
        .inferred(400, NOT_ALLOWED)
        .documented(&[SPOT_NODE_POOL_PAGE])
        .on_write(spot_settings),
    Rule::new("immutable-os-disk-type", "An update gives a pool another OS disk type.")
        .catalog(400, "CannotChangeOSDiskType")
        .documented(&[ERROR_CODES])
        .on_write(|change| fixed(change, "properties.osDiskType", "agentPoolProfile.osDiskType")),
    Rule::new("immutable-node-config", "An update changes a pool's kubelet or Linux OS configuration.")
        .catalog(400, "CustomKubeletConfigOrCustomLinuxOSConfigCanNotBeChanged")
        .documented(&[ERROR_CODES])
        .on_write(node_config),
];

/// `target` is AKS's name for the field at `path`.
pub fn not_allowed(path: &str, target: &str) -> Verdict {
    refuse_field(path, format!("Changing property '{target}' is not allowed."))
        .map_err(|refusal| refusal.targeted(target))
}

/// A field that has no value yet may be given one. Clients send 0 for a number that they leave to Azure.
fn fixed(change: &Change, path: &str, target: &str) -> Verdict {
    let (was, now) = (change.before().at(path), change.sent.at(path));
    if was.is_null() || now.is_null() || now == 0 || same_value(was, now) { Ok(()) } else { not_allowed(path, target) }
}

/// A move to or from a managed identity is a matter for the identity rules.
fn service_principal(change: &Change) -> Verdict {
    const CLIENT_ID: &str = "properties.servicePrincipalProfile.clientId";
    if [change.before(), change.new].iter().any(|cluster| cluster.is(CLIENT_ID, "msi")) {
        return Ok(());
    }
    fixed(change, CLIENT_ID, "servicePrincipalProfile.clientId")
}

/// Preview api-versions allowed it first.
fn ssh_key(change: &Change) -> Verdict {
    const KEYS: &str = "properties.linuxProfile.ssh.publicKeys";
    let first = |cluster: &Value| Some(cluster.list(KEYS).first()?.text("keyData")?.trim().to_owned());
    match (first(change.before()), first(change.sent)) {
        (Some(was), Some(now)) if was != now && change.call.version.stable => {
            not_allowed(KEYS, "linuxProfile.ssh.publicKeys.keyData")
        }
        _ => Ok(()),
    }
}

/// A move to dual stack adds a second range.
fn service_cidr(change: &Change) -> Verdict {
    const RANGES: &str = "properties.networkProfile.serviceCidrs";
    fixed(change, "properties.networkProfile.serviceCidr", "networkProfile.serviceCidr")?;
    let sent = change.sent.list(RANGES);
    let is_dropped = |was: &Value| !sent.is_empty() && !sent.iter().any(|now| same_value(was, now));
    match change.before().list(RANGES).first() {
        Some(primary) if is_dropped(primary) => not_allowed(RANGES, "networkProfile.serviceCidrs"),
        _ => Ok(()),
    }
}

fn new_pool(change: &Change) -> Verdict {
    match change.children.iter().find(|pool| pool.old.is_none() && !change.is_create()) {
        Some(pool) => refuse_field(
            "properties.agentPoolProfiles",
            format!("A new agent pool was introduced. Add '{}' with a PUT of its own: {}.", pool.id.name(), pool.id),
        ),
        None => Ok(()),
    }
}

fn vm_size(change: &Change) -> Verdict {
    const SIZE: &str = "properties.vmSize";
    let (Some(was), Some(now)) = (change.before().text(SIZE), change.sent.text(SIZE)) else { return Ok(()) };
    let can_resize = || {
        change.call.version.since(2026, 1, 2)
            && features::in_effect(change.world, change.id, "Microsoft.ContainerService/AgentPoolVMSSResize")
    };
    if squash(was) == squash(now) || can_resize() { Ok(()) } else { not_allowed(SIZE, "agentPoolProfile.vmSize") }
}

/// Migration was in preview before it was open to all.
fn os_sku(change: &Change) -> Verdict {
    if change.call.version.stable { fixed(change, "properties.osSKU", "agentPoolProfile.OSSKU") } else { Ok(()) }
}

fn managed_system_mode(change: &Change) -> Verdict {
    if change.before().is("properties.mode", "ManagedSystem") {
        return fixed(change, "properties.mode", "agentPoolProfile.mode");
    }
    Ok(())
}

/// Azure shows neither field of a regular pool, and az sends `Regular` and -1 for them.
fn spot_settings(change: &Change) -> Verdict {
    const PRIORITY: &str = "properties.scaleSetPriority";
    const PRICE: &str = "properties.spotMaxPrice";
    let Some(old) = change.old else { return Ok(()) };
    let was_spot = old.is(PRIORITY, "Spot");
    if change.sent.has(PRIORITY) && change.sent.is(PRIORITY, "Spot") != was_spot {
        return not_allowed(PRIORITY, "agentPoolProfile.scaleSetPriority");
    }
    match change.sent.at(PRICE).as_f64() {
        Some(price) if was_spot && price != old.at(PRICE).as_f64().unwrap_or(-1.0) => {
            not_allowed(PRICE, "agentPoolProfile.spotMaxPrice")
        }
        _ => Ok(()),
    }
}

fn node_config(change: &Change) -> Verdict {
    let Some(old) = change.old else { return Ok(()) };
    let fields = [
        ("properties.kubeletConfig", "agentPoolProfile.kubeletConfig"),
        ("properties.linuxOSConfig", "agentPoolProfile.linuxOSConfig"),
    ];
    let changed = fields.into_iter().find(|(path, _)| !is_part_of(change.sent.at(path), old.at(path)));
    changed.map_or(Ok(()), |(path, target)| not_allowed(path, target))
}

/// Clients leave out the settings that their api-version lacks.
fn is_part_of(part: &Value, whole: &Value) -> bool {
    match part {
        Value::Null => true,
        Value::Object(fields) => fields.iter().all(|(name, field)| is_part_of(field, &whole[name])),
        _ => same_value(part, whole),
    }
}
