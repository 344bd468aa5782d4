//! Edits an object or a list in such a way that what needs no change stays shared.

use crate::json::Value;

pub enum Edit {
    Keep,
    Replace(Value),
    Remove,
}

/// `None` keeps the item.
impl From<Option<Value>> for Edit {
    fn from(replacement: Option<Value>) -> Self {
        replacement.map_or(Self::Keep, Self::Replace)
    }
}

/// A copy of an object or a list, with one edit for each of its items. `None` if all are kept.
pub fn edited(value: &Value, edits: impl Iterator<Item = Edit>) -> Option<Value> {
    let mut changes = Vec::new();
    for (position, edit) in edits.enumerate() {
        if !matches!(edit, Edit::Keep) {
            changes.push((position, edit));
        }
    }
    let mut copy = (!changes.is_empty()).then(|| value.clone())?;
    let (mut changes, mut positions) = (changes.into_iter().peekable(), 0..);
    let mut apply = |item: &mut Value| {
        let position = positions.next();
        match changes.next_if(|(at, _)| Some(*at) == position) {
            Some((_, Edit::Remove)) => return false,
            Some((_, Edit::Replace(rest))) => *item = rest,
            _ => {}
        }
        true
    };
    match &mut copy {
        Value::Object(map) => map.retain(|_, item| apply(item)),
        Value::Array(items) => items.retain(apply),
        _ => {}
    }
    Some(copy)
}
