//! Microsoft.Features: preview flags, and the registration of resource providers that brings them into effect.

mod catalog;
mod flags;
pub mod gates;
mod providers;
mod registrations;

pub use catalog::check_flag;
pub use flags::{NEEDS_PROVIDER, Standing, any_registered, in_effect, standing};
pub use providers::provider_registered;

use crate::arm::{ArmError, ResourceId};
use crate::resource::{Call, Finish, Namespace};

pub static NAMESPACE: Namespace = Namespace {
    name: "Microsoft.Features",
    types: &[&flags::FEATURE, &providers::PROVIDER],
    routes: &[registrations::ROUTES, providers::ROUTES],
    rules: &[registrations::RULES, providers::RULES],
    complete: true,
};

fn subscription(call: &Call) -> Result<ResourceId, ArmError> {
    call.id().subscription_id().ok_or_else(|| ArmError::not_emulated("registrations outside a subscription"))
}

/// The state in which an operation leaves a flag or a provider.
fn settled_state(finish: &Finish) -> &'static str {
    match (finish.operation.kind.as_str(), finish.succeeded()) {
        ("Register", true) | ("Unregister", false) => "Registered",
        ("Register", false) => "NotRegistered",
        _ => "Unregistered",
    }
}
