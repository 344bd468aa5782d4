//! What a write changed in a document. The journal keeps this, so that a version's memory is used again at once.

use crate::json::{Map, NULL, Text, Value};
use serde::Serialize;

/// A run of JSON values in one allocation, since a tree that has gone cold is slow to free.
///
/// [`WHOLE`] is followed by the value before and the value after. [`FIELDS`] is followed by the key and the delta of
/// each field that differs, and then by [`END`].
#[derive(Clone)]
pub struct Delta(Box<[u8]>);

const WHOLE: &[u8] = b"false ";
const FIELDS: &[u8] = b"true ";
const END: &[u8] = b"null ";

impl Delta {
    /// `None` if the two are equal.
    pub fn between(before: &Value, after: &Value) -> Option<Self> {
        let mut writer = Writer(Vec::with_capacity(1024));
        writer.values(None, before, after);
        (!writer.0.is_empty()).then(|| Self(writer.0.as_slice().into()))
    }

    /// The document before and after, without the fields that stayed.
    pub fn sides(&self) -> [Value; 2] {
        read(&mut serde_json::Deserializer::from_slice(&self.0).into_iter().map_while(Result::ok))
    }

    pub fn memory(&self) -> usize {
        self.0.len()
    }
}

fn read(values: &mut impl Iterator<Item = Value>) -> [Value; 2] {
    if values.next() != Some(Value::Bool(true)) {
        return std::array::from_fn(|_| values.next().unwrap_or_default());
    }
    let (mut before, mut after) = (Vec::new(), Vec::new());
    while let Some(Value::String(key)) = values.next() {
        let [was, is] = read(values);
        before.push((key.clone(), was));
        after.push((key, is));
    }
    [before, after].map(Value::from_iter)
}

/// Writes a field's key and its delta, or nothing if the two sides are equal.
struct Writer(Vec<u8>);

impl Writer {
    #[inline(always)]
    fn values(&mut self, key: Option<&Text>, before: &Value, after: &Value) {
        match (before, after) {
            (Value::Object(old), Value::Object(new)) if old.is_shared_with(new) => {}
            // Whether a `value` is a secret depends on the `name` beside it.
            (Value::Object(old), Value::Object(new)) if old.get("value") == new.get("value") => {
                self.fields(key, old, new)
            }
            (Value::String(old), Value::String(new)) if old == new => {}
            _ if before == after => {}
            _ => {
                self.open(key, WHOLE);
                self.push(before);
                self.push(after);
            }
        }
    }

    fn fields(&mut self, key: Option<&Text>, old: &Map, new: &Map) {
        let (start, mut kept) = (self.0.len(), 0);
        self.open(key, FIELDS);
        let opened = self.0.len();
        for (key, after, before) in new.beside(old) {
            kept += usize::from(before.is_some());
            self.values(Some(key), before.unwrap_or(NULL), after);
        }
        if kept < old.len() {
            let gone = old.beside(new).filter(|(_, _, after)| after.is_none());
            gone.for_each(|(key, before, _)| self.values(Some(key), before, NULL));
        }
        if self.0.len() == opened { self.0.truncate(start) } else { self.0.extend_from_slice(END) }
    }

    fn open(&mut self, key: Option<&Text>, mark: &[u8]) {
        key.into_iter().for_each(|key| self.push(key));
        self.0.extend_from_slice(mark);
    }

    fn push(&mut self, value: &impl Serialize) {
        // Neither a document nor a vector can make this fail.
        serde_json::to_writer(&mut self.0, value).unwrap_or_default();
        self.0.push(b' ');
    }
}
