//! What a write changed in a document. The journal keeps this, so that a version's memory is used again at once.

use crate::json::{Map, NULL, Text, Value};

#[derive(Clone)]
pub enum Delta {
    /// The value before and after, with null for none.
    Whole(Value, Value),
    /// The fields that differ, of what was an object and still is.
    Fields(Vec<(Text, Delta)>),
}

impl Delta {
    /// `None` if the two are equal.
    #[inline(always)]
    pub fn between(before: &Value, after: &Value) -> Option<Self> {
        match (before, after) {
            (Value::Object(old), Value::Object(new)) if old.is_shared_with(new) => None,
            (Value::Object(old), Value::Object(new)) => Self::between_objects(old, new),
            (Value::String(old), Value::String(new)) if old == new => None,
            _ => (before != after).then(|| Self::Whole(before.clone(), after.clone())),
        }
    }

    fn between_objects(old: &Map, new: &Map) -> Option<Self> {
        match fields(old, new) {
            fields if fields.is_empty() => None,
            // Whether a `value` is a secret depends on the `name` beside it.
            fields if fields.iter().any(|(key, _)| key == "value") => {
                Some(Self::Whole(old.clone().into(), new.clone().into()))
            }
            fields => Some(Self::Fields(fields)),
        }
    }

    /// The document before and after, without the fields that stayed.
    pub fn sides(&self) -> [Value; 2] {
        match self {
            Self::Whole(before, after) => [before.clone(), after.clone()],
            Self::Fields(fields) => {
                let fields = fields.iter().map(|(key, delta)| (key.as_str(), delta.sides()));
                let (before, after): (Vec<_>, Vec<_>) = fields.map(|(key, [was, is])| ((key, was), (key, is))).unzip();
                [before, after].map(Value::from_iter)
            }
        }
    }

    pub fn memory(&self) -> usize {
        match self {
            Self::Whole(before, after) => before.heap_bytes() + after.heap_bytes(),
            Self::Fields(fields) => {
                let within = fields.iter().map(|(key, delta)| key.len() + delta.memory());
                fields.capacity() * size_of::<(Text, Self)>() + within.sum::<usize>()
            }
        }
    }
}

fn fields(old: &Map, new: &Map) -> Vec<(Text, Delta)> {
    let (mut fields, mut kept) = (Vec::new(), 0);
    for (key, after, before) in new.beside(old) {
        kept += usize::from(before.is_some());
        if let Some(delta) = Delta::between(before.unwrap_or(NULL), after) {
            // Mostly there is just one, and the journal keeps any spare room too.
            fields.reserve_exact(usize::from(fields.is_empty()));
            fields.push((key.clone(), delta));
        }
    }
    if kept < old.len() {
        let gone = old.beside(new).filter(|(_, _, after)| after.is_none());
        fields.extend(gone.map(|(key, before, _)| (key.clone(), Delta::Whole(before.clone(), Value::Null))));
    }
    fields
}
