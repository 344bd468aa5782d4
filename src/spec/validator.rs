//! Checks a body against a JSON Schema.

use super::instance::Instance;
use crate::json::Value;
use jsonschema::error::ValidationErrorKind;

/// Enough to get past the violations that rules judge instead.
const MAX_VIOLATIONS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Problem {
    WrongType,
    Missing,
    /// A pattern or a bound.
    Constraint,
}

#[derive(Debug)]
pub struct Violation {
    pub problem: Problem,
    /// Dotted, without list positions.
    pub path: String,
    /// Never quotes the value, which may be a secret.
    pub reason: String,
}

pub struct Validator(Option<jsonschema::Validator<Instance>>);

impl Validator {
    pub fn compile(schema: &Value) -> Self {
        Self(
            jsonschema::options_for::<Instance>().with_draft(jsonschema::Draft::Draft202012).build(&schema.into()).ok(),
        )
    }

    pub fn check(&self, document: &Value) -> Vec<Violation> {
        let Some(validator) = self.0.as_ref().filter(|validator| !validator.is_valid(document)) else {
            return Vec::new();
        };
        let violations = validator.iter_errors(document).take(MAX_VIOLATIONS).map(|error| {
            let pointer = error.instance_path().to_string();
            let mut steps: Vec<&str> =
                pointer.split('/').skip(1).filter(|step| step.parse::<usize>().is_err()).collect();
            let problem = match error.kind() {
                ValidationErrorKind::Type { .. } => Problem::WrongType,
                ValidationErrorKind::Required { property } => {
                    steps.extend(property.as_str());
                    Problem::Missing
                }
                _ => Problem::Constraint,
            };
            Violation { problem, path: steps.join("."), reason: error.masked_with("the value").to_string() }
        });
        violations.collect()
    }
}
