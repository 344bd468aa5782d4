//! PUT and PATCH: fill in defaults, run the rules, and plan.

use super::checks::{self, Verb};
use super::scope;
use super::vet::{Vetted, vet};
use crate::arm::{ArmError, ResourceId, secrets, squash};
use crate::json::Value;
use crate::providers::{echo, type_of};
use crate::resource::{
    Call, Change, Draft, Inline, Outcome, POSITION, PRIVATE, PROVISIONING_STATE, Patch, Plan, Polling, Reply,
    ResourceType, Write,
};
use crate::world::{Resource, World};

/// A PATCH is a PUT of the stored document with the patch applied.
pub fn patch(
    call: &Call,
    kind: &'static ResourceType,
    stored: &Resource,
    mut patch: Value,
) -> Result<Outcome, ArmError> {
    let mut body = stored.document();
    if let Some((schema, _)) = kind.schema(call.version) {
        body = schema.project(&body).to_value();
    }
    let tags_key = patch.as_object().and_then(|map| map.keys().find(|key| key.eq_ignore_ascii_case("tags")).cloned());
    if let Some(tags) = tags_key.map(|key| patch.unset(&key)).filter(|tags| !tags.is_null()) {
        body.set("tags", tags);
    }
    match kind.patch {
        Patch::Unsupported => {
            let message = format!("{} does not support PATCH.", kind.name);
            return Err(ArmError::new(405, "MethodNotAllowed", message).shaped(kind.errors));
        }
        Patch::Merge if patch.is_object() => body.merge(&patch),
        Patch::Merge | Patch::Tags => {}
    }
    put(call, kind, Some(stored), &vet(kind, call.version, body)?)
}

pub fn put(
    call: &Call,
    kind: &'static ResourceType,
    stored: Option<&Resource>,
    Vetted { sent, unknown_fields }: &Vetted,
) -> Result<Outcome, ArmError> {
    let world = call.world;
    let id = &stored.map_or_else(|| scope::spell(world, call.id(), kind), |stored| stored.id.clone());
    let (old, parent) = (stored.map(Resource::document), checks::parent_document(world, id, kind));
    let write =
        Write { call, world, kind, id, sent, old: old.as_ref(), parent: &parent, through: None, unknown_fields };
    let mut new = prepare(&write);
    let (children, omitted) = kind.inline.map(|inline| split(&write, &new, inline)).transpose()?.unwrap_or_default();

    let change = Change { write, new: &new, children: &children, batch: &[] };
    checks::run_rules(&change, Verb::Write)?;
    let written_children = || change.child_changes().filter(|child| !child.sent.is_null());
    for child in written_children() {
        checks::run_rules(&child, Verb::Write)?;
    }
    for child in &omitted {
        checks::run_rules_on_stored(call, child, &Value::Null, Verb::Delete)?;
    }

    let mut plan = Plan { deletes: omitted.iter().map(|child| child.id.clone()).collect(), ..Plan::default() };
    if kind.put_polling != Polling::None {
        plan.start(if old.is_some() { "Update" } else { "Create" }, id, kind.put_polling);
    }
    (kind.on_write)(&change, &mut plan);
    written_children().for_each(|child| (child.kind.on_write)(&child, &mut plan));
    remove_secrets(call, kind, &mut new);
    plan.put(id, new);
    for mut child in children.into_iter().filter(|child| !child.sent.is_null()) {
        remove_secrets(call, kind.inline.map_or(kind, |inline| inline.kind), &mut child.new);
        plan.put(&child.id, child.new);
    }
    Ok(plan.reply(Reply::Resource(if stored.is_some() { kind.updated } else { kind.created }, id.clone())))
}

fn prepare(write: &Write) -> Value {
    let (kind, id, mut new) = (write.kind, write.id, write.sent.clone());
    if let Some(inline) = kind.inline {
        new.unset(inline.path);
    }
    if let (Some(old), Some((schema, _))) = (write.old, kind.schema(write.call.version)) {
        schema.carry_over(old, &mut new);
    }
    new.keep(PRIVATE, write.old);
    new.set("id", if kind.lowercase_groups { id.with_lowercase_groups() } else { id.to_string() });
    new.set("name", id.name());
    new.set("type", id.type_name());
    new.set("location", new.text("location").map(squash));
    match kind.put_polling {
        Polling::None if kind.has_state => new.set(PROVISIONING_STATE, "Succeeded"),
        Polling::None => {}
        _ => new.set(PROVISIONING_STATE, if write.is_create() { "Creating" } else { "Updating" }),
    }
    if let Some(parent) = write.old.is_none().then(|| id.parent()).flatten().filter(|_| write.through.is_none())
        && let Some(inline) = type_of(&parent).inline.filter(|inline| inline.kind.name == kind.name)
    {
        new.set(POSITION, next_position(write.world, &parent, inline));
    }
    (kind.prepare)(write, &mut new);
    new
}

/// The place of the next inline child in its parent's list.
fn next_position(world: &World, parent: &ResourceId, inline: &Inline) -> i64 {
    let siblings = world.resources.of_type(inline.kind.name, parent);
    siblings.filter_map(|sibling| sibling.document().int(POSITION)).max().unwrap_or(0).saturating_add(1)
}

/// The inline children after this write, and the stored ones that it deletes.
fn split<'a>(write: &Write<'a>, parent: &Value, inline: &Inline) -> Result<(Vec<Draft>, Vec<&'a Resource>), ArmError> {
    let (store, mut drafts) = (&write.world.resources, Vec::<Draft>::new());
    let mut first_position = None;
    for (offset, item) in write.sent.list(inline.path).iter().enumerate() {
        let id = child_id(write, inline, item, &drafts)?;
        let stored = store.get(&id);
        let (id, old) = (stored.map_or(id, |stored| stored.id.clone()), stored.map(Resource::document));
        let sent = inline.to_child(item.clone());
        let child = Write {
            kind: inline.kind,
            id: &id,
            sent: &sent,
            old: old.as_ref(),
            parent,
            through: Some(write),
            ..*write
        };
        let mut new = prepare(&child);
        if old.is_none() {
            let first = *first_position.get_or_insert_with(|| next_position(write.world, write.id, inline));
            new.set(POSITION, first.saturating_add_unsigned(offset as u64));
        }
        drafts.push(Draft { id, sent, old, new });
    }
    let omitted: Vec<_> = store
        .of_type(inline.kind.name, write.id)
        .filter(|child| drafts.iter().all(|sent| sent.id != child.id))
        .collect();
    if inline.removes_omitted && write.sent.has(inline.path) {
        return Ok((drafts, omitted));
    }
    for child in omitted {
        drafts.push(Draft {
            id: child.id.clone(),
            sent: Value::Null,
            old: Some(child.document()),
            new: child.document(),
        });
    }
    Ok((drafts, Vec::new()))
}

/// Well above Azure's 100 pools to a cluster, and as many as its subnets to a network.
const MAX_INLINE_CHILDREN: usize = 3000;

fn child_id(write: &Write, inline: &Inline, item: &Value, earlier: &[Draft]) -> Result<ResourceId, ArmError> {
    let id =
        item.text("name").filter(|name| !name.contains('/')).map(|name| write.id.child(inline.kind.segment(), name));
    id.filter(|id| earlier.len() < MAX_INLINE_CHILDREN && earlier.iter().all(|draft| draft.id != *id)).ok_or_else(
        || {
            let message = format!(
                "{} takes up to {MAX_INLINE_CHILDREN} entries, each with a name of its own and without '/'.",
                inline.path
            );
            ArmError::new(400, "InvalidParameter", message).shaped(write.kind.errors)
        },
    )
}

fn remove_secrets(call: &Call, kind: &ResourceType, document: &mut Value) {
    match kind.schema(call.version) {
        Some((schema, fit)) => schema.remove_secrets(document, fit),
        None if echo::is_echo(kind) => secrets::remove(document),
        None => document.at_mut("properties").into_iter().for_each(secrets::remove),
    }
}
