//! Services beside ARM: Microsoft Graph, and the hosts of key vaults.

mod graph;
mod vault;

use super::Cloud;
use super::journal::Redacted;
use super::pipeline::Served;
use crate::arm::{ArmError, Request, Response};
use jiff::Timestamp;

/// Whether the proxy should hand requests for this host to [`handle`].
pub fn answers_for(host: &str) -> bool {
    vault::is_host(host)
}

/// `None` if the request is for ARM or for sign-in.
pub fn handle(cloud: &Cloud, request: &Request, path: &[&str], now: Timestamp) -> Option<Result<Response, ArmError>> {
    let host = request.host().trim_end_matches('.');
    let is_vault = vault::is_host(host);
    if !is_vault && !graph::is_addressed(request, path) {
        return None;
    }
    if is_vault && request.header("authorization").is_none() {
        return Some(Ok(vault::challenge()));
    }
    Some(cloud.authenticate(request, now).map(|caller| {
        cloud.with_tenant(caller.tenant, now, |tenant| {
            let answer = match is_vault {
                true => vault::serve(&tenant.world, request, host, path).map(Served::from),
                false => graph::serve(&mut tenant.world, request, &caller, path),
            };
            let served = answer.unwrap_or_else(Served::from);
            // What is sent to a vault is a secret, whatever its key.
            let body = if is_vault { bytes::Bytes::new() } else { request.body.clone() };
            let response = served.response.clone();
            tenant.journal.record(tenant.world.now(), Redacted::of(&Request { body, ..request.clone() }), served, None);
            response
        })
    }))
}
