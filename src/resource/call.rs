//! One authenticated ARM request, with the world that it reads.

use crate::arm::filter::Filter;
use crate::arm::{ApiVersion, ArmError, ErrorShape, Request, ResourceId, Target, Warning};
use crate::json::Value;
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
    /// Before any normalising: with read-only fields, nulls and empty strings. Null unless it is a JSON object.
    pub raw_body: &'a Value,
}

impl<'a> Call<'a> {
    pub fn id(&self) -> &'a ResourceId {
        &self.target.id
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
