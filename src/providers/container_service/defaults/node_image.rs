//! The operating system and the name of its node image.

use super::pool::{Hardware, virtual_machines};
use crate::json::{Value, same_value};
use crate::resource::Write;
use crate::world::World;

const IMAGE: &str = "properties.nodeImageVersion";

/// What picks the image. While none of them changes, a pool keeps the image that it has.
const INPUTS: &[&str] = &[
    "properties.currentOrchestratorVersion",
    "properties.osSKU",
    "properties.enableFIPS",
    "properties.securityProfile.enableVTPM",
    "properties.securityProfile.enableSecureBoot",
];

pub(super) fn prepare(write: &Write, pool: &mut Value) {
    let windows_sku = pool.text("properties.osSKU").is_some_and(|sku| sku.starts_with("Windows"));
    pool.fill("properties.osType", if windows_sku { "Windows" } else { "Linux" });
    let sku = match pool.is("properties.osType", "Windows") {
        true if minor(pool) >= 25 => "Windows2022",
        true => "Windows2019",
        false => "Ubuntu",
    };
    pool.fill("properties.osSKU", sku);
    let changed = |path: &&str| !same_value(write.before().at(path), pool.at(path));
    let outdated = !pool.has(IMAGE) || (INPUTS.iter().any(changed) && !changed(&"properties.creationData"));
    if outdated && !pool.is("properties.type", "AvailabilitySet") {
        pool.set(IMAGE, latest(write.world, pool));
    }
}

/// The newest image for a pool. Its name is Azure's; its version is made from the world's date.
pub fn latest(world: &World, pool: &Value) -> String {
    let released = world.date().first_of_month();
    let sku = pool.text("properties.osSKU").unwrap_or_default();
    let hardware = Hardware::of(virtual_machines::size(pool));
    if pool.is("properties.osType", "Windows") {
        let line = match sku {
            "Windows2019" => "2019-containerd-17763",
            "Windows2025" if hardware.second_generation => "2025-gen2-26100",
            "Windows2025" => "2025-26100",
            "WindowsAnnual" => "23H2-gen2-25398",
            _ => "2022-containerd-20348",
        };
        return format!("AKSWindows-{line}.1.{}", released.strftime("%y%m%d"));
    }
    format!("{}-{}.0", linux_image(pool, sku, &hardware), released.strftime("%Y%m.%d"))
}

fn linux_image(pool: &Value, sku: &str, hardware: &Hardware) -> String {
    let when = |holds: bool, word: &'static str| if holds { word } else { "" };
    let (minor, fips) = (minor(pool), pool.flag("properties.enableFIPS"));
    let trusted =
        pool.flag("properties.securityProfile.enableVTPM") || pool.flag("properties.securityProfile.enableSecureBoot");
    let kata = when(pool.text("properties.workloadRuntime").is_some_and(|runtime| runtime.starts_with("Kata")), "kata");
    let traits = [
        when(hardware.second_generation, "gen2"),
        when(hardware.arm, "arm64"),
        when(fips, "fips"),
        when(trusted, "TL"),
    ]
    .concat();
    match sku {
        "Flatcar" => format!("AKSFlatcar-flatcar{traits}"),
        "AzureLinux3OSGuard" | "AzureLinuxOSGuard" => format!("AKSAzureLinux-OSGuardV3{traits}"),
        "CBLMariner" | "Mariner" if minor < 32 => format!("AKSCBLMariner-V2{kata}{traits}"),
        "AzureLinux" if minor < 32 => format!("AKSAzureLinux-V2{kata}{traits}"),
        _ if sku.contains("Linux") || sku.contains("Mariner") => format!("AKSAzureLinux-V3{kata}{traits}"),
        _ => format!("AKSUbuntu-{}{traits}containerd", ubuntu_release(sku, minor, fips)),
    }
}

fn ubuntu_release(sku: &str, minor: u32, fips: bool) -> &'static str {
    match (sku, minor) {
        ("Ubuntu2204", _) => "2204",
        ("Ubuntu2404", _) => "2404",
        (_, ..25) => "1804",
        (_, ..35) if fips => "2004",
        (_, 35..) if !fips => "2404",
        _ => "2204",
    }
}

fn minor(pool: &Value) -> u32 {
    let version = pool.text("properties.currentOrchestratorVersion").unwrap_or_default();
    version.split('.').nth(1).and_then(|minor| minor.parse().ok()).unwrap_or(0)
}
