//! A document without the fields that an api-version lacks. They are left out as it is written, so nothing is copied.

use super::node::{Node, Shape};
use crate::json::Value;
use serde::ser::{Serialize, SerializeMap, Serializer};

pub struct Projected<'a> {
    pub(super) node: &'a Node,
    pub(super) value: &'a Value,
}

impl Projected<'_> {
    pub fn to_value(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default().into()
    }
}

impl Serialize for Projected<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let inner = |node, value| Projected { node, value };
        match (&self.node.shape, self.value) {
            (Shape::Object(fields), Value::Object(map)) => {
                let mut object = serializer.serialize_map(None)?;
                for (key, item, field) in map.beside(fields) {
                    if let Some(field) = field {
                        object.serialize_entry(key, &inner(field, item))?;
                    }
                }
                object.end()
            }
            (Shape::Map(node), Value::Object(map)) => {
                serializer.collect_map(map.iter().map(|(key, item)| (key, inner(node, item))))
            }
            (Shape::List(node), Value::Array(items)) => {
                serializer.collect_seq(items.iter().map(|item| inner(node, item)))
            }
            (Shape::Object(_), Value::Array(items)) => {
                serializer.collect_seq(items.iter().map(|item| inner(self.node, item)))
            }
            (_, value) => value.serialize(serializer),
        }
    }
}
