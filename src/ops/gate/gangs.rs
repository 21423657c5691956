//! Pods that are released together or not at all.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::num::IntErrorKind;
use std::sync::Arc;

use serde::Serialize;

use super::Gate;
use crate::model::pod::{GROUP_SIZE_ANNOTATION, GROUP_SIZE_PATH, POD, Pod};
use crate::model::words::some_of;
use crate::model::workload::{JOB, SUCCEEDED, Workload};
use crate::model::{Owner, Text};
use crate::plan::{Cluster, Query, Reads, Scope};

const GROUP_LABEL: &str = "kueue.x-k8s.io/pod-group-name";

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub enum Bond {
    PodGroup,
    Job,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub struct GangName {
    #[serde(skip)]
    namespace: Text,
    pub kind: Bond,
    pub name: Text,
}

#[derive(Clone, Copy, Serialize)]
pub struct Gang {
    #[serde(flatten)]
    pub name: GangName,
    pub size: usize,
    /// Its ungated members that count towards the size.
    pub started: usize,
}

impl fmt::Display for GangName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Bond::PodGroup => write!(f, "pod group {}", self.name),
            Bond::Job => write!(f, "Job {}", self.name),
        }
    }
}

#[derive(Default)]
pub struct Gangs(HashMap<GangName, Gang>);

impl Gangs {
    pub fn new(gate: &Gate, cluster: Cluster<'_>) -> Self {
        let (mut gangs, mut by_leftovers) = (Self::default(), Self::default());
        for pod in cluster.all(&POD) {
            if let Some(name) = pod_group_of(&pod)
                && let Some(size) = stated_size(&pod)
            {
                if counts(&pod, name.kind) { gangs.note(name, size) } else { by_leftovers.note(name, size) }
            }
            if let Some((name, owner)) = job_of(&pod).filter(|_| gate.whole_jobs)
                && let Some(job) = cluster.get(&JOB, &name.namespace, &name.name)
                && owner.refers_to(&job.metadata)
            {
                gangs.note(name, size_of(&job));
            }
        }
        // A member that has failed may be left from an earlier run of another size, so it speaks only where no other does.
        for (name, gang) in by_leftovers.0 {
            gangs.0.entry(name).or_insert(gang);
        }
        for pod in cluster.all(&POD).filter(|pod| !pod.is_gated()) {
            if let Some(gang) = gangs.of(&pod, cluster).filter(|gang| counts(&pod, gang.name.kind)) {
                gangs.0.insert(gang.name, Gang { started: gang.started + 1, ..gang });
            }
        }
        gangs
    }

    /// Where members disagree, the largest size keeps the gang from being split.
    fn note(&mut self, name: GangName, size: usize) {
        let gang = self.0.entry(name).or_insert(Gang { name, size, started: 0 });
        gang.size = gang.size.max(size);
    }

    pub fn of(&self, pod: &Pod, cluster: Cluster<'_>) -> Option<Gang> {
        if self.0.is_empty() {
            return None;
        }
        let by_job = || {
            let (name, owner) = job_of(pod)?;
            let gang = self.0.get(&name)?;
            // An earlier Job of that name may have left pods.
            owner.refers_to(&cluster.get(&JOB, &name.namespace, &name.name)?.metadata).then_some(gang)
        };
        pod_group_of(pod).and_then(|name| self.0.get(&name)).or_else(by_job).copied()
    }

    /// For those of `pods` that look like a gang and are none.
    pub fn warnings<'a>(
        &self,
        gate: &Gate,
        cluster: Cluster<'_>,
        pods: impl Iterator<Item = &'a Arc<Pod>>,
    ) -> Vec<String> {
        let (mut groups, mut jobs) = (BTreeSet::new(), BTreeSet::new());
        let path = |name: GangName| format!("{}/{}", name.namespace, name.name);
        for pod in pods.filter(|pod| pod.is_live()) {
            groups.extend(pod_group_of(pod).filter(|name| !self.0.contains_key(name)).map(path));
            if gate.whole_jobs && self.of(pod, cluster).is_none() {
                jobs.extend(job_of(pod).map(|(name, _)| path(name)));
            }
        }
        let no_size = format!("a pod group without a positive integer in the annotation {GROUP_SIZE_ANNOTATION}");
        let lacking = [(no_size.as_str(), groups), ("a Job that was not found", jobs)];
        let found = lacking.into_iter().filter(|(_, names)| !names.is_empty());
        found
            .map(|(what, names)| format!("{what} is no gang, so its pods go one by one: {}", some_of(names, 5)))
            .collect()
    }
}

impl Gang {
    /// Its size less the members that have started, and less those of `candidates` that count.
    pub fn lacking(&self, candidates: &[Arc<Pod>]) -> usize {
        self.size.saturating_sub(self.started + candidates.iter().filter(|pod| counts(pod, self.name.kind)).count())
    }
}

/// Nobody replaces a pod group's member that has succeeded, whereas a Job's size shrinks.
fn counts(pod: &Pod, bond: Bond) -> bool {
    pod.is_live() || bond == Bond::PodGroup && pod.status.phase == "Succeeded"
}

fn pod_group_of(pod: &Pod) -> Option<GangName> {
    let name = *pod.metadata.labels.get(GROUP_LABEL).filter(|name| !name.is_empty())?;
    Some(GangName { namespace: pod.metadata.namespace, kind: Bond::PodGroup, name })
}

fn stated_size(pod: &Pod) -> Option<usize> {
    match pod.metadata.annotations.get(GROUP_SIZE_ANNOTATION)?.parse::<usize>() {
        Ok(size) => (size > 0).then_some(size),
        Err(error) => (*error.kind() == IntErrorKind::PosOverflow).then_some(usize::MAX),
    }
}

pub fn job_of(pod: &Pod) -> Option<(GangName, &Owner)> {
    let owner = pod.metadata.controller().filter(|owner| owner.kind == JOB.name)?;
    Some((GangName { namespace: pod.metadata.namespace, kind: Bond::Job, name: owner.name }, owner))
}

/// How many pods its controller keeps going at once.
fn size_of(job: &Workload) -> usize {
    let left = job.spec.completions.map_or(i32::MAX, |completions| completions.saturating_sub(job.status.succeeded));
    job.spec.parallelism.unwrap_or(1).min(left).try_into().unwrap_or(0)
}

/// Jobs are read after pods, so that the Job of a new pod is known.
pub fn add_reads(gate: &Gate, cluster: Cluster<'_>, scope: &Scope, reads: &mut Reads) {
    let mut with_jobs = BTreeSet::new();
    for pod in cluster.all(&POD).filter(|pod| gate.holds(pod) && scope.has_namespace(pod.metadata.namespace)) {
        reads.fields.extend(pod_group_of(&pod).map(|_| POD.field(GROUP_SIZE_PATH)));
        with_jobs.extend(job_of(&pod).filter(|_| gate.whole_jobs).map(|(name, _)| name.namespace));
    }
    if !with_jobs.is_empty() {
        reads.queries.extend(Query::all(JOB.detailed()).across(&with_jobs));
        reads.fields.insert(JOB.field(SUCCEEDED));
    }
}
