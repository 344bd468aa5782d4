//! One authenticated ARM request, with the world that it reads.

use crate::arm::filter::Filter;
use crate::arm::{ApiVersion, ArmError, ErrorShape, Request, ResourceId, Target, Warning};
use crate::json::{NULL, Value};
use crate::world::World;
use std::cell::RefCell;
use uuid::Uuid;

/// The service principal that a token was issued to.
#[derive(Clone, Debug)]
pub struct Caller {
    pub tenant: Uuid,
    pub client_id: String,
    pub object_id: Uuid,
}

pub struct Call<'a> {
    pub world: &'a World,
    pub request: &'a Request,
    pub caller: &'a Caller,
    pub target: &'a Target,
    pub version: ApiVersion,
    pub warnings: RefCell<Vec<Warning>>,
    /// Parsed before the tenant was locked.
    pub body: &'a serde_json::Result<Value>,
}

impl<'a> Call<'a> {
    pub fn new(
        world: &'a World,
        request: &'a Request,
        body: &'a serde_json::Result<Value>,
        caller: &'a Caller,
        target: &'a Target,
        version: ApiVersion,
    ) -> Self {
        Self { world, request, caller, target, version, warnings: RefCell::default(), body }
    }

    pub fn id(&self) -> &'a ResourceId {
        &self.target.id
    }

    /// The body before any normalising: with read-only fields, nulls and empty strings.
    pub fn raw_body(&self) -> &Value {
        self.body.as_ref().unwrap_or(NULL)
    }

    /// The stored document that the path addresses, or null. For a route under a stored resource it exists.
    pub fn document(&self) -> Value {
        self.world.document(self.id()).unwrap_or_default()
    }

    pub fn filter(&self) -> Result<Option<Filter>, ArmError> {
        let parsed = self.request.query("$filter").map(|text| Filter::parse(&text)).transpose();
        parsed.map_err(|reason| {
            let message = format!("The $filter is invalid: {reason}.");
            ArmError::new(400, "InvalidFilterInQueryString", message).shaped(ErrorShape::Gateway)
        })
    }
}
