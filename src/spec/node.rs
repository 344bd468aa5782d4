//! A schema as a tree, for the walks that JSON Schema validation does not do.

use crate::arm::secrets;
use crate::json::{Map, Text, Value};

#[derive(Clone)]
pub struct Node {
    shape: Shape,
    read_only: bool,
    secret: bool,
    /// Some field within it is a secret.
    holds_secrets: bool,
}

#[derive(Clone)]
enum Shape {
    Object(Fields),
    Map(Box<Node>),
    List(Box<Node>),
    /// With the spellings of its enum, if it is one.
    Text(Vec<Text>),
    Integer,
    Other,
}

type Fields = Map<Node>;

/// Stands for a field that the schema does not have. Nothing within it is known either.
static UNKNOWN: Node = Node { shape: Shape::Object(Map::new()), read_only: false, secret: false, holds_secrets: false };

impl Node {
    pub fn from_schema(schema: &Value) -> Self {
        let inner = |key: &str| Box::new(Self::from_schema(&schema[key]));
        let shape = match schema.text("type") {
            _ if schema.has("properties") => Shape::Object(
                schema.entries("properties").map(|(name, field)| (name.clone(), Self::from_schema(field))).collect(),
            ),
            Some("object") => Shape::Map(inner("additionalProperties")),
            Some("array") => Shape::List(inner("items")),
            Some("string") => Shape::Text(schema.texts("x-enum").map(Text::from).collect()),
            Some("integer") => Shape::Integer,
            _ => Shape::Other,
        };
        let holds_secrets = match &shape {
            Shape::Object(fields) => fields.values().any(|field| field.secret || field.holds_secrets),
            Shape::Map(node) | Shape::List(node) => node.holds_secrets,
            _ => false,
        };
        Self { shape, read_only: schema.flag("readOnly"), secret: schema.flag("writeOnly"), holds_secrets }
    }

    pub fn normalise(&self, value: &mut Value, keep_unknown: bool) -> Vec<String> {
        let mut walk = Normalise { keep_unknown, path: Vec::new(), unknown: Vec::new() };
        walk.value(self, value);
        walk.unknown
    }

    pub fn carry_over(&self, old: &Value, new: &mut Value) {
        if let (Value::Object(old), Value::Object(new)) = (old, new)
            && let Some(whole) = self.with_carried(old, new)
        {
            *new = whole;
        }
    }

    /// `None` if there is nothing to carry over, so that `new` stays shared.
    fn with_carried(&self, old: &Map, new: &Map) -> Option<Map> {
        let Shape::Object(fields) = &self.shape else { return None };
        let mut carried = Vec::new();
        for ((key, was, field), (_, _, now)) in old.beside(fields).zip(old.beside(new)) {
            let value = match (was, field, now) {
                (_, field, None) => field.is_none_or(|field| field.read_only).then(|| was.clone()),
                (Value::Object(was), Some(field), Some(Value::Object(now))) => {
                    field.with_carried(was, now).map(Value::Object)
                }
                _ => None,
            };
            carried.extend(value.map(|value| (key.clone(), value)));
        }
        (!carried.is_empty()).then(|| {
            let mut whole = new.clone();
            whole.extend(carried);
            whole
        })
    }

    pub fn project(&self, value: &mut Value) {
        self.remove(value, &|field, _, _| field.is_none());
    }

    pub fn remove_secrets(&self, value: &mut Value) {
        match (&self.shape, value) {
            _ if !self.holds_secrets => {}
            (Shape::Object(fields), Value::Object(map)) => {
                for (key, field) in fields.iter().filter(|(_, field)| field.secret || field.holds_secrets) {
                    if field.secret {
                        map.remove(key);
                    } else if let Some(item) = map.get_mut(key) {
                        field.remove_secrets(item);
                    }
                }
            }
            (Shape::Map(node), Value::Object(map)) => map.values_mut().for_each(|item| node.remove_secrets(item)),
            (Shape::List(node), Value::Array(items)) => items.iter_mut().for_each(|item| node.remove_secrets(item)),
            _ => {}
        }
    }

    pub fn remove_unknown_secrets(&self, value: &mut Value) {
        self.remove(value, &|field, key, item| field.is_none() && secrets::is_secret(key, item));
    }

    fn remove(&self, value: &mut Value, unwanted: &impl Fn(Option<&Self>, &str, &Value) -> bool) {
        if let Some(rest) = self.without(value, unwanted) {
            *value = rest;
        }
    }

    /// `value` less the fields, at any depth, that are `unwanted`. That gets `None` for an unknown field.
    /// `None` if there are none, so that what loses nothing stays shared.
    fn without(&self, value: &Value, unwanted: &impl Fn(Option<&Self>, &str, &Value) -> bool) -> Option<Value> {
        let edit = |node: &Self, item: &Value| match item {
            Value::Object(_) | Value::Array(_) => node.without(item, unwanted).map_or(Edit::Keep, Edit::Replace),
            _ => Edit::Keep,
        };
        match (&self.shape, value) {
            (Shape::Object(fields), Value::Object(map)) => {
                let edits = map.beside(fields).map(|(key, item, field)| match unwanted(field, key, item) {
                    true => Edit::Remove,
                    false => edit(field.unwrap_or(&UNKNOWN), item),
                });
                edited(value, edits)
            }
            (Shape::Map(node), Value::Object(map)) => edited(value, map.values().map(|item| edit(node, item))),
            (Shape::List(node), Value::Array(items)) => edited(value, items.iter().map(|item| edit(node, item))),
            (Shape::Object(_), Value::Array(items)) => edited(value, items.iter().map(|item| edit(self, item))),
            _ => None,
        }
    }

    pub fn has_path(&self, path: &str) -> bool {
        let (key, rest) = path.split_once('.').unwrap_or((path, ""));
        match &self.shape {
            _ if path.is_empty() => true,
            Shape::Object(fields) => fields.get(key).is_some_and(|field| field.has_path(rest)),
            Shape::Map(node) => node.has_path(rest),
            Shape::List(node) => node.has_path(path),
            _ => false,
        }
    }
}

enum Edit {
    Keep,
    Replace(Value),
    Remove,
}

/// A copy of an object or a list, with one edit for each of its items. `None` if all are kept.
fn edited(value: &Value, edits: impl Iterator<Item = Edit>) -> Option<Value> {
    let changes: Vec<_> = edits.enumerate().filter(|(_, edit)| !matches!(edit, Edit::Keep)).collect();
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
        Value::Array(items) => items.retain_mut(apply),
        _ => {}
    }
    Some(copy)
}

/// azurerm sends 0 for a drain timeout that was not set, and Azure takes it although the minimum is 1.
fn means_unset(name: &str, field: &Node, value: &Value) -> bool {
    match field.shape {
        Shape::Text(_) if value == "" => true,
        Shape::Integer if value == 0 => name == "drainTimeoutInMinutes",
        _ => value.is_null(),
    }
}

struct Normalise<'a> {
    keep_unknown: bool,
    path: Vec<&'a str>,
    unknown: Vec<String>,
}

impl<'a> Normalise<'a> {
    fn value(&mut self, node: &'a Node, value: &mut Value) {
        match (&node.shape, &mut *value) {
            (Shape::Object(fields), Value::Object(map)) => self.object(fields, map),
            (Shape::Map(node), Value::Object(map)) => {
                map.retain(|_, item| !item.is_null());
                map.values_mut().for_each(|item| self.value(node, item));
            }
            (Shape::List(node), Value::Array(items)) => {
                items.retain(|item| !item.is_null());
                items.iter_mut().for_each(|item| self.value(node, item));
            }
            (Shape::Text(spellings), Value::String(text)) if !spellings.contains(text) => {
                if let Some(spelling) = spellings.iter().find(|spelling| spelling.eq_ignore_ascii_case(text)) {
                    text.clone_from(spelling);
                }
            }
            (Shape::Integer, Value::Number(number)) if number.is_f64() => {
                if let Some(whole) = number.as_f64().filter(|number| number.fract() == 0.0) {
                    *value = (whole as i64).into();
                }
            }
            _ => {}
        }
    }

    fn object(&mut self, fields: &'a Fields, map: &mut Map) {
        let mut respelt = Vec::new();
        map.retain(|key, item| {
            let found =
                fields.get_key_value(key).or_else(|| fields.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)));
            let Some((name, field)) = found else {
                if !item.is_null() {
                    self.unknown.push([self.path.as_slice(), &[key.as_str()]].concat().join("."));
                }
                return self.keep_unknown && !item.is_null();
            };
            if field.read_only || means_unset(name, field, item) {
                return false;
            }
            self.path.push(name);
            self.value(field, item);
            self.path.pop();
            if name != key {
                respelt.push((name.clone(), item.take()));
            }
            name == key
        });
        map.extend(respelt);
    }
}
