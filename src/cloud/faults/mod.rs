//! What cannot be provoked on Azure: errors, throttling, delays, lost connections, late failures and slow reads.

mod lag;
mod spec;

pub use spec::{Spec, late_failure};

use super::Answer;
use super::pipeline::Served;
use super::pipeline::commit::How;
use crate::arm::{Request, Response, Target};
use crate::json::{Value, json};
use crate::providers::type_of;
use crate::world::{Ending, World};
use http::Method;
use lag::Lagging;
use spec::Effect;

/// Each request is compared with every fault.
const MAX_FAULTS: usize = 1000;

/// The fault that a request met.
#[derive(Clone, Copy)]
pub struct Met {
    pub id: u64,
    /// The fault made the answer.
    pub answered: bool,
}

struct Fault {
    id: u64,
    spec: Spec,
    method: Option<Method>,
    pattern: Vec<String>,
    effect: Effect,
    skip: u64,
    /// `None` for always.
    remaining: Option<u64>,
    hits: u64,
}

/// The faults that have hits left, in the order in which they were set.
#[derive(Default)]
pub struct Faults {
    waiting: Vec<Fault>,
    added: u64,
    lagging: Lagging,
}

impl Faults {
    pub fn add(&mut self, spec: Spec) -> Result<Value, String> {
        if self.waiting.len() >= MAX_FAULTS {
            return Err(format!("a tenant holds up to {MAX_FAULTS} faults"));
        }
        let fault = Fault {
            id: self.added + 1,
            method: spec.method()?,
            pattern: spec.pattern()?,
            effect: spec.effect()?,
            skip: spec.skip(),
            remaining: spec.count()?,
            hits: 0,
            spec,
        };
        let shown = fault.to_json();
        self.added = fault.id;
        self.waiting.push(fault);
        Ok(shown)
    }

    pub fn list(&self) -> Vec<Value> {
        self.waiting.iter().map(Fault::to_json).collect()
    }

    /// Removes one fault or all, and shows what they hid. False if there never was such a fault.
    pub fn remove(&mut self, id: Option<u64>) -> bool {
        self.waiting.retain(|fault| id.is_some_and(|id| id != fault.id));
        self.lagging.forget(id);
        id.is_none_or(|id| (1..=self.added).contains(&id))
    }

    /// Runs `serve` under the faults that match. Returns the answer, and what the journal is to keep.
    pub fn around(
        &mut self,
        world: &mut World,
        request: &Request,
        target: &Target,
        serve: impl FnOnce(&mut World) -> Served,
    ) -> (Answer, Served, Option<Met>) {
        let on_the_wire =
            self.take(request, target, |effect| matches!(effect, Effect::Answer { .. } | Effect::Delay(_)));
        match on_the_wire {
            Some((id, Effect::Answer { error, takes_effect })) => {
                let lost = || Response::empty(0).into();
                let mut served = if takes_effect { self.serve(world, request, target, serve).0 } else { lost() };
                served.response = error.as_ref().map_or_else(|| Response::empty(0), |error| error.to_response());
                let answer = if error.is_some() { Answer::Reply(served.response.clone()) } else { Answer::Drop };
                (answer, Served { error, ..served }, Some(Met { id, answered: true }))
            }
            Some((id, Effect::Delay(delay))) => {
                let (served, met) = self.serve(world, request, target, serve);
                (Answer::Delayed(delay, served.response.clone()), served, met.or(Some(Met { id, answered: false })))
            }
            _ => {
                let (mut served, met) = self.serve(world, request, target, serve);
                let headers = std::mem::take(&mut served.response.headers);
                (Answer::Reply(Response { headers, ..served.response.clone() }), served, met)
            }
        }
    }

    /// A late failure or a lag waits for a request that starts an operation or creates a resource.
    fn serve(
        &mut self,
        world: &mut World,
        request: &Request,
        target: &Target,
        serve: impl FnOnce(&mut World) -> Served,
    ) -> (Served, Option<Met>) {
        let reads = matches!(request.method, Method::GET | Method::HEAD);
        if reads && let Some((error, met)) = self.lagging.miss(world, target) {
            return (error.into(), Some(met));
        }
        let (mut served, mut met) = (serve(world), None);
        if reads && target.tail.is_some() {
            met = self.lagging.omit(world, &mut served.response);
        }
        if let Some(operation) = served.started
            && let Some((id, Effect::Fail(error))) =
                self.take(request, target, |effect| matches!(effect, Effect::Fail(_)))
        {
            world.operations.set_fate(operation, Ending::Failed(error.shaped(type_of(&target.id).errors)));
            met = Some(Met { id, answered: false });
        }
        if served.changes.iter().any(|change| matches!(change.how, How::Created) && change.id == target.id)
            && let Some((id, Effect::Lag(lag))) = self.take(request, target, |effect| matches!(effect, Effect::Lag(_)))
        {
            self.lagging.hide(world, &target.id, lag, id);
            met = Some(Met { id, answered: false });
        }
        (served, met)
    }

    /// Uses up one hit of the first fault that matches and has nothing left to skip.
    fn take(&mut self, request: &Request, target: &Target, applies: fn(&Effect) -> bool) -> Option<(u64, Effect)> {
        let position =
            self.waiting.iter_mut().position(|fault| applies(&fault.effect) && fault.is_hit_by(request, target))?;
        let fault = self.waiting.get(position)?;
        let taken = (fault.id, fault.effect.clone());
        if fault.remaining == Some(0) {
            self.waiting.remove(position);
        }
        Some(taken)
    }
}

impl Fault {
    fn is_hit_by(&mut self, request: &Request, target: &Target) -> bool {
        let tail = target.tail.as_deref().map(str::to_lowercase);
        let mut segments = tail.as_deref().into_iter().chain(target.id.key().rsplit('/'));
        let mut pattern = self.pattern.iter().rev();
        if self.method.as_ref().is_some_and(|method| method != request.method)
            || !pattern.all(|wanted| segments.next().is_some_and(|segment| wanted == "*" || wanted == segment))
        {
            return false;
        }
        if self.skip > 0 {
            self.skip -= 1;
            return false;
        }
        self.hits += 1;
        self.remaining = self.remaining.map(|left| left - 1);
        true
    }

    fn to_json(&self) -> Value {
        let mut shown = json!({"id": self.id, "hits": self.hits});
        shown.merge(&json!(self.spec));
        shown.set("remaining", self.remaining);
        shown
    }
}
