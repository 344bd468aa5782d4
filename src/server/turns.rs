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
