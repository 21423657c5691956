//! A workload that `--with` names stands for the pods that its controller would create.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{Made, Maker, Members, rollout};
use crate::model::pod::POD;
use crate::model::storage::CLAIM;
use crate::model::words::some_of;
use crate::model::workload::{CRON_JOB, REPLICA_SET, WORKLOADS, Workload};
use crate::model::{Handle, Key, Kind, Owner, Time, Typed};
use crate::plan::{Access, Consequences, Query, Snapshot};

/// As many as the largest supported cluster holds.
pub const MOST_NEW_PODS: usize = 150_000;

pub fn access(kind: &'static Kind) -> Access {
    Access::list(kind).dispensable().admitting(rollout::mark)
}

/// The workloads that `--with` names, with their kinds.
pub fn given(snapshot: &Snapshot) -> impl Iterator<Item = (&'static Typed<Workload>, &Handle)> {
    let typed = |given: &Handle| WORKLOADS.into_iter().find(|known| known.kind() == given.kind);
    snapshot.imagined.given.iter().filter_map(move |given| Some((typed(given)?, given)))
}

pub fn consequences(snapshot: &Snapshot, now: Time) -> Result<Consequences> {
    let (cluster, mut consequences, mut new_pods) = (snapshot.cluster(), Consequences::default(), 0);
    let named: HashSet<Key> = given(snapshot).map(|(_, handle)| handle.key()).collect();
    let (mut members, mut complete) = (None, Vec::new());
    for (kind, handle) in given(snapshot) {
        let meta = handle.meta();
        let Some(workload) = cluster.get(kind, &meta.namespace, &meta.name) else { continue };
        // Where a dump is given whole, the Deployment speaks for its ReplicaSets.
        let above = |owner: &Owner| Key {
            kind: owner.kind.as_str(),
            namespace: meta.namespace,
            name: owner.name.as_str().into(),
        };
        if workload.metadata.controller().is_some_and(|owner| named.contains(&above(owner))) {
            continue;
        }
        if [Query::all(kind), Query::all(kind).within(meta.namespace)].iter().any(|query| snapshot.lacks(query)) {
            consequences.warnings.push(format!("{} could not be listed, so {handle} is taken as given", kind.plural));
        }
        let mut live = members.get_or_insert_with(|| Members::new(cluster)).of(kind, meta);
        if workload.spec.rolls_out {
            consequences.gone.extend(live.iter().map(|pod| POD.key(&pod.metadata)));
        }
        if workload.spec.rolls_out || kind.kind() == CRON_JOB.kind() {
            live = &[];
        }
        let maker = Maker::new(cluster, kind, &workload, live, now)?;
        let shortfall = maker.shortfall();
        new_pods += shortfall;
        ensure!(new_pods <= MOST_NEW_PODS, "--with: {handle} brings the new pods above the limit of {MOST_NEW_PODS}");
        complete.extend((shortfall == 0).then_some(handle));
        for Made { pod, claims } in maker.pods().take(shortfall) {
            consequences.made.push(POD.handle(&Arc::new(pod)));
            consequences.made.extend(claims.into_iter().map(|claim| CLAIM.handle(&Arc::new(claim))));
        }
        consequences.made.extend(maker.replica_set.map(|set| REPLICA_SET.handle(&Arc::new(set))));
    }
    if !complete.is_empty() {
        consequences.warnings.push(format!("--with adds no pod for {}, since none is lacking", some_of(complete, 5)));
    }
    Ok(consequences)
}
