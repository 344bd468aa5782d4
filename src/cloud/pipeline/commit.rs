//! The only code that changes a world's resources and operations.

use super::delta::Delta;
use crate::arm::ResourceId;
use crate::providers::resources::{groups, subscriptions};
use crate::providers::{regions, type_of};
use crate::resource::{Plan, Put, Start};
use crate::world::{Due, Ending, Operation, Pace, Resource, World};
use uuid::Uuid;

#[derive(Clone)]
pub struct Changed {
    pub id: ResourceId,
    pub how: How,
}

#[derive(Clone)]
pub enum How {
    Created,
    Updated(Delta),
    Deleted,
}

/// Returns what changed and the id of the operation that started.
pub fn commit(world: &mut World, plan: Plan) -> (Vec<Changed>, Option<Uuid>) {
    let mut changes = Vec::new();
    plan.polls.into_iter().for_each(|id| world.operations.count_poll(id));
    for (id, ending) in plan.ends {
        world.operations.end(id, ending, world.clock.elapsed());
    }
    for id in &plan.deletes {
        for gone in world.resources.delete(id) {
            end_operation_on_deleted(world, &gone.id);
            changes.push(Changed { id: gone.id, how: How::Deleted });
        }
    }
    let location = plan.start.as_ref().and_then(|start| plan.puts.iter().find(|put| put.id == start.target));
    let location = location.and_then(|put| put.document.text("location")).map(str::to_owned);
    changes.extend(plan.puts.into_iter().filter_map(|put| store(world, put)));
    (changes, plan.start.map(|start| begin(world, start, location)))
}

/// Stores one document with its index entries.
pub fn store(world: &mut World, Put { id, document, owner }: Put) -> Option<Changed> {
    let old = world.resources.get(&id);
    let how = old.map_or(Some(How::Created), |old| Delta::between(&old.document(), &document).map(How::Updated));
    let (id, owner) = (old.map_or(id, |old| old.id.clone()), owner.or_else(|| old?.owner.clone()));
    if old.is_none() {
        store_scopes(world, &id, document.text("location"));
    }
    let references = (type_of(&id).references)(&document);
    world.resources.put(Resource::new(id.clone(), owner, document, &references));
    how.map(|how| Changed { id, how })
}

/// A subscription, or a group that is assumed, is stored once something is put in it.
fn store_scopes(world: &mut World, id: &ResourceId, location: Option<&str>) {
    let is_new = |world: &World, scope: &ResourceId| scope != id && world.resources.get(scope).is_none();
    if let Some(subscription) = id.subscription_id().filter(|scope| is_new(world, scope)) {
        let document = subscriptions::document(world, &subscription);
        world.resources.put(Resource::new(subscription, None, document, &[]));
    }
    if let Some(group) = id.group_id().filter(|scope| is_new(world, scope) && world.assumes(scope)) {
        let location = location.and_then(regions::find).map_or("eastus", |region| region.name);
        let document = groups::document(&group, location);
        world.resources.put(Resource::new(group, None, document, &[]));
    }
}

/// No operation outlives its resource, so none can touch a later one of the same name.
fn end_operation_on_deleted(world: &mut World, id: &ResourceId) {
    while let Some(operation) = world.operations.running_on(id) {
        let ending = match operation.kind.as_str() {
            "Delete" => Ending::Succeeded,
            _ => Ending::Canceled((type_of(id).preempted)(world, "Delete")),
        };
        world.operations.end(operation.id, ending, world.clock.elapsed());
    }
}

fn begin(world: &mut World, Start { kind, target, data, .. }: Start, location: Option<String>) -> Uuid {
    let (id, started) =
        (world.generate(&target, &format!("operation {}", world.operations.started)), world.clock.elapsed());
    let due = match world.settings.pace {
        Pace::Instant => Due::Polls(0),
        Pace::Polls(count) => Due::Polls(count),
        Pace::After(delay) => Due::At(started.saturating_add(delay)),
        Pace::Realistic => Due::At(started.saturating_add((type_of(&target).duration)(kind))),
        Pace::Manual => Due::Manual,
    };
    let location =
        location.or_else(|| target.ancestors().find_map(|id| Some(world.document(&id)?.text("location")?.to_owned())));
    let location = location
        .filter(|name| name.chars().all(|letter| letter.is_ascii_alphanumeric()))
        .unwrap_or_else(|| "global".into());
    let fate = Ending::Succeeded;
    world.operations.start(Operation {
        id,
        kind: kind.into(),
        target,
        location,
        data,
        started,
        due,
        fate,
        ended: None,
    });
    id
}
