//! Keeps secrets out of the journal, the inspector and reports.
//!
//! This reaches further than what the pipeline drops from documents: masking too much only hides a value from a
//! reader, while dropping too much would change what a client reads back.

use crate::arm::secrets::stand_in;
use crate::arm::{parse_json, to_bytes};
use crate::json::{Text, Value};
use crate::resource::PRIVATE;
use bytes::Bytes;
use regex::bytes::Regex as BytesRegex;
use regex::{Captures, Regex};
use std::borrow::Cow;
use std::sync::LazyLock;

/// A field or parameter holds a secret if its name ends in one of these.
const SECRET_NAMES: &[&str] = &[
    "password",
    "passwords",
    "secret",
    "secrets",
    "token",
    "assertion",
    "connectionstring",
    "kubeconfig",
    "kubeconfigs",
    "securevalue",
    "protectedsettings",
    "accesskey",
    "accountkey",
    "apikey",
    "api_key",
    "api-key",
    "primarykey",
    "privatekey",
    "secondarykey",
    "secretkey",
    "sharedkey",
];

/// A shorter secret would be found inside ordinary words.
const SHORTEST_QUOTED: usize = 4;

/// Finds every body in which [`mask`] could change something, and few others. An escape or a NUL may hide a name.
static SUSPECT: LazyLock<Option<BytesRegex>> = LazyLock::new(|| {
    let names = SECRET_NAMES.join("|");
    BytesRegex::new(&format!(r#"(?i-u)(?:{names})["'=:]|sig=|://[^/"@]*@|\\[u/]|\x00"#)).ok()
});

/// The password in a URL, and secret parameters in a query or a connection string.
static EMBEDDED: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let names = SECRET_NAMES.join("|");
    Regex::new(&format!(r#"(://[^/\s:@"]*:)([^/\s"]+)(@)|((?i-u:{names}|\bsig)=)([^&;\s'"]+)"#)).ok()
});

/// The body as the journal may keep it, and the secrets that were taken out of it.
pub fn body(body: &Bytes) -> (Option<Bytes>, Vec<String>) {
    let mut secrets = Vec::new();
    if body.is_empty() || SUSPECT.as_ref().is_some_and(|suspect| !suspect.is_match(body)) {
        return (Some(body.clone()).filter(|body| !body.is_empty()), secrets);
    }
    // Where it is not JSON there is no telling which part is the secret.
    let masked = parse_json(body).ok().map(|mut value| {
        mask(&mut value, false, &mut secrets);
        to_bytes(&value)
    });
    (masked, secrets)
}

/// A stored document or an answer, as a reader may see it.
pub fn document(mut value: Value) -> Value {
    value.unset(PRIVATE);
    mask(&mut value, false, &mut Vec::new());
    value
}

pub fn url(url: &str) -> String {
    match url.split_once('?') {
        Some((path, query)) if query.contains('&') || !query.starts_with("api-version=") => {
            let pairs: Vec<Cow<str>> = query.split('&').map(parameter).collect();
            format!("{path}?{}", pairs.join("&"))
        }
        _ => url.into(),
    }
}

fn parameter(pair: &str) -> Cow<'_, str> {
    let decoded = form_urlencoded::parse(pair.as_bytes()).next();
    match (decoded, pair.split_once('=')) {
        (Some((name, value)), Some((raw_name, _))) if is_secret(&name) || matches!(&*name, "sig" | "code") => {
            format!("{raw_name}={}", stand_in(&value)).into()
        }
        _ => pair.into(),
    }
}

/// A refusal may quote the value that it refuses.
pub fn message(message: &mut String, secrets: &[String]) {
    // Searching a long message for each of very many secrets would stall the tenant.
    if message.len().saturating_mul(secrets.len()) > 1 << 24 {
        *message = "The message was not kept, since it may quote a secret.".into();
        return;
    }
    for secret in secrets.iter().filter(|secret| secret.len() >= SHORTEST_QUOTED) {
        if message.contains(secret) {
            *message = message.replace(secret, &stand_in(secret));
        }
    }
}

fn is_secret(name: &str) -> bool {
    let ends_with = |word: &str| {
        name.len().checked_sub(word.len()).is_some_and(|at| name.as_bytes()[at..].eq_ignore_ascii_case(word.as_bytes()))
    };
    SECRET_NAMES.iter().any(|word| ends_with(word)) && !ends_with("skiptoken")
}

fn mask(value: &mut Value, secret: bool, found: &mut Vec<String>) {
    match value {
        Value::Object(map) => {
            // Lists of settings carry the name beside the value: `{"name": "DB_PASSWORD", "value": ...}`.
            let named = map.get("name").and_then(Value::as_str).is_some_and(is_secret);
            for (key, item) in map.iter_mut() {
                mask(item, secret || is_secret(key) || (named && key == "value"), found);
            }
        }
        Value::Array(items) => items.make_mut().iter_mut().for_each(|item| mask(item, secret, found)),
        Value::String(text) if secret => {
            let masked = stand_in(text);
            found.push(std::mem::replace(text, masked.into()).into());
        }
        Value::String(text) if text.contains(['@', '=']) => mask_embedded(text, found),
        Value::Number(number) if secret => {
            found.push(number.to_string());
            *value = 0.into();
        }
        _ => {}
    }
}

fn mask_embedded(text: &mut Text, found: &mut Vec<String>) {
    let Some(pattern) = &*EMBEDDED else { return };
    let masked = pattern.replace_all(text, |parts: &Captures| {
        let mut parts = parts.iter().skip(1).flatten().map(|part| part.as_str());
        let [before, secret, after] = std::array::from_fn(|_| parts.next().unwrap_or_default());
        found.push(secret.into());
        format!("{before}{}{after}", stand_in(secret))
    });
    if let Cow::Owned(masked) = masked {
        *text = masked.into();
    }
}
