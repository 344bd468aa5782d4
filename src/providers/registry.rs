//! Looks up the types, routes and rules that the namespaces list.

use super::{NAMESPACES, echo};
use crate::arm::ResourceId;
use crate::resource::{Check, ResourceType, Route, Rule};
use foldhash::HashMap;
use std::collections::HashSet;
use std::sync::LazyLock;

static TYPES: LazyLock<HashMap<String, &ResourceType>> =
    LazyLock::new(|| types().map(|kind| (kind.name.to_lowercase(), kind)).collect());

static ROUTES: LazyLock<HashMap<String, Vec<&Route>>> = LazyLock::new(|| {
    let mut routes: HashMap<String, Vec<&Route>> = HashMap::default();
    for route in NAMESPACES.iter().flat_map(|namespace| namespace.routes.iter().copied().flatten()) {
        routes.entry(route.path.to_lowercase()).or_default().push(route);
    }
    routes
});

fn types() -> impl Iterator<Item = &'static ResourceType> {
    NAMESPACES.iter().flat_map(|namespace| namespace.types.iter().copied())
}

fn shared_rules() -> impl Iterator<Item = &'static Rule> {
    NAMESPACES.iter().flat_map(|namespace| namespace.rules.iter().copied().flatten())
}

/// The type of an id; the echo type where armlet has no model of it.
pub fn type_of(id: &ResourceId) -> &'static ResourceType {
    TYPES.get(id.type_key()).copied().unwrap_or_else(|| echo::type_of(id))
}

/// `shape` comes from [`crate::arm::Target::shape`].
pub fn find_route(method: &str, shape: &str) -> Option<&'static Route> {
    let find = |shape: &str| ROUTES.get(shape)?.iter().find(|route| route.method == method).copied();
    find(shape).or_else(|| {
        let (_, rest) = shape.split_once('/').filter(|(namespace, _)| namespace.contains('.'))?;
        find(&format!("{{}}/{rest}"))
    })
}

pub fn is_complete(namespace: &str) -> bool {
    NAMESPACES.iter().any(|known| known.complete && known.name.eq_ignore_ascii_case(namespace))
}

pub fn rules_for_every_call() -> &'static [&'static Rule] {
    static RULES: LazyLock<Vec<&Rule>> =
        LazyLock::new(|| shared_rules().filter(|rule| matches!(rule.check, Check::Call(_))).collect());
    &RULES
}

/// The rules that run before a type's own.
pub fn rules_for_every_type() -> &'static [&'static Rule] {
    static RULES: LazyLock<Vec<&Rule>> =
        LazyLock::new(|| shared_rules().filter(|rule| !matches!(rule.check, Check::Call(_) | Check::Raised)).collect());
    &RULES
}

/// Every rule once. One id may have a check on more than one type.
pub fn rules() -> &'static [&'static Rule] {
    static RULES: LazyLock<Vec<&Rule>> = LazyLock::new(|| {
        let mut seen = HashSet::new();
        shared_rules().chain(types().flat_map(ResourceType::all_rules)).filter(|rule| seen.insert(rule.id)).collect()
    });
    &RULES
}

/// The error suggests the nearest id.
pub fn find_rule(id: &str) -> Result<&'static Rule, String> {
    rules().iter().copied().find(|rule| rule.id == id).ok_or_else(|| {
        match crate::arm::closest(id, rules().iter().map(|rule| rule.id)) {
            Some(near) => format!("there is no rule '{id}'; did you mean '{near}'?"),
            None => format!("there is no rule '{id}'; `armlet rules` lists them"),
        }
    })
}
