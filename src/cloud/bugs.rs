//! A bug costs one request, which gets a 501 because clients would retry a 500.

use super::Answer;
use crate::arm::ArmError;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub fn containing_bugs<T>(work: impl FnOnce() -> T) -> Result<T, ArmError> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| bug())
}

impl Answer {
    /// Writes a body that was left until after the tenant's turn.
    pub fn written(self) -> Self {
        match &self {
            Self::Reply(response) | Self::Delayed(_, response) if !response.body.is_readable() => {
                Self::Reply(bug().to_response())
            }
            _ => self,
        }
    }
}

fn bug() -> ArmError {
    ArmError::new(501, "ArmletBug", "armlet failed on this request. That is a bug in armlet, not Azure's answer.")
}

#[cfg(test)]
mod tests {
    use super::containing_bugs;
    use crate::arm::{ApiVersion, Body, ResourceId};
    use crate::cloud::testing::{Azure, NOW, cluster, cluster_body};
    use crate::json::Value;

    #[test]
    fn a_bug_under_the_lock_leaves_the_tenant_working() {
        let azure = Azure::new();
        let failed = containing_bugs(|| azure.cloud.with_tenant(azure.tenant, NOW, |_| panic!("a bug")));
        assert_eq!(failed.map_err(|error| error.status), Err::<(), _>(501));
        assert_eq!(azure.arm("PUT", &cluster("aks"), cluster_body()).0, 201);
    }

    #[test]
    fn a_bug_in_writing_an_answer_costs_only_that_answer() {
        let azure = Azure::new();
        azure.arm("PUT", &cluster("aks"), cluster_body());
        azure.cloud.with_tenant(azure.tenant, NOW, |tenant| {
            let resource = tenant.world.resources.get(&ResourceId::parse(&cluster("aks")).unwrap()).unwrap();
            resource.rendered(ApiVersion::parse("2025-10-01").unwrap(), || Body::deferred(0, || panic!("a bug")));
        });
        let (status, body) = azure.arm("GET", &cluster("aks"), Value::Null);
        assert_eq!((status, body.text("error.code")), (501, Some("ArmletBug")));
        assert_eq!(azure.read("requests").list("value").last().unwrap()["method"], "GET");
        assert_eq!(azure.arm("PUT", &cluster("aks"), cluster_body()).0, 200);
    }
}
