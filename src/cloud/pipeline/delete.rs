//! DELETE of a stored resource.

use super::checks::{self, Verb};
use crate::arm::{ArmError, Response};
use crate::json::Value;
use crate::providers::type_of;
use crate::resource::{Call, Outcome, PROVISIONING_STATE, Plan, Polling, Reply, ResourceType};
use crate::world::{Resource, World};

pub fn delete(call: &Call, kind: &'static ResourceType, resource: &Resource) -> Result<Outcome, ArmError> {
    let mut document = checks::run_rules_on_stored(call, resource, &Value::Null, Verb::Delete)?;
    let (id, mut plan) = (&resource.id, Plan::default());
    if kind.delete_polling == Polling::None {
        remove(call.world, resource, &mut plan);
        let body = kind.returns_deleted.then(|| kind.render(call.world, resource, call.version));
        return Ok(plan.reply(Reply::Ready(Response::json_body(kind.deleted, body.unwrap_or_default()))));
    }
    document.set(PROVISIONING_STATE, "Deleting");
    plan.put(id, document);
    plan.start("Delete", id, kind.delete_polling);
    Ok(plan.reply(if kind.returns_deleted { Reply::Resource(202, id.clone()) } else { Reply::empty(202) }))
}

/// Plans the end of a resource and of everything under it.
pub fn remove(world: &World, resource: &Resource, plan: &mut Plan) {
    for going in world.resources.under(&resource.id).chain([resource]) {
        (type_of(&going.id).on_delete)(world, going, plan);
    }
    plan.deletes.push(resource.id.clone());
}
