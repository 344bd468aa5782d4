//! The Windows profile with gMSA, and Windows pools.

use super::{AKS_CHANGELOG, ERROR_CODES};
use crate::resource::{Change, Rule, Verdict, refuse_field};
use jiff::civil::{Date, date};

const GMSA_REPORT: &str = "https://github.com/hashicorp/terraform-provider-azurerm/pull/16437";
const SCALE_SET_RULES: &str = "https://github.com/Azure/vm-scale-sets/issues/83";

pub const CLUSTER: &[Rule] = &[
    Rule::new(
        "windows-profile-needs-azure-cni",
        "A windowsProfile is given to a cluster on kubenet, even without a Windows pool. Until 2023-06-29 the plugin \
         none is refused too.",
    )
    .seen(400, "AzureCNIOnlyForWindows")
    .observed(&["https://github.com/Azure/AKS/issues/2839", "https://github.com/Azure/AKS/issues/1101"])
    .on_write(needs_azure_cni),
    Rule::new("windows-username-immutable", "An update changes the Windows administrator's name.")
        .inferred(400, "PropertyChangeNotAllowed")
        .documented(&["https://github.com/Azure/AKS/issues/1578"])
        .on_write(username_change),
    Rule::new(
        "windows-username-invalid",
        "The Windows administrator's name is reserved, ends in a dot or is over 20 characters.",
    )
    .catalog(400, "WindowsProfileUsernameInvalid")
    .documented(&[SCALE_SET_RULES, ERROR_CODES])
    .since(2020, 11, 16)
    .on_write(username_invalid),
    Rule::new("windows-password-length", "The Windows password is not 14 to 123 characters long (8 until 2020-11-16).")
        .seen(400, "WindowsProfilePasswordInvalid")
        .observed(&["https://github.com/microsoft/bedrock/issues/1452", AKS_CHANGELOG])
        .on_write(password_length),
    Rule::new(
        "windows-password-complexity",
        "The Windows password has fewer than three of lower case, upper case, digits and symbols.",
    )
    .catalog(400, "WindowsProfilePasswordInvalid")
    .documented(&[SCALE_SET_RULES, ERROR_CODES])
    .on_write(password_complexity),
    Rule::new("windows-license-type-invalid", "The licenseType is neither None nor Windows_Server.")
        .catalog(400, "WindowsProfileLicenseTypeInvalid")
        .documented(&[ERROR_CODES])
        .on_write(license_type_invalid),
    Rule::new("gmsa-only-one-of-dns-and-domain", "gMSA is on with only one of dnsServer and rootDomainName.")
        .inferred(400, "InvalidParameter")
        .documented(&[GMSA_REPORT])
        .on_write(only_one_of_dns_and_domain),
    Rule::new("gmsa-disable", "gMSA is switched off, or dropped from the windowsProfile, on a cluster that has it on.")
        .inferred(400, "PropertyChangeNotAllowed")
        .documented(&[GMSA_REPORT, AKS_CHANGELOG])
        .until(2023, 9, 7)
        .kept_by_default()
        .on_write(gmsa_disable),
];

pub const POOL: &[Rule] = &[
    Rule::new("windows-pool-without-profile", "A Windows pool is added to a cluster that has no windowsProfile.")
        .seen(400, "WindowsProfileMissing")
        .observed(&["https://github.com/Azure/AKS/issues/2839", "https://github.com/Azure/AKS/issues/4489"])
        .on_write(pool_without_profile),
    Rule::new("windows-pool-name-too-long", "A Windows pool's name is over 6 characters.")
        .seen(400, "WindowsAgentPoolNameTooLong")
        .observed(&["https://github.com/jenkins-infra/azure/pull/284"])
        .on_write(pool_name_too_long),
];

const PROFILE: &str = "properties.windowsProfile";
const USERNAME: &str = "properties.windowsProfile.adminUsername";
const PASSWORD: &str = "properties.windowsProfile.adminPassword";
const GMSA: &str = "properties.windowsProfile.gmsaProfile";
const GMSA_ENABLED: &str = "properties.windowsProfile.gmsaProfile.enabled";

const LONGER_PASSWORDS: Date = date(2020, 11, 16);
/// The day on which Azure was recorded making up a Windows profile for a cluster with no network plugin.
const PROFILE_WITHOUT_PLUGIN: Date = date(2023, 6, 29);

const RESERVED_NAMES: &str = "1 123 a actuser adm admin admin1 admin2 administrator aspnet backup console david guest \
    john owner root server sql support support_388945a0 sys test test1 test2 test3 user user1 user2 user3 user4 user5";

fn needs_azure_cni(change: &Change) -> Verdict {
    const PLUGIN: &str = "properties.networkProfile.networkPlugin";
    if !change.sent.has(PROFILE) || change.before().has(PROFILE) {
        return Ok(());
    }
    match change.new.text(PLUGIN).unwrap_or("kubenet") {
        "azure" => Ok(()),
        "none" if change.world.date() >= PROFILE_WITHOUT_PLUGIN => Ok(()),
        plugin => {
            refuse_field(PLUGIN, format!("Windows can only be added to AKS clusters using Azure CNI, not '{plugin}'."))
        }
    }
}

fn username_change(change: &Change) -> Verdict {
    if change.before().has(USERNAME) && change.sent.has(USERNAME) && change.alters(USERNAME) {
        return refuse_field(USERNAME, "Changing property 'windowsProfile.adminUsername' is not allowed.");
    }
    Ok(())
}

fn username_invalid(change: &Change) -> Verdict {
    let Some(name) = change.sent.text(USERNAME).filter(|_| change.changes(USERNAME)) else { return Ok(()) };
    let fault = match name {
        _ if RESERVED_NAMES.split(' ').any(|reserved| reserved.eq_ignore_ascii_case(name)) => "is reserved",
        _ if name.ends_with('.') => "ends in a dot",
        _ if name.chars().count() > 20 => "is over 20 characters",
        _ => return Ok(()),
    };
    refuse_field(USERNAME, format!("The Windows adminUsername '{name}' {fault}."))
}

fn password_length(change: &Change) -> Verdict {
    let shortest = if change.world.date() < LONGER_PASSWORDS { 8 } else { 14 };
    match change.sent.text(PASSWORD) {
        Some(password) if !(shortest..=123).contains(&password.chars().count()) => {
            refuse_field(PASSWORD, format!("Length of password is invalid: it takes {shortest} to 123 characters."))
        }
        _ => Ok(()),
    }
}

/// The passwords that scale sets deny by name are all too short to get this far.
fn password_complexity(change: &Change) -> Verdict {
    let Some(password) = change.sent.text(PASSWORD) else { return Ok(()) };
    let classes: [fn(char) -> bool; 4] =
        [char::is_lowercase, char::is_uppercase, char::is_numeric, |letter| !letter.is_ascii_alphanumeric()];
    if classes.into_iter().filter(|class| password.contains(*class)).count() < 3 {
        return refuse_field(
            PASSWORD,
            "The Windows password needs three of: lower case, upper case, a digit, a symbol.",
        );
    }
    Ok(())
}

fn license_type_invalid(change: &Change) -> Verdict {
    const LICENSE: &str = "properties.windowsProfile.licenseType";
    match change.sent.text(LICENSE) {
        None | Some("None" | "Windows_Server") => Ok(()),
        Some(other) => refuse_field(LICENSE, format!("The licenseType '{other}' is neither None nor Windows_Server.")),
    }
}

/// Both empty is valid: the nodes then use the virtual network's DNS.
fn only_one_of_dns_and_domain(change: &Change) -> Verdict {
    let gmsa = change.new.at(GMSA);
    let only_one = gmsa.text("dnsServer").is_some() != gmsa.text("rootDomainName").is_some();
    if gmsa.flag("enabled") && only_one && change.changes(GMSA) {
        return refuse_field(GMSA, "Set both dnsServer and rootDomainName for gMSA, or neither.");
    }
    Ok(())
}

/// A client whose api-version has no gMSA drops nothing by leaving it out.
fn gmsa_disable(change: &Change) -> Verdict {
    let could_send = || change.kind.schema(change.call.version).is_some_and(|(schema, _)| schema.has_path(GMSA));
    if change.before().flag(GMSA_ENABLED) && change.sent.has(PROFILE) && !change.sent.flag(GMSA_ENABLED) && could_send()
    {
        return refuse_field(GMSA_ENABLED, "gMSA cannot be disabled once it is on.");
    }
    Ok(())
}

fn is_new_windows_pool(change: &Change) -> bool {
    change.is_create() && change.new.is("properties.osType", "Windows")
}

/// A Windows system pool has a refusal of its own, which no profile would lift.
fn pool_without_profile(change: &Change) -> Verdict {
    if is_new_windows_pool(change) && !change.parent.has(PROFILE) && !change.new.is("properties.mode", "System") {
        return refuse_field("properties.osType", "Windows profile definition is missing for the cluster.");
    }
    Ok(())
}

fn pool_name_too_long(change: &Change) -> Verdict {
    let name = change.id.name();
    if is_new_windows_pool(change) && name.chars().count() > 6 {
        return refuse_field(
            "name",
            format!("A Windows pool's name can not be longer than 6 characters, as '{name}' is."),
        );
    }
    Ok(())
}
