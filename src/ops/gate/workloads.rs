//! A workload in `--with` stands for its new pods, which arrive gated.

use anyhow::Result;

use super::admission;
use crate::model::node::NODE;
use crate::model::pod::POD;
use crate::model::workload::{DAEMON_SET, DEPLOYMENT, REPLICA_SET, WORKLOADS};
use crate::model::{Text, Time};
use crate::plan::{Access, Consequences, Query, Scope, Snapshot};
use crate::scheduling::workloads::overlay::{self, Incomplete};

/// No role needs these: without them, a workload is taken as it is given.
pub fn access() -> Vec<Access> {
    let workloads = WORKLOADS.into_iter().map(|kind| overlay::access(kind.detailed()));
    workloads.chain([Access::list(&NODE).dispensable()]).collect()
}

pub fn queries(have: &Snapshot, scope: &Scope) -> Vec<Query> {
    let mut queries = Vec::new();
    for (kind, given) in overlay::given(have).filter(|(_, given)| scope.has_namespace(given.meta().namespace)) {
        queries.push(Query::all(kind).within(given.meta().namespace));
        if kind.kind() == DEPLOYMENT.kind() {
            queries.push(Query::all(&REPLICA_SET).within(given.meta().namespace));
        } else if kind.kind() == DAEMON_SET.kind() {
            queries.push(Query::all(&NODE));
        }
    }
    queries.sort();
    queries.dedup();
    queries
        .into_iter()
        .map(|it| if it.kind == NODE.kind() { it } else { Query { kind: it.kind.detailed(), ..it } })
        .collect()
}

pub fn consequences(gate_name: Text, imagined: &Snapshot, now: Time) -> Result<Consequences> {
    let mut consequences = overlay::consequences(imagined, now, Incomplete::Warn, |_| false)?;
    if imagined.lacks(&Query::all(&NODE)) {
        consequences.warnings.push("nodes could not be listed, so a DaemonSet adds no pods".to_owned());
    }
    for made in consequences.made.iter_mut().filter(|made| made.kind == POD.kind()) {
        let mut pod = serde_json::to_value(made.object.as_ref())?;
        admission::admit(gate_name, &mut pod);
        made.object = POD.decode(&pod.to_string())?;
    }
    Ok(consequences)
}
