//! Resources in an ordered map by case-folded id, with one reverse index, so that nothing scans a world.

use super::Stored;
use crate::arm::{ApiVersion, Body, ResourceId};
use crate::json::Value;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

type Key = Arc<str>;

/// Enough for a cluster with a few pools and its node resource group.
const KEPT_AS_TREES: usize = 24;

pub struct Resource {
    pub id: ResourceId,
    /// Deleting the owner deletes this too, as a cluster takes its node resource group away.
    pub owner: Option<ResourceId>,
    pub stored: Stored,
    references: Vec<Key>,
    rendered: RefCell<Option<(ApiVersion, Body)>>,
}

impl Resource {
    /// `references` are the ids and principals by which [`Store::referrers`] finds it.
    pub fn new(id: ResourceId, owner: Option<ResourceId>, document: Value, references: &[String]) -> Self {
        let references = references.iter().map(|reference| reference.to_lowercase().into()).collect();
        Self { id, owner, stored: Stored::new(document), references, rendered: RefCell::default() }
    }

    pub fn document(&self) -> Value {
        self.stored.document()
    }

    /// The answer to a GET, kept until this resource, a child or a referrer changes.
    pub fn rendered(&self, version: ApiVersion, render: impl FnOnce() -> Body) -> Body {
        if let Some((_, body)) = self.rendered.borrow().as_ref().filter(|(cached, _)| *cached == version) {
            return body.clone();
        }
        let body = render();
        self.rendered.replace(Some((version, body.clone())));
        body
    }

    fn links(&self) -> impl Iterator<Item = (Link, Key, Key)> + '_ {
        let kind = (Link::Type, self.id.type_name().to_lowercase().into());
        let owner = self.owner.iter().map(|owner| (Link::Owner, owner.key().clone()));
        let references = self.references.iter().map(|reference| (Link::Reference, reference.clone()));
        std::iter::once(kind).chain(owner).chain(references).map(|(link, to)| (link, to, self.id.key().clone()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    Type,
    Owner,
    Reference,
}

#[derive(Default)]
pub struct Store {
    resources: BTreeMap<Key, Resource>,
    /// The kind of link, what it leads to, and the resource that has it.
    index: BTreeSet<(Link, Key, Key)>,
    lately_written: VecDeque<Key>,
    /// How often each id has been deleted.
    pub incarnations: BTreeMap<Key, u32>,
}

impl Store {
    pub fn get(&self, id: &ResourceId) -> Option<&Resource> {
        self.resources.get(id.key())
    }

    pub fn incarnation(&self, id: &ResourceId) -> u32 {
        self.incarnations.get(id.key()).copied().unwrap_or(0)
    }

    /// Everything below `scope`, at any depth, in id order.
    pub fn under(&self, scope: &ResourceId) -> impl Iterator<Item = &Resource> + use<'_> {
        let (start, end) = bounds(scope);
        self.resources.range(start..end).map(|(_, resource)| resource)
    }

    /// The resources of one type below `scope`, in id order.
    pub fn of_type(&self, type_name: &str, scope: &ResourceId) -> impl Iterator<Item = &Resource> + use<'_> {
        self.linked(Link::Type, type_name.to_lowercase().into(), scope)
    }

    /// The resources whose type declares that they refer to this id or principal.
    pub fn referrers(&self, reference: &str) -> impl Iterator<Item = &Resource> + use<'_> {
        self.linked(Link::Reference, reference.to_lowercase().into(), &ResourceId::root())
    }

    pub fn owned_by(&self, owner: &ResourceId) -> impl Iterator<Item = &Resource> + use<'_> {
        self.linked(Link::Owner, owner.key().clone(), &ResourceId::root())
    }

    fn linked(&self, link: Link, to: Key, scope: &ResourceId) -> impl Iterator<Item = &Resource> + use<'_> {
        let (start, end) = bounds(scope);
        self.index.range((link, to.clone(), start)..(link, to, end)).filter_map(|(_, _, key)| self.resources.get(key))
    }

    pub fn put(&mut self, resource: Resource) {
        self.forget_renderings_with(&resource);
        self.note_written(resource.id.key());
        let unmoved = |old: &&mut Resource| old.references == resource.references && old.owner == resource.owner;
        if let Some(old) = self.resources.get_mut(resource.id.key()).filter(unmoved) {
            *old = resource;
            return;
        }
        if let Some(old) = self.resources.remove(resource.id.key()) {
            self.unlink(&old);
        }
        self.index.extend(resource.links());
        self.resources.insert(resource.id.key().clone(), resource);
    }

    /// Puts to rest the document that is no longer among the last few written.
    fn note_written(&mut self, key: &Key) {
        self.lately_written.retain(|earlier| earlier != key);
        self.lately_written.push_back(key.clone());
        if self.lately_written.len() > KEPT_AS_TREES
            && let Some(oldest) = self.lately_written.pop_front().and_then(|key| self.resources.get_mut(&key))
        {
            oldest.stored.rest();
        }
    }

    /// Removes `id` with everything under it or owned by it, and returns what went.
    pub fn delete(&mut self, id: &ResourceId) -> Vec<Resource> {
        let (mut waiting, mut removed) = (vec![id.clone()], Vec::new());
        while let Some(id) = waiting.pop() {
            let Some(resource) = self.resources.remove(id.key()) else { continue };
            waiting.extend(self.under(&id).chain(self.owned_by(&id)).map(|dependent| dependent.id.clone()));
            self.unlink(&resource);
            let count = self.incarnations.entry(id.key().clone()).or_default();
            *count = count.saturating_add(1);
            removed.push(resource);
        }
        removed
    }

    fn unlink(&mut self, resource: &Resource) {
        for link in resource.links() {
            self.index.remove(&link);
        }
        self.forget_renderings_with(resource);
    }

    /// A parent shows its children, and a resource may show what refers to it.
    fn forget_renderings_with(&self, resource: &Resource) {
        let referenced = resource.references.iter().filter_map(|key| self.resources.get(key));
        for shown in referenced.clone() {
            shown.rendered.take();
        }
        for parent in referenced.chain([resource]).filter_map(|child| self.resources.get(child.id.parent_key()?)) {
            parent.rendered.take();
        }
    }
}

/// `0` is the character after `/`.
fn bounds(scope: &ResourceId) -> (Key, Key) {
    ([scope.key(), "/"].concat().into(), [scope.key(), "0"].concat().into())
}
