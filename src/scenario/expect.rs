//! Compares an answer with what a step expects.

use super::absence::{KnownKeys, vouch_for_header};
use super::failure::{Problem, Under};
use super::format::Expect;
use super::request::Observed;
use super::variables::Variables;
use crate::json::Value;
use crate::world::parse_duration;
use regex::Regex;
use std::collections::BTreeMap;

type Checked = Result<(), Problem>;

pub struct Judge<'a> {
    pub expect: &'a Expect,
    pub seen: &'a Observed,
    pub variables: &'a Variables,
    pub earlier: &'a BTreeMap<String, Observed>,
    pub known_keys: &'a KnownKeys,
}

impl Judge<'_> {
    pub fn check(&self) -> Checked {
        let checked = self.delivery().and_then(|()| match self.seen.dropped {
            true => Ok(()),
            false => {
                self.outcome().and_then(|()| self.headers()).and_then(|()| self.body()).and_then(|()| self.history())
            }
        });
        checked.map_err(|problem| Problem { answer: self.seen.explanation(), ..problem })
    }

    fn delivery(&self) -> Checked {
        let (expect, seen) = (self.expect, self.seen);
        let describe = |dropped| if dropped { "a dropped connection" } else { "an answer" };
        if expect.dropped != seen.dropped {
            return Err(Problem::differs("connection", describe(expect.dropped), describe(seen.dropped)))
                .under("dropped");
        }
        match expect.delay.as_deref() {
            Some(delay) if seen.took < parse_duration(delay)? => {
                Err(Problem::differs("delay", format!("at least {delay}"), format!("{:?}", seen.took))).under("delay")
            }
            _ => Ok(()),
        }
    }

    fn outcome(&self) -> Checked {
        let (expect, seen, status) = (self.expect, self.seen, self.seen.reply.status);
        match expect.status {
            Some(expected) if expected != status => {
                Err(Problem::differs("status", expected, status)).under("status")?
            }
            None if status >= 400 && !expect.names_an_error() => Err(Problem::differs("status", "success", status))?,
            _ => {}
        }
        let ending = seen.ending.as_ref().map(|ending| ending.status.as_str());
        let expected =
            expect.operation.as_deref().or(ending.filter(|_| !expect.names_an_error()).and(Some("Succeeded")));
        self.text("rule", expect.rule.as_deref(), seen.rule(), str::eq).under("rule")?;
        self.text("operation", expected, ending, str::eq_ignore_ascii_case).under("operation")?;
        self.text("code", expect.code.as_deref(), seen.error().text("code"), str::eq).under("code")?;
        self.text("message", expect.message.as_deref(), seen.error().text("message"), has_part).under("message")
    }

    fn text(&self, what: &str, expected: Option<&str>, actual: Option<&str>, fits: fn(&str, &str) -> bool) -> Checked {
        let Some(expected) = expected.map(|text| self.variables.text(text)).transpose()? else { return Ok(()) };
        match actual {
            Some(actual) if fits(actual, &expected) => Ok(()),
            Some(actual) => Err(Problem::differs(what, expected, actual)),
            None => Err(Problem::differs(what, expected, format!("none (status {})", self.seen.reply.status))),
        }
    }

    fn headers(&self) -> Checked {
        let reply = &self.seen.reply;
        if let Some(expected) = self.expect.warning.as_deref() {
            let warnings = reply.headers.get_all("x-armlet-warning").iter().filter_map(|value| value.to_str().ok());
            let warnings = Some(warnings.collect::<Vec<_>>()).filter(|all| !all.is_empty()).unwrap_or(vec!["none"]);
            if !warnings.contains(&expected) {
                return Err(Problem::differs("warning", expected, warnings.join(", "))).under("warning");
            }
        }
        for (name, part) in &self.expect.headers {
            let checked = match (part, reply.header(name)) {
                (None, Some(actual)) => Err(Problem::differs(name, "no such header", actual)),
                (None, None) => vouch_for_header(name).map_err(Problem::from),
                (Some(part), actual) => self.text(name, Some(part), actual, has_part),
            };
            checked.under(name).under("headers")?;
        }
        Ok(())
    }

    /// Runs `check` on the value at `path`. It answers with what it expected, if the value is not that.
    fn at(&self, path: &str, check: impl FnOnce(&str, &Value) -> Result<Option<String>, String>) -> Checked {
        let path = self.variables.text(path)?;
        let actual = self.seen.reply.body.select(&path);
        check(&path, actual)?.map_or(Ok(()), |expected| Err(Problem::differs(path, expected, describe(actual))))
    }

    fn body(&self) -> Checked {
        let (expect, body) = (self.expect, &self.seen.reply.body);
        if let Some(expected) = &expect.body {
            let expected = self.variables.value(expected).under("body")?;
            subset(&expected, body, "", &|path| self.known_keys.vouch_for(path, body)).under("body")?;
        }
        for (at, path) in expect.present.iter().enumerate() {
            self.at(path, |_, actual| Ok(actual.is_null().then(|| "a value".into()))).under(at).under("present")?;
        }
        for (at, path) in expect.absent.iter().enumerate() {
            let check = |path: &str, actual: &Value| match actual {
                Value::Null => self.known_keys.vouch_for(path, body).map(|()| None),
                _ => Ok(Some("nothing".into())),
            };
            self.at(path, check).under(at).under("absent")?;
        }
        for (path, count) in &expect.count {
            let actual = body.select(&self.variables.text(path)?);
            let found = actual.as_array().map(<[Value]>::len).or(actual.as_object().map(|map| map.len()));
            if found != Some(*count) {
                let found = found.map_or_else(|| describe(actual), |found| found.to_string());
                return Err(Problem::differs(format!("count of {path}"), count, found)).under(path).under("count");
            }
        }
        for (path, part) in &expect.contains {
            let check = |_: &str, actual: &Value| {
                let part = self.variables.value(part)?;
                Ok((!contains(actual, &part)).then(|| format!("to contain {part}")))
            };
            self.at(path, check).under(path).under("contains")?;
        }
        for (path, pattern) in &expect.matches {
            let check = |_: &str, actual: &Value| {
                let pattern = Regex::new(&self.variables.text(pattern)?).map_err(|error| error.to_string())?;
                Ok((!actual.as_str().is_some_and(|text| pattern.is_match(text))).then(|| format!("to match {pattern}")))
            };
            self.at(path, check).under(path).under("matches")?;
        }
        Ok(())
    }

    fn history(&self) -> Checked {
        for (key, steps, same) in
            [("unchanged", &self.expect.unchanged, true), ("changed", &self.expect.changed, false)]
        {
            for (name, path) in steps.iter().flat_map(|(name, paths)| paths.iter().map(move |path| (name, path))) {
                let check = |path: &str, actual: &Value| {
                    let was = self.earlier.get(name).map_or(&Value::Null, |then| then.reply.body.select(path));
                    if was.is_null() {
                        return Err(format!("{path} had no value in step '{name}'"));
                    }
                    let relation = if same { "" } else { "other than " };
                    Ok(((was == actual) != same).then(|| format!("{relation}{was}, as in step '{name}'")))
                };
                self.at(path, check).under(name).under(key)?;
            }
        }
        Ok(())
    }
}

fn has_part(text: &str, part: &str) -> bool {
    text.contains(part)
}

fn describe(value: &Value) -> String {
    if value.is_null() { "nothing".into() } else { value.to_string() }
}

fn contains(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::String(text), Value::String(part)) => text.contains(part.as_str()),
        (Value::Array(items), _) => items.iter().any(|item| subset(part, item, "", &|_| Ok(())).is_ok()),
        _ => false,
    }
}

/// Objects may have more keys, lists match item by item, and null stands for an absence that `vouch` has to accept.
fn subset(expected: &Value, actual: &Value, path: &str, vouch: &dyn Fn(&str) -> Result<(), String>) -> Checked {
    let within = |key: &str, expected, actual| {
        let path = if path.is_empty() { key.into() } else { format!("{path}.{key}") };
        subset(expected, actual, &path, vouch).under(key)
    };
    let what = if path.is_empty() { "body" } else { path };
    match (expected, actual) {
        (Value::Object(map), Value::Object(_)) => {
            map.iter().try_for_each(|(key, item)| within(key, item, &actual[key]))
        }
        (Value::Array(items), Value::Array(found)) if items.len() == found.len() => {
            items.iter().zip(found).enumerate().try_for_each(|(at, (item, found))| within(&at.to_string(), item, found))
        }
        (Value::Array(items), Value::Array(found)) => {
            let counted = |list: &[Value], whole| format!("a list of {}: {whole}", list.len());
            Err(Problem::differs(what, counted(items, expected), counted(found, actual)))
        }
        (Value::Null, Value::Null) => Ok(vouch(path)?),
        (Value::Number(a), Value::Number(b)) if a.as_f64() == b.as_f64() => Ok(()),
        _ if expected == actual => Ok(()),
        _ => Err(Problem::differs(what, describe(expected), describe(actual))),
    }
}
