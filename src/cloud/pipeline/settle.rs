//! Ends operations: when they are due, when told to, and when another takes their place.

use super::commit::{Changed, commit};
use super::{checks, delete};
use crate::arm::ResourceId;
use crate::json::Value;
use crate::providers::type_of;
use crate::resource::{Finish, PROVISIONING_STATE, Plan};
use crate::world::{Ending, Operation, World};
use uuid::Uuid;

/// Ends every operation that is due, and returns what each one changed.
pub fn settle(world: &mut World) -> Vec<(Uuid, Vec<Changed>)> {
    let mut settled = Vec::new();
    while let Some((id, fate)) = world.operations.next_due(world.clock.elapsed()).map(|due| (due.id, due.fate.clone()))
    {
        settled.push((id, end(world, id, fate)));
    }
    settled
}

/// Ends one operation now, if it is running.
pub fn end(world: &mut World, id: Uuid, ending: Ending) -> Vec<Changed> {
    let Some(operation) = world.operations.end(id, ending, world.clock.elapsed()) else { return Vec::new() };
    let plan = finish(world, &operation);
    commit(world, plan).0
}

/// A new operation takes the place of one on the same resource, and inherits what that left unfinished.
pub fn preempt(world: &World, plan: &mut Plan) {
    let Some(start) = &plan.start else { return };
    if let Some(running) =
        world.operations.running_on(&start.target).filter(|running| running.kind != "Delete" || start.kind != "Delete")
    {
        plan.ends.push((running.id, Ending::Canceled((type_of(&start.target).preempted)(world, start.kind))));
    }
}

fn finish(world: &World, operation: &Operation) -> Plan {
    let (id, mut plan) = (&operation.target, Plan::default());
    let Some(resource) = world.resources.get(id) else { return plan };
    if operation.kind == "Delete" && operation.fate == Ending::Succeeded {
        delete::remove(world, resource, &mut plan);
        return plan;
    }
    let (kind, mut document) = (type_of(id), resource.document());
    finish_one(world, operation, id, &checks::parent_document(world, id, kind), &mut document, &mut plan);
    for child in kind.inline.into_iter().flat_map(|inline| world.resources.of_type(inline.kind.name, id)) {
        let mut child_document = child.document();
        let settled =
            matches!(child_document.text(PROVISIONING_STATE), None | Some("Succeeded" | "Failed" | "Canceled"));
        if !settled && world.operations.running_on(&child.id).is_none() {
            finish_one(world, operation, &child.id, &document, &mut child_document, &mut plan);
            plan.put(&child.id, child_document);
        }
    }
    plan.put(id, document);
    plan
}

fn finish_one(
    world: &World,
    operation: &Operation,
    id: &ResourceId,
    parent: &Value,
    document: &mut Value,
    plan: &mut Plan,
) {
    document.set(PROVISIONING_STATE, operation.fate.state());
    (type_of(id).finish)(&Finish { world, operation, id, parent }, document, plan);
}
