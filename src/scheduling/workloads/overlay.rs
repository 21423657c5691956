//! A workload that `--with` names stands for the pods that its controller would create.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{Made, Maker, Members, rollout};
use crate::model::pod::POD;
use crate::model::storage::{CLAIM, Claim, STORAGE_CLASS};
use crate::model::words::{count, some_of};
use crate::model::workload::{CRON_JOB, REPLICA_SET, WORKLOADS, Workload};
use crate::model::{Handle, Key, Kind, Owner, Text, Time, Typed};
use crate::plan::{Access, Consequences, Query, Snapshot};

/// As many as the largest supported cluster holds.
pub const MOST_NEW_PODS: usize = 150_000;

pub fn access(kind: &'static Kind) -> Access {
    Access::list(kind).dispensable().admitting(rollout::admit)
}

/// The workloads that `--with` names, with their kinds.
pub fn given(snapshot: &Snapshot) -> impl Iterator<Item = (&'static Typed<Workload>, &Handle)> {
    let typed = |given: &Handle| WORKLOADS.into_iter().find(|known| known.kind() == given.kind);
    snapshot.imagined.given.iter().filter_map(move |given| Some((typed(given)?, given)))
}

/// What to make of a workload without a template, which is most likely a patch for one that does not exist.
#[derive(Clone, Copy, PartialEq)]
pub enum Incomplete {
    Refuse,
    Warn,
}

struct Expansion<'a> {
    snapshot: &'a Snapshot,
    members: Members,
    now: Time,
    incomplete: Incomplete,
    consequences: Consequences,
    new_pods: i64,
    /// By namespace: workloads of different kinds may share a name.
    stems: HashSet<(Text, String)>,
    unchanged: Vec<&'a Handle>,
}

/// Of all the workloads but those that `is_spared`.
pub fn consequences(
    snapshot: &Snapshot,
    now: Time,
    incomplete: Incomplete,
    is_spared: impl Fn(&Handle) -> bool,
) -> Result<Consequences> {
    let named: HashSet<Key> = given(snapshot).map(|(_, handle)| handle.key()).collect();
    if named.is_empty() {
        return Ok(Consequences::default());
    }
    let (members, (consequences, new_pods, stems, unchanged)) = (Members::new(snapshot.cluster()), Default::default());
    let mut expansion = Expansion { snapshot, members, now, incomplete, consequences, new_pods, stems, unchanged };
    for (kind, handle) in given(snapshot).filter(|(_, handle)| !is_spared(handle)) {
        let (namespace, name) = (handle.meta().namespace, &handle.meta().name);
        let Some(workload) = snapshot.cluster().get(kind, &namespace, name) else { continue };
        // Where a dump is given whole, a Deployment speaks for its ReplicaSets.
        let key_of = |owner: &Owner| Key { kind: owner.kind.as_str(), namespace, name: owner.name.into() };
        if workload.metadata.controller().is_none_or(|owner| !named.contains(&key_of(owner))) {
            expansion.add(kind, handle, &workload)?;
        }
    }
    let Expansion { mut consequences, unchanged, .. } = expansion;
    if !unchanged.is_empty() {
        consequences.warnings.push(format!("--with adds no pod for {}, since none is lacking", some_of(unchanged, 5)));
    }
    Ok(consequences)
}

impl<'a> Expansion<'a> {
    fn add(&mut self, kind: &'static Kind, handle: &'a Handle, workload: &Workload) -> Result<()> {
        let (meta, Consequences { made, gone, warnings }) = (&workload.metadata, &mut self.consequences);
        let mut warn = |warning: String| warnings.push(format!("--with: {handle}: {warning}"));
        let is_unread = self.snapshot.lacks(&Query::all(kind).within(meta.namespace))
            || self.snapshot.answer(&Query::all(kind).within(meta.namespace)).is_none()
                && self.snapshot.lacks(&Query::all(kind));
        if is_unread {
            warn(format!("{} could not be read, so it is taken as it is given", kind.plural));
        }
        let live = self.members.of(kind, meta);
        let kept = if workload.spec.rolls_out || kind == CRON_JOB.kind() { &[] } else { live };
        let Some(mut maker) = Maker::new(self.snapshot.cluster(), kind, workload, kept, self.now) else {
            ensure!(is_unread || self.incomplete == Incomplete::Warn, "--with: {handle} has no pod template");
            warn("it has no pod template, so it adds no pods".to_owned());
            return Ok(());
        };
        if workload.spec.rolls_out {
            gone.extend(live.iter().map(|pod| POD.key(&pod.metadata)));
        }
        let shortfall = maker.shortfall();
        match shortfall {
            ..0 => warn(format!("it has {} too many, and which would go is not rehearsed", count(-shortfall, "pod"))),
            0 => self.unchanged.push(handle),
            1.. => self.new_pods += shortfall,
        }
        ensure!(
            self.new_pods <= MOST_NEW_PODS as i64,
            "--with: {handle} brings the new pods above the limit of {MOST_NEW_PODS}"
        );
        if let Some(node) = maker.fixed_node() {
            warn(format!("its template names node {node}, so its pods count there without being judged"));
        }
        if !self.stems.insert((meta.namespace, maker.stem.clone())) {
            maker.stem = format!("{}-{}", meta.name, kind.name.to_lowercase());
        }
        let mut binds_at_once = false;
        for Made { pod, claims } in maker.pods().take(shortfall.max(0) as usize) {
            let class_of = |claim: &Claim| self.snapshot.cluster().get(&STORAGE_CLASS, "", &claim.class()?);
            binds_at_once |= claims.iter().filter_map(class_of).any(|class| !class.waits_for_a_pod());
            made.push(POD.handle(&Arc::new(pod)));
            made.extend(claims.into_iter().map(|claim| CLAIM.handle(&Arc::new(claim))));
        }
        made.extend(maker.replica_set.map(|set| REPLICA_SET.handle(&Arc::new(set))));
        if binds_at_once {
            warn(
                "its new claims bind at once, to volumes that cannot be foreseen; its pods wait only until then"
                    .to_owned(),
            );
        }
        Ok(())
    }
}
