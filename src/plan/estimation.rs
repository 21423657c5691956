//! A read that a member's scheduler estimator answers.

use std::time::Duration;

use serde_json::json;

use super::{Access, Query, Reach, Snapshot};
use crate::model::estimate::{ESTIMATE, ReplicaRequirements};
use crate::model::words::short_digest;
use crate::model::{Shared, Text};

#[derive(Clone)]
pub enum Estimation {
    /// How many of this Deployment's pods have been unschedulable for longer than the threshold.
    Stuck { namespace: Text, name: Text, threshold: Duration },
    /// How many more such replicas fit.
    Room(Option<Shared<ReplicaRequirements>>),
}

impl Estimation {
    /// The read of its `Estimate`, whose name stands for the whole question.
    pub fn read(&self, member: Text) -> Query {
        let name = match self {
            Self::Stuck { namespace, name, threshold } => format!("stuck:{namespace}:{name}:{threshold:?}"),
            Self::Room(requirements) => format!("room:{}", short_digest(json!(requirements).to_string(), 8)),
        };
        Query { member, ..Query::one(&ESTIMATE, Text::default(), name.into()) }
    }

    /// The number of replicas, or why there is none.
    pub fn answer(&self, snapshot: &Snapshot, member: Text) -> Result<i64, String> {
        let name = self.read(member).name.unwrap_or_default();
        let estimate = snapshot
            .member(member)
            .get(&ESTIMATE, "", &name)
            .ok_or("the snapshot has no answer of its estimator to this question")?;
        estimate.failure.clone().map_or(Ok(estimate.replicas.into()), Err)
    }

    /// What any estimation needs. It is no matter for RBAC.
    pub fn access() -> Access {
        Access::new(&ESTIMATE, &["get"]).reach(Reach::Members).beyond_roles().depends_on("--unschedulable-threshold")
    }
}
