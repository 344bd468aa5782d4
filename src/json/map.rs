//! A JSON object: its entries in key order, in one allocation that copies share.

use super::words::{head, same_rest};
use super::{Text, Value};
use ecow::EcoVec;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

/// Adding or removing one key moves those after it, so what a client sent goes in by `extend` and out by `retain`.
#[derive(Clone, Debug)]
pub struct Map<V = Value>(EcoVec<Entry<V>>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Entry<V> {
    /// Settles nearly every comparison of keys.
    head: u64,
    key: Text,
    value: V,
}

impl<V> Entry<V> {
    fn new(key: Text, value: V) -> Self {
        Self { head: head(&key), key, value }
    }

    #[inline(always)]
    fn order<W>(&self, other: &Entry<W>) -> Ordering {
        match self.head.cmp(&other.head) {
            Ordering::Equal if !same_rest(&self.key, &other.key) => self.key.cmp(&other.key),
            order => order,
        }
    }
}

impl<V> Map<V> {
    pub const ENTRY_BYTES: usize = size_of::<Entry<V>>();

    pub const fn new() -> Self {
        Self(EcoVec::new())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether one is a copy of the other that nothing has written to.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        std::ptr::eq(self.0.as_slice(), other.0.as_slice())
    }

    /// Where `key` is, or else where it belongs.
    #[inline(always)]
    fn find(&self, key: &str) -> Result<usize, usize> {
        let head = head(key);
        let first = self.0.partition_point(|entry| entry.head < head);
        match self.0.get(first).filter(|entry| entry.head == head) {
            None => Err(first),
            Some(entry) if same_rest(&entry.key, key) => Ok(first),
            Some(_) => self.find_among_alike(first, key),
        }
    }

    /// Searches the keys that have the head of the one at `first`.
    #[inline(never)]
    fn find_among_alike(&self, first: usize, key: &str) -> Result<usize, usize> {
        let rest = &self.0[first..];
        let alike = &rest[..rest.partition_point(|entry| entry.head == rest[0].head)];
        alike.binary_search_by(|entry| entry.key.as_str().cmp(key)).map(|at| first + at).map_err(|at| first + at)
    }

    #[inline(always)]
    pub fn get(&self, key: &str) -> Option<&V> {
        Some(&self.0.get(self.find(key).ok()?)?.value)
    }

    /// Each entry, with what `other` has under its key. One pass over both is cheaper than a look-up for each.
    pub fn beside<'a, W>(&'a self, other: &'a Map<W>) -> impl Iterator<Item = (&'a Text, &'a V, Option<&'a W>)> {
        let mut theirs = other.0.as_slice();
        self.0.iter().map(move |own| {
            while let [first, rest @ ..] = theirs {
                match first.order(own) {
                    Ordering::Less => theirs = rest,
                    Ordering::Equal => {
                        theirs = rest;
                        return (&own.key, &own.value, Some(&first.value));
                    }
                    Ordering::Greater => break,
                }
            }
            (&own.key, &own.value, None)
        })
    }

    pub fn get_key_value(&self, key: &str) -> Option<(&Text, &V)> {
        self.0.get(self.find(key).ok()?).map(|entry| (&entry.key, &entry.value))
    }

    pub fn contains_key(&self, key: &str) -> bool {
        self.find(key).is_ok()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Text, &V)> + Clone {
        self.0.iter().map(|entry| (&entry.key, &entry.value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &Text> {
        self.0.iter().map(|entry| &entry.key)
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.0.iter().map(|entry| &entry.value)
    }
}

impl<V: Clone> Map<V> {
    pub fn get_mut(&mut self, key: &str) -> Option<&mut V> {
        let position = self.find(key).ok()?;
        Some(&mut self.0.make_mut().get_mut(position)?.value)
    }

    /// The value under `key`, which is added with the default if it is absent.
    pub fn slot(&mut self, key: &str) -> &mut V
    where
        V: Default,
    {
        let position = self.find(key).unwrap_or_else(|position| {
            self.0.insert(position, Entry::new(key.into(), V::default()));
            position
        });
        &mut self.0.make_mut()[position].value
    }

    /// Returns the value that it replaces.
    pub fn insert(&mut self, key: Text, value: V) -> Option<V> {
        match self.find(&key) {
            Ok(position) => Some(std::mem::replace(&mut self.0.make_mut()[position].value, value)),
            Err(position) => {
                self.0.insert(position, Entry::new(key, value));
                None
            }
        }
    }

    /// Adds the entries of `other` whose keys are `wanted` and not here yet.
    pub fn fill_from(&mut self, other: &Self, mut wanted: impl FnMut(&str) -> bool) {
        let absent = other.0.iter().zip(other.beside(self)).filter(|(_, (key, _, own))| own.is_none() && wanted(key));
        let mut absent = absent.map(|(entry, _)| entry).collect::<Vec<_>>().into_iter().peekable();
        if absent.len() == 0 {
            return;
        }
        let mut all = EcoVec::with_capacity(self.len() + absent.len());
        for own in std::mem::take(&mut self.0) {
            while let Some(earlier) = absent.next_if(|entry| entry.order(&own).is_lt()) {
                all.push(earlier.clone());
            }
            all.push(own);
        }
        all.extend(absent.cloned());
        self.0 = all;
    }

    pub fn remove(&mut self, key: &str) -> Option<V> {
        Some(self.0.remove(self.find(key).ok()?).value)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Text, &mut V) -> bool) {
        self.0.retain(|entry| keep(&entry.key, &mut entry.value));
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Text, &mut V)> {
        self.0.make_mut().iter_mut().map(|entry| (&entry.key, &mut entry.value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.iter_mut().map(|(_, value)| value)
    }

    pub fn into_entries(self) -> impl Iterator<Item = (Text, V)> {
        self.0.into_iter().map(|entry| (entry.key, entry.value))
    }
}

impl<K: Into<Text>, V: Clone> Extend<(K, V)> for Map<V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        let added: Self = entries.into_iter().collect();
        let earlier = std::mem::replace(self, added);
        self.fill_from(&earlier, |_| true);
    }
}

/// Of two entries with one key, the later stays.
impl<K: Into<Text>, V: Clone> FromIterator<(K, V)> for Map<V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut all = Vec::with_capacity(16);
        all.extend(entries.into_iter().map(|(key, value)| Entry::new(key.into(), value)));
        all.sort_by(Entry::order);
        all.dedup_by(|later, kept| {
            let repeats = later.order(kept).is_eq();
            if repeats {
                std::mem::swap(later, kept);
            }
            repeats
        });
        Self(all.into_iter().collect())
    }
}

impl<V> Default for Map<V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: Eq> PartialEq for Map<V> {
    fn eq(&self, other: &Self) -> bool {
        self.is_shared_with(other) || self.0 == other.0
    }
}

impl<V: Eq> Eq for Map<V> {}

impl<V: Hash> Hash for Map<V> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}
