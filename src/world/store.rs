//! Resources by case-folded id, in order and indexed, so that nothing scans a world.

use super::Stored;
use super::index::{Index, Key, below};
use crate::arm::{ApiVersion, Body, ResourceId};
use crate::json::Value;
use foldhash::HashMap;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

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
}

#[derive(Default)]
pub struct Store {
    /// Boxed, so that the table's free slots cost little.
    resources: HashMap<Key, Box<Resource>>,
    order: BTreeSet<Key>,
    by_type: Index,
    by_owner: Index,
    by_reference: Index,
    /// Every resource that is a tree, and perhaps others. Oldest first.
    trees: VecDeque<Key>,
    /// How often each id has been deleted.
    pub incarnations: BTreeMap<Key, u32>,
}

impl Store {
    pub fn get(&self, id: &ResourceId) -> Option<&Resource> {
        self.resources.get(id.key()).map(Box::as_ref)
    }

    pub fn incarnation(&self, id: &ResourceId) -> u32 {
        self.incarnations.get(id.key()).copied().unwrap_or(0)
    }

    /// Everything below `scope`, at any depth, in id order.
    pub fn under(&self, scope: &ResourceId) -> impl Iterator<Item = &Resource> + use<'_> {
        self.all(below(&self.order, scope.key()))
    }

    /// The resources of one type below `scope`, in id order.
    pub fn of_type(&self, type_name: &str, scope: &ResourceId) -> impl Iterator<Item = &Resource> + use<'_> {
        self.all(below(self.by_type.get(&type_name.to_lowercase()), scope.key()))
    }

    pub fn has_any(&self, type_name: &str) -> bool {
        !self.by_type.get(&type_name.to_lowercase()).is_empty()
    }

    /// The resources whose type declares that they refer to this id or principal.
    pub fn referrers(&self, reference: &str) -> impl Iterator<Item = &Resource> + use<'_> {
        self.all(self.by_reference.get(&reference.to_lowercase()).iter())
    }

    pub fn owned_by(&self, owner: &ResourceId) -> impl Iterator<Item = &Resource> + use<'_> {
        self.all(self.by_owner.get(owner.key()).iter())
    }

    fn all<'a>(&'a self, keys: impl Iterator<Item = &'a Key>) -> impl Iterator<Item = &'a Resource> {
        keys.filter_map(|key| self.resources.get(key).map(Box::as_ref))
    }

    pub fn put(&mut self, resource: Resource) {
        self.forget_renderings_with(&resource);
        let old = self.resources.get_mut(resource.id.key());
        if !old.as_ref().is_some_and(|old| old.stored.is_tree()) {
            self.trees.push_back(resource.id.key().clone());
        }
        match old.filter(|old| old.references == resource.references && old.owner == resource.owner) {
            Some(unmoved) => **unmoved = resource,
            None => {
                self.remove(&resource.id);
                self.order.insert(resource.id.key().clone());
                self.reindex(&resource, Index::add);
                self.resources.insert(resource.id.key().clone(), Box::new(resource));
            }
        }
        if self.trees.len() > KEPT_AS_TREES
            && let Some(oldest) = self.trees.pop_front().and_then(|key| self.resources.get_mut(&key))
        {
            oldest.stored.rest();
        }
    }

    /// Removes `id` with everything under it or owned by it, and returns what went.
    pub fn delete(&mut self, id: &ResourceId) -> Vec<Resource> {
        let (mut waiting, mut removed) = (vec![id.clone()], Vec::new());
        while let Some(id) = waiting.pop() {
            let Some(resource) = self.remove(&id) else { continue };
            waiting.extend(self.under(&id).chain(self.owned_by(&id)).map(|dependent| dependent.id.clone()));
            let count = self.incarnations.entry(id.key().clone()).or_default();
            *count = count.saturating_add(1);
            removed.push(resource);
        }
        removed
    }

    fn remove(&mut self, id: &ResourceId) -> Option<Resource> {
        let resource = self.resources.remove(id.key())?;
        self.order.remove(id.key());
        self.reindex(&resource, Index::remove);
        self.forget_renderings_with(&resource);
        Some(*resource)
    }

    fn reindex(&mut self, resource: &Resource, edit: fn(&mut Index, &str, &Key)) {
        let key = resource.id.key();
        edit(&mut self.by_type, resource.id.type_key(), key);
        resource.owner.iter().for_each(|owner| edit(&mut self.by_owner, owner.key(), key));
        resource.references.iter().for_each(|reference| edit(&mut self.by_reference, reference, key));
    }

    /// A parent shows its children, and a resource may show what refers to it.
    fn forget_renderings_with(&self, resource: &Resource) {
        let forget = |key: Option<&str>| {
            let found = self.resources.get(key?)?;
            found.rendered.take();
            Some(found)
        };
        forget(resource.id.parent_key());
        for referenced in resource.references.iter().filter_map(|key| forget(Some(key))) {
            forget(referenced.id.parent_key());
        }
    }
}
