//! Mends what clients vary in a body.

use super::edit::{Edit, edited};
use super::node::{Fields, Node, Shape};
use crate::json::{Map, Value};

/// Returns the paths of the unknown fields.
pub fn normalise(node: &Node, value: &mut Value, keep_unknown: bool) -> Vec<String> {
    let mut walk = Walk { keep_unknown, path: Vec::new(), unknown: Vec::new() };
    if let Some(mended) = walk.mended(node, value) {
        *value = mended;
    }
    walk.unknown
}

/// azurerm sends 0 for a drain timeout that was not set, and Azure takes it although the minimum is 1.
fn means_unset(name: &str, field: &Node, value: &Value) -> bool {
    match field.shape {
        Shape::Text(_) if value == "" => true,
        Shape::Integer if value == 0 => name == "drainTimeoutInMinutes",
        _ => value.is_null(),
    }
}

struct Walk<'a> {
    keep_unknown: bool,
    path: Vec<&'a str>,
    unknown: Vec<String>,
}

impl<'a> Walk<'a> {
    /// `None` if there is nothing to mend.
    fn mended(&mut self, node: &'a Node, value: &Value) -> Option<Value> {
        match (&node.shape, value) {
            (Shape::Object(fields), Value::Object(map)) => self.object(fields, value, map),
            (Shape::Map(node), Value::Object(map)) => edited(value, map.values().map(|item| self.item(node, item))),
            (Shape::List(node), Value::Array(items)) => edited(value, items.iter().map(|item| self.item(node, item))),
            (Shape::Text(spellings), Value::String(text)) if !spellings.contains(text) => {
                spellings.iter().find(|spelling| spelling.eq_ignore_ascii_case(text)).cloned().map(Value::from)
            }
            (Shape::Integer, Value::Number(number)) if number.is_f64() => {
                number.as_f64().filter(|number| number.fract() == 0.0).map(|whole| (whole as i64).into())
            }
            _ => None,
        }
    }

    fn item(&mut self, node: &'a Node, item: &Value) -> Edit {
        if item.is_null() { Edit::Remove } else { self.mended(node, item).into() }
    }

    fn object(&mut self, fields: &'a Fields, value: &Value, map: &Map) -> Option<Value> {
        let mut respelt = Vec::new();
        let edits = map.iter().map(|(key, item)| {
            let found =
                fields.get_key_value(key).or_else(|| fields.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)));
            let Some((name, field)) = found else { return self.unknown_field(key, item) };
            if field.read_only || means_unset(name, field, item) {
                return Edit::Remove;
            }
            self.path.push(name);
            let mended = self.mended(field, item);
            self.path.pop();
            if name == key {
                return mended.into();
            }
            respelt.push((name.clone(), mended.unwrap_or_else(|| item.clone())));
            Edit::Remove
        });
        let mut mended = edited(value, edits)?;
        mended.as_object_mut()?.extend(respelt);
        Some(mended)
    }

    fn unknown_field(&mut self, key: &str, item: &Value) -> Edit {
        if item.is_null() {
            return Edit::Remove;
        }
        self.unknown.push([self.path.as_slice(), &[key]].concat().join("."));
        if self.keep_unknown { Edit::Keep } else { Edit::Remove }
    }
}
