//! A world, with what armlet keeps beside it and never saves.

use super::Answer;
use super::faults::Faults;
use super::journal::{Journal, Redacted};
use super::pipeline::commit::Changed;
use super::pipeline::{self, Intake, settle};
use crate::arm::{ArmError, Request, closest};
use crate::json::{Value, json};
use crate::providers;
use crate::resource::Caller;
use crate::world::{Ending, Features, Settings, World};
use jiff::Timestamp;
use uuid::Uuid;

pub const DEFAULT_TENANT: Uuid = uuid::uuid!("a5a1e700-0000-4000-8000-000000000001");

/// A GUID is itself. A domain, or any other name, stands for a GUID of its own.
pub fn tenant_id(name: &str) -> Uuid {
    match name.to_lowercase().as_str() {
        "default" | "common" | "organizations" | "adfs" => DEFAULT_TENANT,
        name => name.parse().unwrap_or_else(|_| Uuid::new_v5(&Uuid::NAMESPACE_DNS, name.as_bytes())),
    }
}

/// `settings` under a JSON merge patch, if every key, rule id, preview flag and limit in it is known.
pub fn checked_settings(settings: &Settings, patch: &Value) -> Result<Settings, String> {
    let settings = settings.patched(patch)?;
    for id in settings.rules_off.iter().chain(&settings.rules_on) {
        providers::find_rule(id)?;
    }
    if let Features::Listed(flags) = &settings.features {
        flags.iter().try_for_each(|flag| providers::features::check_flag(flag))?;
    }
    let limits = || providers::rules().iter().flat_map(|rule| rule.limits).map(|limit| limit.name);
    if let Some(name) = settings.limits.keys().find(|name| limits().all(|known| known != *name)) {
        let hint = closest(name, limits()).map(|near| format!("; did you mean '{near}'?"));
        return Err(format!("there is no limit '{name}'{}", hint.unwrap_or_default()));
    }
    Ok(settings)
}

pub struct Tenant {
    pub world: World,
    pub journal: Journal,
    pub faults: Faults,
    /// In real time.
    pub last_used: Timestamp,
}

impl Tenant {
    pub fn new(id: Uuid, settings: Settings, now: Timestamp) -> Self {
        let world = World::new(id, settings, now);
        Self { world, journal: Journal::default(), faults: Faults::default(), last_used: now }
    }

    pub fn catch_up(&mut self, now: Timestamp) {
        self.last_used = now;
        self.world.clock.tick(now);
        self.settle();
    }

    pub fn settle(&mut self) {
        for (id, changes) in settle::settle(&mut self.world) {
            self.record_end(id, changes);
        }
    }

    /// Ends a running operation now.
    pub fn end(&mut self, id: Uuid, ending: Ending) {
        let changes = settle::end(&mut self.world, id, ending);
        self.record_end(id, changes);
    }

    fn record_end(&mut self, id: Uuid, changes: Vec<Changed>) {
        if let Some(operation) = self.world.operations.get(id) {
            self.journal.record_end(operation, changes);
        }
    }

    pub fn serve(&mut self, request: &Request, redacted: Redacted, caller: &Caller, intake: &Intake) -> Answer {
        let serve = |world: &mut World| pipeline::serve(world, request, caller, intake);
        let (answer, served, fault) = self.faults.around(&mut self.world, request, &intake.target, serve);
        self.journal.record(self.world.now(), redacted, served, fault);
        answer
    }

    /// Notes a request that never reached the pipeline, such as one without a valid token.
    pub fn turn_away(&mut self, request: &Request, error: ArmError) -> ArmError {
        let error = pipeline::as_settings_say(&self.world, error);
        self.journal.record(self.world.now(), Redacted::of(request), error.clone().into(), None);
        error
    }

    /// Its line in the list of tenants.
    pub fn outline(&self) -> Value {
        let id = self.world.tenant;
        json!({"id": id, "default": id == DEFAULT_TENANT, "requests": self.journal.tally.requests})
    }
}
