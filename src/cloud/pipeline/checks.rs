//! Runs the schema's checks and the rules.

use super::scope;
use crate::arm::{ArmError, ResourceId};
use crate::json::Value;
use crate::providers::front_door::BAD_BODY;
use crate::providers::{self, echo};
use crate::resource::{Call, Change, Check, ResourceType, Rule, Scope, Write};
use crate::spec::{Problem, Schema};
use crate::world::{Resource, World};
use http::Method;

/// Rules compare a list's items with each other, and defaults add to each, while the tenant waits.
const MAX_LIST_ITEMS: usize = 20_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Verb<'a> {
    Write,
    Delete,
    Action(&'a str),
}

fn rules_of(kind: &ResourceType) -> impl Iterator<Item = &'static Rule> + use<> {
    providers::rules_for_every_type().iter().copied().chain(kind.all_rules())
}

pub fn run_rules(change: &Change, verb: Verb) -> Result<(), ArmError> {
    for rule in rules_of(change.kind) {
        let check = match (rule.check, verb) {
            (Check::Write(check), Verb::Write) | (Check::Delete(check), Verb::Delete) => check,
            (Check::Action(name, check), Verb::Action(action)) if name.eq_ignore_ascii_case(action) => check,
            // ARM's convention: a POST named `list…` only reads.
            (Check::Mutation(_), Verb::Action(action)) if action.to_lowercase().starts_with("list") => continue,
            (Check::Mutation(check), _) => check,
            _ => continue,
        };
        rule.enforce(change.call, change.kind.errors, || check(change))?;
    }
    Ok(())
}

/// The rules for a delete or an action, which see the stored document as both old and new.
pub fn run_rules_on_stored(call: &Call, resource: &Resource, sent: &Value, verb: Verb) -> Result<Value, ArmError> {
    let (kind, id, document) = (providers::type_of(&resource.id), &resource.id, resource.document());
    let parent = parent_document(call.world, id, kind);
    let write = Write {
        call,
        world: call.world,
        kind,
        id,
        sent,
        old: Some(&document),
        parent: &parent,
        through: None,
        unknown_fields: &[],
    };
    run_rules(&Change { write, new: &document, children: &[], batch: &[] }, verb)?;
    Ok(document)
}

pub fn parent_document(world: &World, id: &ResourceId, kind: &ResourceType) -> Value {
    id.parent().filter(|_| kind.scope == Scope::Parent).and_then(|parent| world.document(&parent)).unwrap_or_default()
}

/// A route under a stored resource needs that resource, and an action on it passes its rules.
pub fn before_route(call: &Call) -> Result<(), ArmError> {
    let member = call.target.member();
    scope::check_enclosing(call.world, &member, providers::type_of(&member))?;
    if call.request.method == Method::GET {
        return Ok(());
    }
    let body = body(call)?;
    let action = call.target.tail.as_deref().filter(|_| call.request.method == Method::POST);
    let subject = call.id().ancestors().find(|id| !echo::is_echo(providers::type_of(id)) && id.namespace().is_some());
    if let (Some(action), Some(resource)) = (action, subject.and_then(|id| call.world.resources.get(&id))) {
        run_rules_on_stored(call, resource, &body, Verb::Action(action))?;
    }
    Ok(())
}

/// An object, or null where there is no body.
pub fn body(call: &Call) -> Result<Value, ArmError> {
    match call.body {
        Ok(body) if has_overlong_list(body) => {
            Err(bad_body(call, &format!("a list has more than {MAX_LIST_ITEMS} items, which is armlet's limit")))
        }
        Ok(body) if body.is_object() || body.is_null() => Ok(body.clone()),
        Ok(_) => Err(bad_body(call, "it is not a JSON object")),
        Err(error) => Err(bad_body(call, &error.to_string())),
    }
}

fn has_overlong_list(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.len() > MAX_LIST_ITEMS || items.iter().any(has_overlong_list),
        other => other.members().any(|(_, item)| has_overlong_list(item)),
    }
}

pub fn bad_body(call: &Call, reason: &str) -> ArmError {
    BAD_BODY.error(call.world, format!("The request content could not be deserialized: {reason}."))
}

pub fn check_schema(call: &Call, kind: &ResourceType, schema: &Schema, body: &Value) -> Result<(), ArmError> {
    let violations = schema.check(body);
    let left_to_a_rule = |path: &str| {
        let inline = kind.inline.into_iter().flat_map(|inline| inline.kind.all_rules());
        let ends = |end: &&str| path.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('.'));
        rules_of(kind).chain(inline).any(|rule| rule.replaces.iter().any(ends))
    };
    let wrong_type = violations.iter().find(|violation| violation.problem == Problem::WrongType);
    let Some(violation) = wrong_type.or_else(|| violations.iter().find(|violation| !left_to_a_rule(&violation.path)))
    else {
        return Ok(());
    };
    let (path, reason) = (&violation.path, &violation.reason);
    let invalid = |message: String| ArmError::new(400, "InvalidParameter", message).shaped(kind.errors);
    let mut error = match violation.problem {
        Problem::WrongType => bad_body(call, &format!("at {path}, {reason}")),
        Problem::Missing => invalid(format!("Required parameter {path} is missing.")),
        Problem::Constraint => invalid(format!("The value of parameter {path} is invalid: {reason}.")),
    };
    error.field = Some(path.clone());
    Err(error)
}
