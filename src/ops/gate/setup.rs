//! For `check`: whether quotas can exist, and whether anything gates new pods. Without that, they limit nothing.

use std::collections::BTreeSet;

use super::kinds::{AAQ, CLUSTER_QUOTA, QUOTA};
use super::{DEFAULT_GATE, Gate};
use crate::model::node::NAMESPACE;
use crate::model::selector::LabelSelector;
use crate::model::words::some_of;
use crate::model::{Kind, List, Meta, Text, Typed, objects, slim};
use crate::plan::{Cluster, Query, Review, Scope, Setup, Snapshot};

const GROUP: &str = "admissionregistration.k8s.io";
/// Their version is whichever the server has.
static POLICY: Typed<Policy> = Typed::new(GROUP, "", "", "mutatingadmissionpolicies").cluster_scoped();
static BINDING: Typed<Binding> = Typed::new(GROUP, "", "", "mutatingadmissionpolicybindings").cluster_scoped();
static WEBHOOKS: Typed<Webhooks> =
    Typed::new(GROUP, "v1", "MutatingWebhookConfiguration", "mutatingwebhookconfigurations").cluster_scoped();
static NEEDED_TO_TELL: [&Kind; 4] = [POLICY.kind(), BINDING.kind(), WEBHOOKS.kind(), NAMESPACE.kind()];

const AAQS_WEBHOOKS: &str = "gating-mutator";

slim! {
    struct Policy {
        metadata: Meta,
        spec: PolicySpec,
    }

    struct PolicySpec {
        match_constraints: Matching,
        variables: Vec<Cel>,
        mutations: Vec<Mutation>,
    }

    struct Matching {
        namespace_selector: LabelSelector,
    }

    struct Mutation {
        apply_configuration: Cel,
        json_patch: Cel,
    }

    struct Cel {
        expression: String,
    }

    struct Binding {
        metadata: Meta,
        spec: BindingSpec,
    }

    struct BindingSpec {
        policy_name: String,
        match_resources: Matching,
    }

    struct Webhooks {
        metadata: Meta,
        webhooks: Vec<Webhook>,
    }

    struct Webhook {
        namespace_selector: LabelSelector,
        rules: Vec<Rule>,
    }

    struct Rule {
        operations: List<Text>,
        resources: List<Text>,
    }
}

objects!(Policy, Binding, Webhooks);

impl Policy {
    fn names(&self, gate: &str) -> bool {
        let mutations = self.spec.mutations.iter().flat_map(|it| [&it.apply_configuration, &it.json_patch]);
        mutations.chain(&self.spec.variables).any(|cel| cel.expression.split(['\'', '"']).any(|part| part == gate))
    }
}

impl Webhook {
    fn sees_new_pods_in(&self, namespace: &Meta) -> bool {
        let has = |list: &[Text], wanted: &str| list.iter().any(|it| *it == wanted || it.starts_with('*'));
        self.namespace_selector.matches(&namespace.labels)
            && self.rules.iter().any(|rule| has(&rule.operations, "CREATE") && has(&rule.resources, "pods"))
    }
}

impl Setup for Gate {
    fn queries(&self, scope: &Scope) -> Vec<Query> {
        let own = [QUOTA.kind(), CLUSTER_QUOTA.kind(), AAQ.kind()];
        own.into_iter().chain(NEEDED_TO_TELL).map(|kind| scope.list(kind)).collect()
    }

    fn review(&self, have: &Snapshot, scope: &Scope) -> Review {
        if !have.serves(&QUOTA) && !have.serves(&CLUSTER_QUOTA) {
            let lack = "no quota kind is served; see `manifests gate --standalone`";
            return Review { not_installed: Some(lack), ..Review::default() };
        }
        Review { warnings: Vec::from_iter(warning(self, have, scope)), ..Review::default() }
    }
}

fn warning(gate: &Gate, have: &Snapshot, scope: &Scope) -> Option<String> {
    let cluster = have.cluster();
    let all = cluster.all(&NAMESPACE).filter(|it| scope.has_namespace(it.metadata.name.as_str().into()));
    let (gated, mut open): (Vec<_>, Vec<_>) = all.partition(|it| is_gated(gate, cluster, &it.metadata));
    let mut place = scope.namespace.map(|name| format!(" in namespace {name}")).unwrap_or_default();
    if !gated.is_empty() {
        // Where some are gated, the others matter only if they have a quota.
        open.retain(|it| cluster.within(&QUOTA, it.metadata.name.as_str().into()).next().is_some());
        open.first()?;
        place = format!(" in namespace {}", some_of(open.iter().map(|it| &it.metadata.name), 5));
    }
    let unread: Vec<&str> =
        NEEDED_TO_TELL.iter().filter(|kind| have.lacks(&Query::all(kind))).map(|it| it.plural).collect();
    let suspects: BTreeSet<String> = open.iter().flat_map(|it| webhooks_of(cluster, &it.metadata)).collect();
    let doubt = if !unread.is_empty() {
        format!("{} could not be listed", unread.join(", "))
    } else if !suspects.is_empty() {
        format!("no policy does, but the webhook {} might", some_of(suspects, 3))
    } else if scope.namespace.is_some() && open.is_empty() {
        "it does not exist".to_owned()
    } else {
        return Some(format!("nothing gates new pods{place}, so they pass every quota; {}", remedy(gate, have)));
    };
    Some(format!("could not tell whether anything gates new pods{place}: {doubt}"))
}

fn remedy(gate: &Gate, have: &Snapshot) -> String {
    let cluster = have.cluster();
    let is_bound = |name: &str| cluster.all(&BINDING).any(|binding| binding.spec.policy_name == name);
    if cluster.all(&AAQ).next().is_some() {
        format!("see the namespaceSelector of the AAQ object, and whether its webhook {AAQS_WEBHOOKS} exists")
    } else if !have.serves(&POLICY) {
        format!(
            "this server has no MutatingAdmissionPolicy: enable that, or put the gate {} in pod templates",
            gate.name
        )
    } else if cluster.all(&POLICY).any(|policy| policy.names(&gate.name) && is_bound(&policy.metadata.name)) {
        "the policy of `manifests gate --standalone` wants the namespace label kubectl-sched/gate=enabled".to_owned()
    } else {
        let flag = if gate.name == DEFAULT_GATE { String::new() } else { format!(" -- --gate-name {}", gate.name) };
        format!("no policy adds the gate {}: apply `kubectl sched manifests gate --standalone{flag}`", gate.name)
    }
}

fn is_gated(gate: &Gate, cluster: Cluster<'_>, namespace: &Meta) -> bool {
    let selects = |matching: &Matching| matching.namespace_selector.matches(&namespace.labels);
    let mut bindings = cluster.all(&BINDING).filter(|binding| selects(&binding.spec.match_resources));
    let by_policy = bindings.any(|binding| {
        let policy = cluster.get(&POLICY, "", &binding.spec.policy_name);
        policy.is_some_and(|policy| selects(&policy.spec.match_constraints) && policy.names(&gate.name))
    });
    by_policy || gate.name == DEFAULT_GATE && webhooks_of(cluster, namespace).iter().any(|name| name == AAQS_WEBHOOKS)
}

/// The configurations with a webhook that may change new pods there.
fn webhooks_of(cluster: Cluster<'_>, namespace: &Meta) -> Vec<String> {
    let seeing = cluster.all(&WEBHOOKS).filter(|it| it.webhooks.iter().any(|hook| hook.sees_new_pods_in(namespace)));
    seeing.map(|it| it.metadata.name.to_string()).collect()
}
