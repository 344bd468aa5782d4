//! Pool modes, counts, taints and settings.

mod counts;
mod local_dns;
mod modes;
mod taints;

pub use counts::{most_nodes, nodes, surge};

use crate::json::Value;
use crate::resource::{Rule, Verdict, refuse_field};

pub const CLUSTER: &[Rule] = &[counts::POOL_LIMIT, modes::CASING_IN_CLUSTER, modes::NO_SYSTEM_POOL, taints::ALL_POOLS];

pub const POOL: &[Rule] = &[
    counts::POOL_LIMIT,
    modes::CASING,
    modes::SECOND_MANAGED_SYSTEM,
    modes::SYSTEM_IS_SPOT,
    modes::SYSTEM_IS_WINDOWS,
    modes::LAST_SYSTEM_POOL.on_write(modes::last_is_demoted),
    modes::LAST_SYSTEM_POOL.on_delete(modes::last_is_deleted),
    modes::SPOT_PRICE,
    counts::OUT_OF_RANGE,
    counts::SYSTEM_MIN_COUNT,
    counts::SYSTEM_COUNT,
    counts::TOO_MANY_PODS,
    counts::TOO_FEW_PODS,
    taints::HARD_ON_SYSTEM,
    taints::SPOT_CHANGE,
    local_dns::MODE,
    local_dns::ZONES,
];

const MODE: &str = "properties.mode";

pub fn is_system(pool: &Value) -> bool {
    pool.is(MODE, "System")
}

/// AKS's refusal of one value. `target` is its name for the field at `path`.
pub fn invalid(path: &str, target: &str, detail: &str) -> Verdict {
    refuse_field(path, format!("The value of parameter {target} is invalid. {detail}"))
        .map_err(|refusal| refusal.targeted(target))
}
