//! What the model reads, and what follows when it may not.

use super::index::{Index, Role};
use super::subject::Subject;
use crate::model::node::{NAMESPACE, NODE};
use crate::model::pod::{POD, Pod};
use crate::model::policy::{LIMIT_RANGE, PRIORITY_CLASS, RUNTIME_CLASS};
use crate::model::storage::{ATTACHMENT, CLAIM, CSI_CAPACITY, CSI_DRIVER, CSI_NODE, STORAGE_CLASS, VOLUME};
use crate::model::workload::{REPLICA_SET, REPLICATION_CONTROLLER, SERVICE, STATEFUL_SET};
use crate::model::{Kind, Text};
use crate::plan::{Access, Query, Reach, Scope, Snapshot};

static ALWAYS: [&Kind; 6] =
    [POD.kind(), NODE.kind(), SERVICE.kind(), REPLICATION_CONTROLLER.kind(), REPLICA_SET.kind(), STATEFUL_SET.kind()];
static FOR_VOLUMES: [&Kind; 7] = [
    CLAIM.kind(),
    VOLUME.kind(),
    STORAGE_CLASS.kind(),
    CSI_NODE.kind(),
    CSI_DRIVER.kind(),
    CSI_CAPACITY.kind(),
    ATTACHMENT.kind(),
];
static FOR_MANIFESTS: [&Kind; 3] = [LIMIT_RANGE.kind(), PRIORITY_CLASS.kind(), RUNTIME_CLASS.kind()];

fn all_kinds() -> impl Iterator<Item = &'static Kind> {
    ALWAYS.into_iter().chain([NAMESPACE.kind()]).chain(FOR_VOLUMES).chain(FOR_MANIFESTS)
}

/// Templates are large, and only a rehearsal of their workload needs them.
fn as_read(kind: &'static Kind) -> &'static Kind {
    if kind == REPLICA_SET.kind() || kind == STATEFUL_SET.kind() { kind } else { kind.detailed() }
}

/// Only pods and nodes are indispensable.
pub fn access() -> Vec<Access> {
    let access = |kind: &'static Kind| {
        let access = Access::list(as_read(kind)).reach(Reach::Everywhere);
        if kind == POD.kind() || kind == NODE.kind() { access } else { access.dispensable() }
    };
    all_kinds().map(access).collect()
}

/// For a pass about the pods that a cluster holds. Those have been admitted, so its role needs none of admission's kinds.
pub fn access_for_stored_pods() -> impl Iterator<Item = Access> {
    access().into_iter().map(|access| if FOR_MANIFESTS.contains(&access.kind) { access.beyond_roles() } else { access })
}

/// Unless `is_thorough`, volumes are read only if a pod that `is_judged` has some, namespaces only if a pod selects
/// them by label, and admission's kinds only for manifests. A list that is lacking in all namespaces is tried in the
/// scope's.
pub fn queries(have: &Snapshot, scope: &Scope, is_thorough: bool, is_judged: impl Fn(&Pod) -> bool) -> Vec<Query> {
    let pods = || have.cluster().all(&POD);
    let has_volumes = |pod: &Pod| pod.spec.scheduled_volumes().next().is_some();
    let mut kinds = ALWAYS.to_vec();
    if is_thorough || pods().any(|pod| has_volumes(&pod) && is_judged(&pod)) {
        kinds.extend(FOR_VOLUMES);
    }
    if is_thorough || pods().any(|pod| Role::of_terms(&pod).any(|(term, _)| term.namespace_selector.is_some())) {
        kinds.push(NAMESPACE.kind());
    }
    if is_thorough || pods().any(|pod| pod.metadata.uid.is_empty()) {
        kinds.extend(FOR_MANIFESTS);
    }
    let mut queries: Vec<Query> = kinds.into_iter().map(|kind| Query::all(as_read(kind))).collect();
    let lacking = queries.iter().filter(|query| query.kind.namespaced && have.lacks(query));
    queries.extend(lacking.filter_map(|query| Some(query.within(scope.namespace?))).collect::<Vec<_>>());
    queries
}

/// The model's kinds that could not be listed, each with the one namespace in which it could.
pub struct Unread(Vec<(&'static Kind, Option<Text>)>);

impl Unread {
    pub fn of(snapshot: &Snapshot) -> Self {
        let known_in = |kind: &Kind| {
            let mut answered = snapshot.answers().map(|(query, _)| query);
            answered.find(|query| query.kind == kind && !snapshot.lacks(query)).and_then(|query| query.namespace)
        };
        Self(all_kinds().filter(|kind| snapshot.lacks(&Query::all(kind))).map(|kind| (kind, known_in(kind))).collect())
    }

    /// The others count as empty from now on.
    pub fn mind_only(&mut self, kinds: &[&Kind]) {
        self.0.retain(|(kind, _)| kinds.contains(kind));
    }

    pub fn lacks(&self, kind: &Kind, namespace: Text) -> bool {
        self.0.iter().any(|(unread, known_in)| *unread == kind && *known_in != Some(namespace))
    }

    pub fn lacks_pods(&self) -> bool {
        self.lacks(&POD, Text::default())
    }

    /// One without which any verdict on this pod would be a guess.
    pub fn needed_for(&self, Subject { pod, refusal, .. }: &Subject, index: &Index<'_>) -> Option<&'static Kind> {
        if self.0.is_empty() {
            return None;
        }
        let (spec, affinity) = (&pod.spec, &pod.spec.affinity);
        let mut required = affinity.pod_affinity.required.iter().chain(affinity.pod_anti_affinity.required.iter());
        let needs = [
            (NODE.kind(), true),
            (CLAIM.kind(), spec.has_claims()),
            (VOLUME.kind(), spec.has_claims()),
            (STORAGE_CLASS.kind(), index.storage.claims_of(pod).any(|claim| !claim.is_bound())),
            (NAMESPACE.kind(), required.any(|term| term.namespace_selector.as_ref().is_some_and(|it| !it.is_empty()))),
            (LIMIT_RANGE.kind(), pod.metadata.uid.is_empty()),
            (PRIORITY_CLASS.kind(), refusal.is_some() && !spec.priority_class_name.is_empty()),
            (RUNTIME_CLASS.kind(), refusal.is_some() && !spec.runtime_class_name.is_empty()),
        ];
        needs
            .into_iter()
            .find(|(kind, is_needed)| *is_needed && self.lacks(kind, pod.metadata.namespace))
            .map(|it| it.0)
    }

    /// What is missing from an answer.
    pub fn in_words(&self) -> Option<String> {
        let describe = |(kind, known_in): &(&Kind, Option<Text>)| match known_in {
            Some(namespace) => format!("{} outside {namespace}", kind.plural),
            None => kind.plural.to_owned(),
        };
        let kinds: Vec<String> = self.0.iter().map(describe).collect();
        (!kinds.is_empty()).then(|| {
            format!(
                "the answer lacks {}, which could not be listed; `kubectl sched manifests place --rbac-only` prints a role that may",
                kinds.join(", ")
            )
        })
    }
}
