//! What defaults and rules see of a write.

use super::{Call, ResourceType};
use crate::arm::ResourceId;
use crate::json::{Value, same_value};
use crate::world::World;
use std::borrow::Cow;
use std::ops::Deref;

/// A write before defaults are filled in.
#[derive(Clone, Copy)]
pub struct Write<'a> {
    pub call: &'a Call<'a>,
    pub world: &'a World,
    pub kind: &'static ResourceType,
    pub id: &'a ResourceId,
    /// The normalised body. Null for a delete, and for an inline child that its parent's PUT left out.
    pub sent: &'a Value,
    /// The stored document, without inline children. `None` on create.
    pub old: Option<&'a Value>,
    /// A child's parent as it will be after this request; otherwise null.
    pub parent: &'a Value,
    /// The parent's own write, when this child comes inside it.
    pub through: Option<&'a Write<'a>>,
    /// Paths in the body that the api-version's schema does not have.
    pub unknown_fields: &'a [String],
}

impl Write<'_> {
    pub fn is_create(&self) -> bool {
        self.old.is_none()
    }

    /// The old document, or null on create.
    pub fn before(&self) -> &Value {
        self.old.unwrap_or(&Value::Null)
    }
}

/// An inline child as its parent's write leaves it.
pub struct Draft {
    pub id: ResourceId,
    pub sent: Value,
    pub old: Option<Value>,
    pub new: Value,
}

/// A write with its result. For a delete or an action, `new` is the stored document.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub write: Write<'a>,
    pub new: &'a Value,
    /// On a write, every inline child, whether sent or not: a cluster's pools.
    pub children: &'a [Draft],
    /// The parent's `children`, when this child comes inside it.
    pub batch: &'a [Draft],
}

impl<'a> Change<'a> {
    /// Whether the value at `path` differs from the stored one. On create, any value does.
    pub fn changes(&self, path: &str) -> bool {
        !same_value(self.before().at(path), self.new.at(path))
    }

    /// Whether an update changes the value at `path`.
    pub fn alters(&self, path: &str) -> bool {
        !self.is_create() && self.changes(path)
    }

    /// The other resources of this type under the same parent, as they will be.
    pub fn siblings(&self) -> Vec<Cow<'a, Value>> {
        if self.through.is_some() {
            return self
                .batch
                .iter()
                .filter(|draft| draft.id != *self.id)
                .map(|draft| Cow::Borrowed(&draft.new))
                .collect();
        }
        let parent = self.id.parent().unwrap_or_else(ResourceId::root);
        let others = self.world.resources.of_type(self.kind.name, &parent).filter(|other| other.id != *self.id);
        others.map(|other| Cow::Owned(other.document())).collect()
    }

    /// The changes to the inline children, as their own type's rules see them.
    pub fn child_changes(&self) -> impl Iterator<Item = Change<'_>> {
        let kind = self.kind.inline.map_or(self.kind, |inline| inline.kind);
        self.children.iter().map(move |draft| Change {
            write: Write {
                kind,
                id: &draft.id,
                sent: &draft.sent,
                old: draft.old.as_ref(),
                parent: self.new,
                through: Some(&self.write),
                unknown_fields: &[],
                ..self.write
            },
            new: &draft.new,
            children: &[],
            batch: self.children,
        })
    }
}

impl<'a> Deref for Change<'a> {
    type Target = Write<'a>;

    fn deref(&self) -> &Write<'a> {
        &self.write
    }
}
