//! Requests to one tenant take turns, and those that wait hold no thread that serves connections.

use foldhash::HashMap;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use tokio::sync::oneshot;
use uuid::Uuid;

type Job = Box<dyn FnOnce() + Send>;

/// A tenant has a line, even an empty one, for as long as some thread works for it.
#[derive(Clone, Default)]
pub struct Turns(Arc<Mutex<HashMap<Uuid, VecDeque<Job>>>>);

impl Turns {
    /// Runs `work` at once if the tenant is free, and otherwise after what waits already. A `brief` piece of work
    /// starts no line, since waiting for it costs less than changing threads. `work` must not panic.
    pub async fn take<T: Send + 'static>(
        &self,
        tenant: Uuid,
        brief: bool,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<T> {
        let waiting = {
            let mut lines = self.0.lock();
            let Some(line) = lines.get_mut(&tenant) else {
                lines.extend((!brief).then(|| (tenant, VecDeque::new())));
                drop(lines);
                let result = work();
                if !brief {
                    self.hand_over(tenant);
                }
                return Ok(result);
            };
            let (done, waiting) = oneshot::channel();
            line.push_back(Box::new(move || drop(done.send(work()))));
            waiting
        };
        waiting.await.map_err(io::Error::other)
    }

    /// One thread works off what has come meanwhile. The world stays in its core's cache, and the other cores read
    /// the next requests and write the answers.
    fn hand_over(&self, tenant: Uuid) {
        if let Some(first) = self.next(tenant) {
            let turns = self.clone();
            tokio::task::spawn_blocking(move || {
                first();
                std::iter::from_fn(|| turns.next(tenant)).for_each(|job| job());
            });
        }
    }

    /// Ends the line if nothing waits in it.
    fn next(&self, tenant: Uuid) -> Option<Job> {
        let mut lines = self.0.lock();
        let next = lines.get_mut(&tenant)?.pop_front();
        if next.is_none() {
            lines.remove(&tenant);
        }
        next
    }
}

#[cfg(test)]
mod tests {
    use crate::arm::to_bytes;
    use crate::client::{Session, Transport};
    use crate::cloud::{Cloud, DEFAULT_TENANT};
    use crate::json::json;
    use crate::server::{Options, Server};
    use http::{HeaderMap, Method};
    use std::collections::VecDeque;
    use std::sync::Arc;

    const GROUP: &str = "/subscriptions/00000000-0000-4000-8000-000000000000/resourceGroups/g?api-version=2022-09-01";

    #[test]
    fn a_busy_tenant_holds_up_no_other_and_serves_its_line_in_order() {
        let cloud = Arc::new(Cloud::new(Default::default()));
        let server = Server::start(cloud.clone(), &Options::default()).unwrap();
        let put = |tenant: &str, padding: usize| {
            let transport = Transport::connect(&format!("http://{}", server.address())).unwrap();
            let body = to_bytes(&json!({"location": "westus2", "managedBy": "x".repeat(padding)}));
            Session::sign_in(transport, tenant)
                .unwrap()
                .send(Method::PUT, GROUP, HeaderMap::new(), body)
                .unwrap()
                .status
        };
        let line = || server.shared.turns.0.lock().get(&DEFAULT_TENANT).map(VecDeque::len);
        std::thread::scope(|scope| {
            let clients = cloud.with_tenant(DEFAULT_TENANT, jiff::Timestamp::now(), |_| {
                let clients = [100_000, 1, 2, 3, 4, 5].into_iter().enumerate().map(|(place, padding)| {
                    let client = scope.spawn(move || put("default", padding));
                    while line() != Some(place) {
                        assert!(!client.is_finished(), "client {place} did not wait in line");
                        std::thread::yield_now();
                    }
                    client
                });
                let clients: Vec<_> = clients.collect();
                assert_eq!(put("other", 0), 201);
                clients
            });
            let statuses: Vec<u16> = clients.into_iter().map(|client| client.join().unwrap()).collect();
            assert_eq!(statuses, [201, 200, 200, 200, 200, 200]);
        });
        let sizes = cloud.with_tenant(DEFAULT_TENANT, jiff::Timestamp::now(), |tenant| {
            tenant.journal.entries().map(|entry| entry.sent.as_ref().unwrap().len()).collect::<Vec<_>>()
        });
        assert!(sizes.len() == 6 && sizes[1..].is_sorted(), "{sizes:?}");
    }
}
