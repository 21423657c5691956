//! Takes pods in turn: whether the model can judge one, where it goes, and what that leaves for the next.

use std::cmp::Reverse;
use std::sync::Arc;

use super::filters;
use super::index::{Index, NodeId, Presence, Resident};
use super::judgement::Judgement;
use super::profile::Profiles;
use super::reads::Unread;
use super::subject::{Intake, Subject};
use super::turn::Turn;
use crate::model::pod::{POD, Pod};
use crate::model::quantity::Amounts;
use crate::model::storage::Claim;
use crate::model::words::count;
use crate::plan::Snapshot;

pub enum Ruling {
    /// No profile has the pod's scheduler name.
    OtherScheduler,
    Gated,
    /// With the reason.
    NotModelled(String),
    Judged(Judgement),
}

impl Ruling {
    pub fn node(&self) -> Option<NodeId> {
        match self {
            Self::Judged(judgement) => judgement.choice(),
            Self::OtherScheduler | Self::Gated | Self::NotModelled(_) => None,
        }
    }
}

/// What becomes of the pods that are leaving, by the time that a replacement's own predecessor is gone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Others {
    Stay,
    Leave,
}

pub struct Scheduler<'a> {
    pub index: Index<'a>,
    /// The pods of all namespaces that wait for a node, in the order of their turns.
    pub pending: Vec<Subject>,
    pub unread: Unread,
    intake: Intake<'a>,
    profiles: &'a Profiles,
}

impl<'a> Scheduler<'a> {
    pub fn new(snapshot: &'a Snapshot, profiles: &'a Profiles) -> Self {
        let (cluster, intake) = (snapshot.cluster(), Intake::new(snapshot.cluster()));
        let counted = cluster.all(&POD).filter(|pod| pod.is_bound() && !pod.has_ended());
        let mut index = Index::new(cluster, counted.map(|pod| intake.subject(&pod)));
        let mut pending: Vec<Subject> =
            cluster.all(&POD).filter(|pod| pod.is_pending()).map(|pod| intake.subject(&pod)).collect();
        // They come by namespace and name. Those that `--with` makes of workloads follow all that wait already.
        pending.sort_by_cached_key(|Subject { pod, .. }| {
            let (is_made, created) =
                (snapshot.imagined.made.contains(&POD.key(&pod.metadata)), pod.metadata.creation_timestamp);
            (is_made, Reverse(pod.spec.priority()), created.is_none(), created)
        });
        for subject in &pending {
            if let Some(node) = index.node_named(subject.pod.status.nominated_node_name)
                && !subject.pod.is_gated()
                && profiles.get(subject.pod.spec.scheduler_name).is_some()
            {
                index.sites[node].nominees.push(subject.clone());
            }
        }
        Self { index, pending, unread: Unread::of(snapshot), intake, profiles }
    }

    pub fn subject(&self, pod: &Arc<Pod>) -> Subject {
        self.intake.subject(pod)
    }

    /// What its controller would create in a pod's stead.
    pub fn replacement(&self, pod: &Pod) -> Subject {
        self.intake.replacement(pod)
    }

    pub(super) fn turn<'t>(&'t self, subject: &'t Subject) -> Option<Turn<'t>> {
        Some(Turn { index: &self.index, subject, profile: self.profiles.get(subject.pod.spec.scheduler_name)? })
    }

    pub fn judge(&self, subject: &Subject) -> Ruling {
        let Some(turn) = self.turn(subject) else { return Ruling::OtherScheduler };
        if subject.pod.is_gated() {
            return Ruling::Gated;
        }
        if let Some(why) = self.obstacle(turn) {
            return Ruling::NotModelled(why);
        }
        let judgement = Judgement::of(turn);
        match judgement.feasible.len() {
            nodes @ 1.. if self.unread.lacks_pods() => Ruling::NotModelled(format!(
                "{} would take it, but for the pods of other namespaces, which could not be listed",
                count(nodes, "node")
            )),
            _ => Ruling::Judged(judgement),
        }
    }

    /// Judges a pod, and counts it on its node if it has one.
    pub fn place(&mut self, subject: &Subject) -> Ruling {
        let ruling = self.judge(subject);
        if let Some(node) = ruling.node() {
            self.bind(subject, node);
        }
        ruling
    }

    /// Counts a pod on a node, and gives its claims the volumes that they would get there.
    pub fn bind(&mut self, subject: &Subject, node: NodeId) {
        let turn = self.turn(subject).filter(|_| subject.pod.spec.has_claims());
        for (claim, volume) in turn.map(|turn| filters::bindings_on(turn, node)).unwrap_or_default() {
            self.index.put_claim(claim);
            volume.into_iter().for_each(|volume| self.index.replace_volume(volume));
        }
        self.index.assume(subject, node);
    }

    /// Lets `look` see the ruling on a pod's replacement, in the cluster that it would meet, and then undoes all.
    ///
    /// Most controllers create it while the old pod terminates. If it fits nowhere then, it is judged again once that
    /// pod is gone, and the `others` that are leaving. A StatefulSet and a DaemonSet wait for that anyway.
    pub fn with_replacement<T>(
        &mut self,
        pod: &Pod,
        others: Others,
        look: impl FnOnce(&mut Self, &Subject, Ruling) -> T,
    ) -> T {
        let (mark, replacement, own) = (self.index.mark(), self.replacement(pod), self.index.id_of(pod));
        let mut early = None;
        if !pod.is_controlled_by("StatefulSet") && !pod.is_controlled_by("DaemonSet") {
            own.into_iter().for_each(|id| self.index.set_presence(id, Presence::Terminating));
            early = Some(self.judge(&replacement)).filter(|ruling| ruling.node().is_some());
        }
        let ruling = early.unwrap_or_else(|| {
            own.into_iter().for_each(|id| self.index.forget(id));
            if others == Others::Leave {
                self.index.let_leaving_go();
            }
            self.judge(&replacement)
        });
        let seen = look(self, &replacement, ruling);
        self.index.undo_to(mark);
        seen
    }

    /// Lets all pending pods take their nodes, as they would before anything that is rehearsed. Returns how many did.
    pub fn place_pending(&mut self) -> usize {
        std::mem::take(&mut self.pending).iter().filter(|subject| self.place(subject).node().is_some()).count()
    }

    /// The nodes that take no pod in the model because of a quantity that cannot be read, in words.
    pub fn flaws(&self) -> impl Iterator<Item = String> {
        self.index.nodes().filter(|node| self.index.sites[*node].is_unreadable()).filter_map(|node| {
            let site = &self.index.sites[node];
            let of_pod = |it: &Resident| Some(format!("pod {}: {}", it.pod.metadata.path(), it.needs.flaw.as_ref()?));
            let why =
                site.flaw.map(|flaw| flaw.to_string()).or_else(|| self.index.residents_of(node).find_map(of_pod))?;
            Some(format!("the room on node {} is unknown: {why}", site.name))
        })
    }

    fn obstacle(&self, turn: Turn<'_>) -> Option<String> {
        let (subject, spec) = (turn.subject, &turn.pod().spec);
        if !spec.resource_claims.is_empty() {
            Some("it has resource claims, and devices are not modelled".to_owned())
        } else if let Some(kind) = self.unread.needed_for(subject, &self.index) {
            Some(format!("{} could not be listed", kind.plural))
        } else if let Some(refusal) = subject.refusal {
            Some(format!("the API server would refuse it: {refusal}"))
        } else if let Some(flaw) = &subject.needs.flaw {
            Some(format!("its requests cannot be read: {flaw}"))
        } else if let Some((claim, flaw)) = self.index.storage.claims_of(turn.pod()).find_map(size_flaw) {
            Some(format!("the size of its claim {claim} cannot be read: {flaw:#}"))
        } else if let Some(unsupported) = &turn.profile.unsupported {
            Some(format!("its scheduler profile {unsupported}"))
        } else if spec.has_claims() && !turn.profile.handles_claims() {
            Some("it has claims, and its scheduler profile drops or reorders the volume plugins".to_owned())
        } else {
            None
        }
    }
}

fn size_flaw(claim: &Arc<Claim>) -> Option<(&str, anyhow::Error)> {
    Some((&claim.metadata.name, Amounts::parse(&claim.spec.resources.requests).err()?))
}
