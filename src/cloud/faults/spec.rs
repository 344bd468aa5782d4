//! A fault as the control API takes it, and the checks that turn it into an effect.

use crate::arm::{ArmError, ErrorShape};
use crate::json::json;
use crate::world::parse_duration;
use http::{Method, StatusCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// No client waits longer, and each delayed request holds a connection.
const LONGEST_DELAY: Duration = Duration::from_secs(10 * 60);

const METHODS: [Method; 6] = [Method::GET, Method::HEAD, Method::PUT, Method::PATCH, Method::POST, Method::DELETE];

/// Something that goes wrong with the next ARM requests that match.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a fault, such as {\"kind\": \"throttle\"}")]
#[schemars(rename = "Fault")]
pub struct Spec {
    kind: Kind,
    /// Any method if unset.
    method: Option<String>,
    /// The end of the request's path, in any letter case. `*` stands for one segment.
    resource: Option<String>,
    /// How many requests it hits: 1 if unset, or `always`.
    count: Option<Count>,
    /// How many matching requests pass before the first is hit.
    skip: Option<u64>,
    /// For `error`: 400 to 599.
    status: Option<u16>,
    /// For `error`, `throttle` and `fail`.
    code: Option<String>,
    /// For `error`, `throttle` and `fail`.
    message: Option<String>,
    /// For `error` and `throttle`, in seconds.
    retry_after: Option<u64>,
    /// For `delay` and `lag`, such as `500ms`.
    duration: Option<String>,
    /// For `lag`: how many reads miss the resource.
    reads: Option<u64>,
    /// For `error` and `drop`: the request is carried out, and only its answer is lost.
    takes_effect: Option<bool>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    /// The answer is an error.
    Error,
    /// The answer is 429, with `Retry-After`.
    Throttle,
    /// The answer comes late.
    Delay,
    /// The connection closes without an answer.
    Drop,
    /// The request is accepted, and its operation fails.
    Fail,
    /// A new resource cannot be read for a while.
    Lag,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a whole number or \"always\"")]
enum Count {
    Times(u64),
    Always(Always),
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Always {
    Always,
}

#[derive(Clone)]
pub enum Effect {
    /// Without an error, the connection is dropped.
    Answer {
        error: Option<ArmError>,
        takes_effect: bool,
    },
    Delay(Duration),
    Fail(ArmError),
    Lag(Lag),
}

#[derive(Clone, Copy)]
pub enum Lag {
    For(Duration),
    Reads(u64),
}

impl Spec {
    pub fn method(&self) -> Result<Option<Method>, String> {
        let find = |name: &String| {
            let known = METHODS.into_iter().find(|method| method.as_str().eq_ignore_ascii_case(name));
            known.ok_or_else(|| format!("method: '{name}' is none of GET, HEAD, PUT, PATCH, POST and DELETE"))
        };
        self.method.as_ref().map(find).transpose()
    }

    /// The segments of `resource`, in lower case.
    pub fn pattern(&self) -> Result<Vec<String>, String> {
        let pattern = self.resource.as_deref().unwrap_or_default().to_lowercase();
        let segments: Vec<String> = pattern.split('/').filter(|part| !part.is_empty()).map(Into::into).collect();
        match segments.iter().find(|segment| segment.contains(['*', '?']) && *segment != "*") {
            Some(segment) => Err(format!("resource: '{segment}' can match no path; * stands for a whole segment")),
            None => Ok(segments),
        }
    }

    /// `None` for always.
    pub fn count(&self) -> Result<Option<u64>, String> {
        match self.count.unwrap_or(Count::Times(1)) {
            Count::Times(0) => Err("count: must be at least 1, or \"always\"".into()),
            Count::Times(times) => Ok(Some(times)),
            Count::Always(_) => Ok(None),
        }
    }

    pub fn skip(&self) -> u64 {
        self.skip.unwrap_or(0)
    }

    pub fn effect(&self) -> Result<Effect, String> {
        self.check_fields()?;
        let takes_effect = self.takes_effect.unwrap_or(false);
        let duration = self.duration.as_deref().map(parse_duration).transpose();
        let duration = duration.map_err(|cause| format!("duration: {cause}"))?;
        Ok(match (self.kind, duration, self.reads) {
            (Kind::Error, ..) => Effect::Answer { error: Some(self.status_error()?), takes_effect },
            (Kind::Throttle, ..) => Effect::Answer { error: Some(self.throttling()), takes_effect },
            (Kind::Drop, ..) => Effect::Answer { error: None, takes_effect },
            (Kind::Fail, ..) => Effect::Fail(late_failure(self.code.as_deref(), self.message.as_deref())),
            (Kind::Delay, Some(duration), _) if duration <= LONGEST_DELAY => Effect::Delay(duration),
            (Kind::Delay, ..) => return Err("a delay needs a duration, of up to 10m".into()),
            (Kind::Lag, Some(duration), None) => Effect::Lag(Lag::For(duration)),
            (Kind::Lag, None, Some(reads)) => Effect::Lag(Lag::Reads(reads)),
            (Kind::Lag, ..) => return Err("a lag needs either a duration or a number of reads".into()),
        })
    }

    /// A field that its kind would ignore is a mistake.
    fn check_fields(&self) -> Result<(), String> {
        let own: &[&str] = match self.kind {
            Kind::Error => &["status", "code", "message", "retryAfter", "takesEffect"],
            Kind::Throttle => &["code", "message", "retryAfter"],
            Kind::Delay => &["duration"],
            Kind::Drop => &["takesEffect"],
            Kind::Fail => &["code", "message"],
            Kind::Lag => &["duration", "reads"],
        };
        let is_taken =
            |name: &str| own.contains(&name) || ["kind", "method", "resource", "count", "skip"].contains(&name);
        match json!(self).members().find(|(name, value)| !value.is_null() && !is_taken(name)) {
            Some((name, _)) => Err(format!("{name}: a fault of kind {} takes {}", json!(self.kind), own.join(", "))),
            None => Ok(()),
        }
    }

    fn status_error(&self) -> Result<ArmError, String> {
        let status = self.status.filter(|status| (400..600).contains(status));
        let status = status.ok_or("an error needs a status from 400 to 599")?;
        let reason = StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason());
        Ok(self.error(
            status,
            &reason.unwrap_or("Error").replace(' ', ""),
            "armlet was told to answer with this error.",
        ))
    }

    fn throttling(&self) -> ArmError {
        let seconds = self.retry_after.unwrap_or(1);
        let message = format!("armlet was told to throttle this request. Please try again after '{seconds}' seconds.");
        let mut error = self.error(429, "SubscriptionRequestsThrottled", &message).shaped(ErrorShape::Gateway);
        error.retry_after = Some(seconds);
        error
    }

    fn error(&self, status: u16, code: &str, message: &str) -> ArmError {
        let (code, message) = (self.code.as_deref().unwrap_or(code), self.message.as_deref().unwrap_or(message));
        let mut error = ArmError::new(status, code, message);
        error.retry_after = self.retry_after;
        error
    }
}

/// The error of an operation that was told to fail.
pub fn late_failure(code: Option<&str>, message: Option<&str>) -> ArmError {
    let message = message.unwrap_or("armlet was told to fail this operation.");
    ArmError::new(500, code.unwrap_or("InternalOperationError"), message)
}
