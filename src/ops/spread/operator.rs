//! `--operator`: the OpenShift operator that switches the pass on and carries its condition.

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;

use crate::model::condition::{Conditions, Wanted};
use crate::model::pod::POD;
use crate::model::{Handle, Meta, Text, Time, Typed, objects, slim};
use crate::plan::{Access, Action, Decision, Facts, Group, Query, Reason, Row, Snapshot, Step, reasons};
use crate::scheduling::budgets::Block;

slim! {
    pub struct Operator {
        metadata: Meta,
        spec: Management,
        status: Status,
    }

    pub struct Management {
        management_state: Text,
    }

    pub struct Status {
        conditions: Conditions,
    }
}

objects!(Operator);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct State {
    management_state: Text,
}

impl Facts for State {
    fn rows(&self) -> Vec<Row> {
        Row::one([self.management_state.to_string()])
    }
}

reasons! {
    enum OperatorReason {
        OperatorNotFound: Skip,
        UpToDate: Skip,
        SyncError: Act,
        AsExpected: Act,
    }
}

pub struct OperatorLink {
    kind: &'static Typed<Operator>,
    name: Text,
    condition: String,
}

impl OperatorLink {
    pub fn new(resource: &str, name: Text, controller: &str) -> Self {
        let resource = Text::from(resource.to_lowercase()).as_str();
        let (resource, group) = resource.split_once('.').unwrap_or((resource, "operator.openshift.io"));
        let kind = Box::leak(Box::new(Typed::new(group, "", "", resource).cluster_scoped()));
        Self { kind, name, condition: format!("{controller}Degraded") }
    }

    pub fn access(&self) -> [Access; 2] {
        let entries = [Access::new(self.kind, &["get"]).depends_on("--operator"), Access::patch(self.kind, "status")];
        entries.map(|access| Access { plural: plural_of(self.kind.plural), ..access.named(&self.name) })
    }

    pub fn query(&self) -> Query {
        Query::one(self.kind, Text::default(), self.name)
    }

    pub fn group(&self) -> Group {
        Group { namespace: Text::default(), name: self.name }
    }

    fn find(&self, snapshot: &Snapshot) -> Option<Arc<Operator>> {
        snapshot.cluster().get(self.kind, "", &self.name)
    }

    pub fn is_managed(&self, snapshot: &Snapshot) -> bool {
        self.find(snapshot).is_some_and(|operator| operator.spec.management_state == "Managed")
    }

    /// The last decision of the pass, after those about `pods`.
    pub fn decide(&self, snapshot: &Snapshot, pods: &[Decision], now: Time) -> Decision {
        let kind = snapshot.resolved(self.kind);
        match self.find(snapshot) {
            Some(operator) => self.judge(Handle { kind, object: operator.clone() }, &operator, pods, now),
            None => {
                let kind = if kind.is_resolved() { kind } else { kind.resolved("v1", kind.plural, kind.plural) };
                let missing = kind.named(Text::default(), &self.name, "");
                Decision::new(
                    missing,
                    OperatorReason::OperatorNotFound,
                    "the operator does not exist, so no pod is evicted",
                )
            }
        }
    }

    /// Judges again now that the evictions have their results.
    pub fn close(&self, decisions: &mut [Decision], now: Time) {
        let is_open = |decision: &Decision| {
            decision.facts::<State>().is_some() && decision.actions.iter().all(|action| action.result.is_none())
        };
        if let Some(index) = decisions.iter().rposition(is_open)
            && let Some(operator) = decisions[index].subject.downcast::<Operator>()
        {
            decisions[index] = self.judge(decisions[index].subject.clone(), &operator, decisions, now);
        }
    }

    fn judge(&self, subject: Handle, operator: &Operator, pods: &[Decision], now: Time) -> Decision {
        let blocked = pods.iter().find(|decision| *decision.subject.kind == *POD && is_blocked(decision));
        let message = blocked.map(|decision| format!("cannot evict {}", decision.subject.meta().path()));
        let reason = if blocked.is_some() { OperatorReason::SyncError } else { OperatorReason::AsExpected };
        let wanted = Wanted {
            name: &self.condition,
            holds: blocked.is_some(),
            reason: reason.name(),
            message: message.as_deref(),
            observed_generation: None,
        };
        let mut conditions = operator.status.conditions.clone();
        let said = match &message {
            Some(message) => format!("{} is True: {message}", self.condition),
            None => format!("{} is False", self.condition),
        };
        let decision = if conditions.says(&wanted)
            && conditions.field(&self.condition, "message") == wanted.message.unwrap_or("")
        {
            Decision::new(subject, OperatorReason::UpToDate, said)
        } else {
            conditions.set(&wanted, now);
            let patch = Action::patch_status(&subject, json!({"conditions": conditions}))
                .at(Step::Record)
                .summary()
                .bookkeeping();
            Decision::new(subject, reason, said).with_actions(vec![patch])
        };
        decision.with_facts(State { management_state: operator.spec.management_state })
    }
}

/// A guess, for `manifests`, which has no server to ask. The user may have given either number.
fn plural_of(word: &'static str) -> &'static str {
    let plural = match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if word == "dns" || ["ss", "x", "ch", "sh"].iter().any(|ending| word.ends_with(ending)) => {
            format!("{word}es")
        }
        _ if word.ends_with('s') => return word,
        _ => format!("{word}s"),
    };
    Text::from(plural).as_str()
}

fn is_blocked(decision: &Decision) -> bool {
    let mut results = decision.actions.iter().filter_map(|action| action.result.as_ref());
    decision.reason::<Block>().is_some() || results.any(|result| result.is_failure() || result.is_refusal())
}
