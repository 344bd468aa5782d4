//! A client that is signed in to one tenant.

use super::{Reply, SendError, Transport};
use crate::arm::to_bytes;
use crate::json::Value;
use bytes::Bytes;
use http::header::{AUTHORIZATION, CONTENT_TYPE};
use http::{HeaderMap, HeaderValue, Method};

const JSON: HeaderValue = HeaderValue::from_static("application/json");

pub struct Session {
    transport: Transport,
    tenant: String,
    authorization: HeaderValue,
}

impl Session {
    pub fn sign_in(transport: Transport, tenant: &str) -> Result<Self, String> {
        let form = Bytes::from_static(b"grant_type=client_credentials");
        let reply = transport.send(Method::POST, &format!("/{tenant}/oauth2/v2.0/token"), HeaderMap::new(), form)?;
        let header = reply.body.text("access_token").and_then(|token| format!("Bearer {token}").parse().ok());
        let authorization = header.ok_or("the server gave no token, so it is not armlet")?;
        Ok(Self { transport, tenant: tenant.into(), authorization })
    }

    pub fn tenant(&self) -> &str {
        &self.tenant
    }

    /// `headers` win over the session's own, and an empty value leaves one of those out.
    pub fn send(&self, method: Method, url: &str, mut headers: HeaderMap, body: Bytes) -> Result<Reply, SendError> {
        for (name, value) in [(AUTHORIZATION, self.authorization.clone()), (CONTENT_TYPE, JSON)] {
            if headers.entry(&name).or_insert(value).is_empty() {
                headers.remove(name);
            }
        }
        self.transport.send(method, url, headers, body)
    }

    /// A call under `/_armlet/tenants/{tenant}`. A refusal becomes its message.
    pub fn control(&self, method: Method, path: &str, body: &Value) -> Result<Value, String> {
        let url = format!("/_armlet/tenants/{}/{path}", self.tenant);
        let body = if body.is_null() { Bytes::new() } else { to_bytes(body) };
        let headers = HeaderMap::from_iter([(CONTENT_TYPE, JSON)]);
        let reply = self.transport.send(method, url.trim_end_matches('/'), headers, body)?;
        if reply.status >= 400 {
            return Err(reply.error().text("message").unwrap_or("the control call failed").into());
        }
        Ok(reply.body)
    }
}
