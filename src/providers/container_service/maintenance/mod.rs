//! A cluster's maintenance configurations, and the windows that several clusters can share.

mod rules;

use super::CLUSTER_CHILD;
use super::rules::{gates, request};
use crate::arm::ErrorShape;
use crate::json::Value;
use crate::resource::{Patch, Polling, ResourceType, Write};
use crate::world::World;
use jiff::civil::Date;
use jiff::tz::Offset;

pub static CONFIGURATION: ResourceType = ResourceType {
    name: "Microsoft.ContainerService/managedClusters/maintenanceConfigurations",
    has_state: false,
    created: 200,
    rules: &[request::CHILD, gates::CHILD, rules::CONFIGURATION],
    prepare: |write, configuration| {
        configuration.unset("type");
        fill_window(write, configuration.at_mut("properties.maintenanceWindow"));
    },
    ..CLUSTER_CHILD
};

pub static WINDOW: ResourceType = ResourceType {
    name: "Microsoft.ContainerService/maintenanceWindows",
    errors: ErrorShape::Flat,
    put_polling: Polling::AsyncOperation,
    delete_polling: Polling::Location,
    patch: Patch::Tags,
    rules: &[request::CHILD, rules::WINDOW],
    prepare: |write, window| fill_window(write, window.at_mut("properties")),
    ..ResourceType::TRACKED
};

/// An update without `startDate` moves it to today too.
fn fill_window(write: &Write, window: Option<&mut Value>) {
    if let Some(window) = window {
        window.fill("utcOffset", "+00:00");
        window.fill("startDate", today(write.world, Offset::UTC).to_string());
    }
}

fn today(world: &World, offset: Offset) -> Date {
    offset.to_datetime(world.now()).date()
}
