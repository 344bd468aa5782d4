//! Sends one request, and waits for its operation as a client would.

use super::failure::Problem;
use crate::client::{Reply, SendError, Session};
use crate::json::{Value, json};
use bytes::Bytes;
use http::{HeaderMap, Method};
use std::time::{Duration, Instant};

const MAX_POLLS: usize = 20_000;

/// A wait gives up once it has moved the clock by a year.
const MAX_WAIT_SECONDS: u64 = 365 * 24 * 60 * 60;

/// How often a poll or a read that a step implies is tried against faults and throttling.
const MAX_TRIES: usize = 20;

/// A request's answer, and what waiting for it showed.
#[derive(Clone)]
pub struct Observed {
    method: Method,
    url: String,
    /// Once its operation has ended, the body is the finished resource or the action's result.
    pub reply: Reply,
    pub dropped: bool,
    pub took: Duration,
    pub ending: Option<Ending>,
}

#[derive(Clone)]
pub struct Ending {
    pub status: String,
    error: Value,
    rule: Option<String>,
}

impl Observed {
    pub fn send(
        session: &Session,
        method: Method,
        url: String,
        headers: HeaderMap,
        body: Bytes,
    ) -> Result<Self, Problem> {
        let start = Instant::now();
        let reply = answered(session.send(method.clone(), &url, headers, body))?;
        let (dropped, took) = (reply.is_none(), start.elapsed());
        Ok(Self { method, url, reply: reply.unwrap_or_default(), dropped, took, ending: None })
    }

    pub fn error(&self) -> &Value {
        self.ending.as_ref().map_or(self.reply.error(), |ending| &ending.error)
    }

    pub fn rule(&self) -> Option<&str> {
        self.reply.header("x-armlet-rule").or_else(|| self.ending.as_ref()?.rule.as_deref())
    }

    /// The error in one line.
    pub fn explanation(&self) -> Option<String> {
        let (code, message) = (self.error().text("code")?, self.error().text("message").unwrap_or_default());
        Some(format!("{code}{}: {message}", self.rule().map(|rule| format!(" [{rule}]")).unwrap_or_default()))
    }

    fn monitor_url(&self) -> Option<&str> {
        self.reply.header("azure-asyncoperation")
    }

    fn result_url(&self) -> Option<&str> {
        self.reply.header("location").filter(|_| self.reply.status == 202)
    }

    /// The id of the operation that the request started.
    pub fn operation_id(&self) -> Option<&str> {
        self.monitor_url().or(self.result_url())?.split('?').next()?.rsplit('/').next()
    }

    /// Polls until the operation ends, if there is one. The clock moves where a real client would sleep.
    pub fn wait(&mut self, session: &Session) -> Result<(), Problem> {
        let Some(url) = self.monitor_url().or(self.result_url()) else { return Ok(()) };
        let last = poll(session, url)?;
        let status = match last.body.text("status") {
            Some(status) if self.monitor_url().is_some() || last.status >= 400 => status,
            _ if last.status >= 400 => "Failed",
            _ => "Succeeded",
        };
        let error =
            if status == "Succeeded" { Value::Null } else { last.body.get("error").unwrap_or(&last.body).clone() };
        match (&self.method, self.result_url()) {
            (&Method::PUT | &Method::PATCH, _) => self.reply.body = read(session, &self.url)?.body,
            (&Method::POST, Some(url)) if error.is_null() && self.reply.body.is_null() => {
                self.reply.body = read(session, url)?.body;
            }
            _ => {}
        }
        self.ending = Some(Ending { status: status.into(), error, rule: last.header("x-armlet-rule").map(Into::into) });
        Ok(())
    }
}

fn answered(result: Result<Reply, SendError>) -> Result<Option<Reply>, String> {
    match result {
        Ok(reply) => Ok(Some(reply)),
        Err(SendError::Dropped) => Ok(None),
        Err(SendError::Failed(cause)) => Err(cause),
    }
}

fn advance(session: &Session, seconds: u64) -> Result<(), String> {
    session.control(Method::POST, "clock", &json!({"advance": format!("{seconds}s")})).map(drop)
}

/// A GET that is tried again where an SDK would try again.
pub fn read(session: &Session, url: &str) -> Result<Reply, Problem> {
    let mut last = SendError::Dropped.to_string();
    for _ in 0..MAX_TRIES {
        match answered(session.send(Method::GET, url, HeaderMap::new(), Bytes::new()))? {
            Some(reply) if matches!(reply.status, 408 | 429 | 500 | 502..=504) => {
                advance(session, reply.header("retry-after").and_then(|wait| wait.parse().ok()).unwrap_or(1))?;
                last = format!("status {}", reply.status);
            }
            Some(reply) => return Ok(reply),
            None => {}
        }
    }
    Err(Problem::differs(format!("GET {url}"), format!("an answer within {MAX_TRIES} tries"), last))
}

fn poll(session: &Session, url: &str) -> Result<Reply, Problem> {
    let mut waited = 0;
    for _ in 0..MAX_POLLS {
        let reply = read(session, url)?;
        if reply.status != 202 && !reply.body.is("status", "InProgress") {
            return Ok(reply);
        }
        if waited > MAX_WAIT_SECONDS {
            break;
        }
        if reply.header("retry-after") != Some("0") {
            let pause = (waited / 10).max(10);
            advance(session, pause)?;
            waited += pause;
        }
    }
    Err(Problem::differs("operation", "that it ends", "still running; at the manual pace, write with `wait: false`"))
}
