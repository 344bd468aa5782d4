//! `$name` and `${name}` in strings and keys. `$$` is a dollar sign.

use super::failure::hint;
use crate::json::{Map, Value};
use std::collections::{BTreeMap, HashSet};

const MAX_DEPTH: usize = 32;

/// How far one value may grow: enough to pass ARM's limit on a body.
const MAX_EXPANDED_BYTES: usize = 16 << 20;

/// What each value and substitution counts for, so that many empty ones reach the limit too.
const OVERHEAD_BYTES: usize = 8;

pub struct Variables(BTreeMap<String, Value>);

enum Piece<'a> {
    Text(&'a str),
    Variable(&'a str),
}

fn in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

pub fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(in_name)
}

fn pieces(mut rest: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let Some(after) = rest.strip_prefix('$') else {
            let text;
            (text, rest) = rest.split_at(rest.find('$').unwrap_or(rest.len()));
            return (!text.is_empty()).then_some(Piece::Text(text));
        };
        let name_and_tail = |text| str::split_at(text, text.find(|letter| !in_name(letter)).unwrap_or(text.len()));
        let braced = after.strip_prefix('{').map(name_and_tail);
        let braced = braced.and_then(|(name, tail)| Some((name, tail.strip_prefix('}').filter(|_| !name.is_empty())?)));
        let name;
        (name, rest) = braced.unwrap_or_else(|| name_and_tail(after));
        if name.is_empty() {
            rest = rest.strip_prefix('$').unwrap_or(rest);
            return Some(Piece::Text("$"));
        }
        Some(Piece::Variable(name))
    })
}

/// Rewrites every string and key.
pub fn map_strings(value: &Value, rewrite: &impl Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => rewrite(text).into(),
        Value::Array(items) => items.iter().map(|item| map_strings(item, rewrite)).collect(),
        Value::Object(map) => map.iter().map(|(key, item)| (rewrite(key), map_strings(item, rewrite))).collect(),
        other => other.clone(),
    }
}

/// Text that expands to `text`.
pub fn escape(text: &str) -> String {
    text.replace('$', "$$")
}

/// Whether expanding any of `pending` would expand the variable `wanted`.
pub fn leads_to<'a>(wanted: &str, mut pending: Vec<&'a Value>, variables: &'a BTreeMap<String, Value>) -> bool {
    let mut named = HashSet::new();
    while let Some(value) = pending.pop() {
        let keys = value.members().map(|(key, _)| key.as_str());
        for piece in keys.chain(value.as_str()).flat_map(pieces) {
            if let Piece::Variable(name) = piece
                && named.insert(name)
            {
                pending.extend(variables.get(name));
            }
        }
        pending.extend(value.as_array().into_iter().flatten());
        pending.extend(value.as_object().into_iter().flat_map(Map::values));
    }
    named.contains(wanted)
}

impl Variables {
    pub fn new(definitions: BTreeMap<String, Value>) -> Self {
        Self(definitions)
    }

    /// Gives `name` exactly this value: a `$` in it is no variable.
    pub fn set(&mut self, name: &str, value: &Value) {
        self.0.insert(name.into(), map_strings(value, &escape));
    }

    pub fn text(&self, text: &str) -> Result<String, String> {
        self.expansion().text(text, 0)
    }

    /// A string that is one variable and no more takes that variable's type.
    pub fn value(&self, value: &Value) -> Result<Value, String> {
        self.expansion().value(value, 0)
    }

    fn expansion(&self) -> Expansion<'_> {
        Expansion { definitions: &self.0, room: MAX_EXPANDED_BYTES }
    }
}

struct Expansion<'a> {
    definitions: &'a BTreeMap<String, Value>,
    room: usize,
}

impl<'a> Expansion<'a> {
    fn spend(&mut self, bytes: usize) -> Result<(), String> {
        let left = self.room.checked_sub(bytes + OVERHEAD_BYTES);
        self.room = left.ok_or_else(|| format!("variables may expand to {} MiB at most", MAX_EXPANDED_BYTES >> 20))?;
        Ok(())
    }

    fn definition(&mut self, name: &str, depth: usize) -> Result<&'a Value, String> {
        self.spend(0)?;
        match self.definitions.get(name) {
            Some(_) if depth >= MAX_DEPTH => Err(format!("${name} is defined by itself, or {MAX_DEPTH} levels deep")),
            Some(value) => Ok(value),
            None => {
                let hint = hint(name, self.definitions.keys().map(String::as_str));
                Err(format!("there is no variable ${name} (a dollar sign is written $$){hint}"))
            }
        }
    }

    /// Nesting within a variable counts as depth too, which bounds the stack.
    fn value(&mut self, value: &Value, depth: usize) -> Result<Value, String> {
        self.spend(size_of::<Value>())?;
        let inner = if depth == 0 { 0 } else { depth + 1 };
        Ok(match value {
            Value::String(text) => match pieces(text).take(2).collect::<Vec<_>>()[..] {
                [Piece::Variable(name)] => {
                    let definition = self.definition(name, depth)?;
                    self.value(definition, depth + 1)?
                }
                _ => self.text(text, depth)?.into(),
            },
            Value::Array(items) => items.iter().map(|item| self.value(item, inner)).collect::<Result<_, _>>()?,
            Value::Object(map) => {
                let entries = map.iter().map(|(key, item)| Ok((self.text(key, inner)?, self.value(item, inner)?)));
                entries.collect::<Result<Map, String>>()?.into()
            }
            other => other.clone(),
        })
    }

    fn text(&mut self, text: &str, depth: usize) -> Result<String, String> {
        let mut expanded = String::new();
        for piece in pieces(text) {
            match piece {
                Piece::Text(text) => self.spend(text.len()).map(|()| expanded += text)?,
                Piece::Variable(name) => match self.definition(name, depth)? {
                    Value::String(text) => expanded += &self.text(text, depth + 1)?,
                    other => expanded += &self.value(other, depth + 1)?.to_string(),
                },
            }
        }
        Ok(expanded)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::json;
    use proptest::prelude::*;

    fn variables(definitions: Value) -> Variables {
        Variables::new(definitions.parse().unwrap())
    }

    #[test]
    fn a_variable_alone_keeps_its_type_and_in_text_is_spelt_out() {
        let variables = variables(json!({"n": 3, "sizes": ["$n"], "pool": "p$n"}));
        let expanded = variables.value(&json!({"$pool": "$sizes", "b": "${pool}x costs $$5, or $ {n} ${"}));
        assert_eq!(expanded.unwrap(), json!({"p3": [3], "b": "p3x costs $5, or $ {n} ${"}));
    }

    #[test]
    fn cycles_and_runaway_growth_are_refused() {
        assert!(variables(json!({"a": ["$b"], "b": "x$a"})).text("$a").unwrap_err().contains("defined by itself"));
        let mut doubling: Value = (1..30).map(|n| (format!("v{n}"), format!("$v{0}$v{0}", n - 1))).collect();
        *doubling.slot("v0") = "x".repeat(1000).into();
        assert!(variables(doubling).text("$v29").unwrap_err().contains("16 MiB"));
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn escaped_text_expands_to_itself(text in "[$a{}é ]{0,12}") {
            let variables = variables(json!({"a": "x"}));
            variables.text(&text).ok();
            prop_assert_eq!(variables.text(&escape(&text)).unwrap(), text);
        }
    }
}
