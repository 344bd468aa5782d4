//! Requests to one tenant take turns, and those that wait hold no thread that serves connections.

use foldhash::HashMap;
use parking_lot::{Condvar, Mutex};
use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::oneshot;
use uuid::Uuid;

/// Waking a thread costs a tenth of a write, so while more wait, this many results are handed back at a time.
const DELIVERED_TOGETHER: usize = 3;

/// Clients that kept a tenant busy are about to send again, and would otherwise hold up each other's connections.
const LINGER: Duration = Duration::from_millis(2);

struct Job {
    brief: bool,
    run: Box<dyn FnOnce() -> Delivery + Send>,
}

/// Hands a result to the request that waits for it.
type Delivery = Box<dyn FnOnce()>;

#[derive(Default)]
struct Line {
    waiting: VecDeque<Job>,
    joined: Arc<Condvar>,
}

/// A tenant has a line, even an empty one, for as long as some thread works for it.
#[derive(Clone, Default)]
pub struct Turns(Arc<Mutex<HashMap<Uuid, Line>>>);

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
                lines.extend((!brief).then(|| (tenant, Line::default())));
                drop(lines);
                let result = work();
                if !brief {
                    self.hand_over(tenant);
                }
                return Ok(result);
            };
            let (done, waiting) = oneshot::channel();
            let run = move || -> Delivery {
                let result = work();
                Box::new(move || drop(done.send(result)))
            };
            line.waiting.push_back(Job { brief, run: Box::new(run) });
            line.joined.notify_one();
            waiting
        };
        waiting.await.map_err(io::Error::other)
    }

    /// One thread works off what has come meanwhile. The world stays in its core's cache, and the other cores read
    /// the next requests and write the answers.
    fn hand_over(&self, tenant: Uuid) {
        if let Some(first) = self.next_or_end(tenant, false) {
            let turns = self.clone();
            tokio::task::spawn_blocking(move || {
                let mut job = Some(first);
                while let Some(first) = job {
                    let lingers = !first.brief;
                    turns.run_some(tenant, first);
                    job = turns.next_or_end(tenant, lingers);
                }
            });
        }
    }

    fn run_some(&self, tenant: Uuid, first: Job) {
        let others = std::iter::from_fn(|| self.0.lock().get_mut(&tenant)?.waiting.pop_front());
        let jobs = std::iter::once(first).chain(others).take(DELIVERED_TOGETHER);
        let deliveries: Vec<Delivery> = jobs.map(|job| (job.run)()).collect();
        deliveries.into_iter().for_each(|deliver| deliver());
    }

    /// Ends the line if nothing waits in it, nor joins it while it `lingers`.
    fn next_or_end(&self, tenant: Uuid, lingers: bool) -> Option<Job> {
        let mut lines = self.0.lock();
        if let Some(line) = lines.get(&tenant).filter(|line| lingers && line.waiting.is_empty()) {
            line.joined.clone().wait_for(&mut lines, LINGER);
        }
        let next = lines.get_mut(&tenant)?.waiting.pop_front();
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
        let line = || server.shared.turns.0.lock().get(&DEFAULT_TENANT).map(|line| line.waiting.len());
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
