//! Trusted access: the roles that other Azure services can hold in a cluster, and their bindings.

use super::children::ASYNC_CHILD;
use crate::arm::Response;
use crate::resource::{PROVISIONING_STATE, ResourceType, Route};

/// Azure answers every PUT with 201 and `Updating`.
pub static BINDING: ResourceType = ResourceType {
    name: "Microsoft.ContainerService/managedClusters/trustedAccessRoleBindings",
    updated: 201,
    prepare: |_, binding| binding.set(PROVISIONING_STATE, "Updating"),
    ..ASYNC_CHILD
};

const ROLES: &str = include_str!("../../../specs/trusted-access-roles.json");

pub const ROUTES: &[Route] = &[Route::get("Microsoft.ContainerService/locations/{}/trustedAccessRoles", |_| {
    Ok(Response::json_bytes(200, format!("{{\"value\":{ROLES}}}").into()).into())
})];
