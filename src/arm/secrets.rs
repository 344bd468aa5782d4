//! Finding secrets by their key, where no schema marks them.

use crate::json::Value;

/// A switch such as `requirePassword: true` holds no secret.
pub fn is_secret(key: &str, value: &Value) -> bool {
    let ends_with = |word: &str| {
        let start = key.len().checked_sub(word.len());
        start.is_some_and(|start| key.as_bytes()[start..].eq_ignore_ascii_case(word.as_bytes()))
    };
    !value.is_boolean() && (ends_with("password") || ends_with("secret"))
}

pub fn remove(value: &mut Value) {
    match value {
        Value::Object(map) => {
            map.retain(|key, value| !is_secret(key, value));
            map.values_mut().for_each(remove);
        }
        Value::Array(items) => items.make_mut().iter_mut().for_each(remove),
        _ => {}
    }
}

/// Text of the same length and kinds of character, so that rules judge it alike.
/// Kinds are sorted, so that the stand-in does not show where in the secret each stood.
pub fn stand_in(secret: &str) -> String {
    let kind = |letter: char| match letter {
        _ if letter.is_uppercase() => 'X',
        _ if letter.is_alphabetic() => 'x',
        _ if letter.is_numeric() => '0',
        _ => '_',
    };
    let mut letters: Vec<char> = secret.chars().map(kind).collect();
    letters.sort_unstable();
    letters.into_iter().collect()
}
