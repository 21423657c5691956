//! One pod's turn, or one gang's: it is judged against the ledger, and charged to it if released.

use std::sync::Arc;

use serde_json::json;

use super::books::Books;
use super::demand::Demand;
use super::precedence::Precedence;
use super::reach;
use super::view::{self, Standing};
use crate::model::pod::{POD, Pod};
use crate::model::quantity::Amounts;
use crate::model::words::{count, some_of};
use crate::model::{Handle, Text};
use crate::plan::{Action, Decision, Group, Outcome, Planner, reasons};

reasons! {
    /// In the order in which they are tried.
    pub enum PodReason {
        NamespaceTerminating: Skip,
        OtherGates: Wait,
        SidecarEvaluators: Wait,
        InvalidQuantity: Wait,
        InvalidQuota: Wait,
        GangIncomplete: Wait,
        ExceedsQuota: Wait,
        BehindEarlierPod: Wait,
        ControllerRunning: Wait,
        Fits: Act,
    }
}

pub struct Turn<'a, 'b> {
    books: &'a mut Books<'b>,
    precedence: &'a mut Precedence,
    /// Never empty, and all in one namespace.
    pods: &'a [Arc<Pod>],
    /// Of the first pod.
    standing: Standing,
    /// Of each pod, once it matters.
    usages: Vec<Arc<Amounts>>,
}

impl<'a, 'b> Turn<'a, 'b> {
    pub fn new(books: &'a mut Books<'b>, precedence: &'a mut Precedence, pods: &'a [Arc<Pod>], place: usize) -> Self {
        let standing = Standing { place, gang: books.gang_of(&pods[0]).map(Arc::new), ..Standing::default() };
        Self { books, precedence, pods, standing, usages: Vec::new() }
    }

    /// All its pods get the decision that the first does.
    pub fn take(mut self, planner: &mut Planner<'_>) {
        let mut first = match self.obstacle() {
            Some(wait) => wait,
            None => self.judge(planner),
        };
        if let Some(remark) = self.if_too_large(planner.max_changes()).filter(|_| first.outcome() == Outcome::Wait) {
            first.message = format!("{}; {remark}", first.message).into();
            self.standing.is_over_change_limit = true;
        }
        for (index, pod) in self.pods.iter().enumerate() {
            let mut decision = Decision { subject: POD.handle(pod), ..first.clone() };
            match decision.reason() {
                Some(PodReason::Fits) => {
                    decision.actions = vec![self.release(pod)];
                    self.books.locks.release(pod, planner.decisions.len());
                }
                Some(PodReason::ExceedsQuota | PodReason::OtherGates) => self.lose_promise(pod),
                Some(
                    PodReason::NamespaceTerminating
                    | PodReason::SidecarEvaluators
                    | PodReason::InvalidQuantity
                    | PodReason::InvalidQuota
                    | PodReason::GangIncomplete
                    | PodReason::BehindEarlierPod
                    | PodReason::ControllerRunning,
                )
                | None => {}
            }
            let standing = Standing {
                place: self.standing.place + index,
                priority: pod.spec.priority(),
                was_promised: self.books.is_promised(pod),
                demand: self.usages.get(index).cloned(),
                ..self.standing.clone()
            };
            planner.push(decision.with_facts(standing).in_groups([Group::whole(pod.metadata.namespace)]));
        }
    }

    /// A running controller releases promised pods without checking them again.
    fn lose_promise(&mut self, pod: &Pod) {
        if self.books.controller.lease().is_none() {
            self.books.locks.drop_promise(pod);
        }
    }

    fn subject(&self) -> Handle {
        POD.handle(&self.pods[0])
    }

    fn decision(&self, reason: PodReason, message: impl Into<String>) -> Decision {
        // Shared, since the pods of a queue wait in the same words.
        Decision::new(self.subject(), reason, Text::from(message.into()).as_str())
    }

    /// What decides before any usage is measured.
    fn obstacle(&self) -> Option<Decision> {
        let (books, pod) = (&self.books, &self.pods[0]);
        if reach::is_terminating(books.cluster, pod.metadata.namespace) {
            return Some(self.decision(PodReason::NamespaceTerminating, "its namespace is being deleted"));
        }
        if books.gate.others_of(pod).next().is_some() {
            let gates = some_of(books.gate.others_of(pod), 5);
            return Some(self.decision(PodReason::OtherGates, format!("it also waits at the gate {gates}")));
        }
        if books.settings.has_sidecar_evaluators {
            let why = "AAQ has sidecar evaluators, so only AAQ can tell its usage";
            return Some(self.decision(PodReason::SidecarEvaluators, why));
        }
        Decision::unreadable(&self.subject(), &books.locks.as_read(pod.metadata.namespace)?)
    }

    fn judge(&mut self, planner: &mut Planner<'_>) -> Decision {
        let (demand, usages) = match self.measure() {
            Ok(measured) => measured,
            Err(error) => {
                if planner.scope.has_namespace(self.pods[0].metadata.namespace) {
                    planner.errors.insert(format!("{error:#}"));
                }
                return self.decision(PodReason::InvalidQuantity, format!("{error:#}"));
            }
        };
        if let Some(wait) = self.doubt_about_quotas(&demand).or_else(|| self.if_incomplete()) {
            return wait;
        }
        self.usages = usages;
        let exceeded = demand.excesses(&self.books.ledger);
        if *self.books.last_exceeded != exceeded {
            self.books.last_exceeded = exceeded.into();
        }
        self.standing.exceeded = self.books.last_exceeded.clone();
        if !self.standing.exceeded.is_empty() {
            if !self.standing.never_fits() {
                self.precedence.claim(&self.subject(), &demand, &self.standing.exceeded);
            }
            let wait = self.decision(PodReason::ExceedsQuota, self.standing.shortfall());
            return if self.books.standing_by_for().is_some() { wait } else { wait.announced() };
        }
        self.standing.behind = self.precedence.blocker(&self.books.ledger, &demand);
        match &self.standing.behind {
            Some(blocker) => self.decision(PodReason::BehindEarlierPod, view::behind(blocker)),
            None => self.admit(&demand, planner),
        }
    }

    fn measure(&mut self) -> anyhow::Result<(Demand, Vec<Arc<Amounts>>)> {
        let (mut demand, mut usages) = (Demand::default(), Vec::new());
        for pod in self.pods {
            let usage = self.books.meter.usage(pod)?;
            demand.add(&self.books.ledger.covering(pod), &usage, self.books.is_promised(pod));
            usages.push(usage);
        }
        Ok((demand, usages))
    }

    fn doubt_about_quotas(&self, demand: &Demand) -> Option<Decision> {
        let accounts = || demand.shares.keys().map(|index| &self.books.ledger.accounts[*index]);
        if let Some(why) = accounts().find_map(|account| account.invalid.as_ref()) {
            return Some(self.decision(PodReason::InvalidQuota, why));
        }
        let why = accounts().find_map(|account| account.unknown.as_ref())?;
        Some(self.decision(PodReason::InvalidQuantity, format!("the usage of its quota is unknown because of {why}")))
    }

    fn if_incomplete(&self) -> Option<Decision> {
        let gang = self.standing.gang.as_ref()?;
        let lacking = Some(gang.lacking(self.pods)).filter(|lacking| *lacking > 0)?;
        let (who, size) = (self.standing.who(), count(gang.size, "pod"));
        Some(self.decision(PodReason::GangIncomplete, format!("{who} lacks {lacking} of its {size}")))
    }

    fn if_too_large(&self, max_changes: Option<usize>) -> Option<String> {
        let (gang, most) = self.standing.gang.as_ref().zip(max_changes)?;
        let needed = self.pods.len().saturating_add(gang.lacking(self.pods));
        (needed > most).then(|| format!("a gang of {} can never go under --max-changes {most}", count(needed, "pod")))
    }

    fn admit(&mut self, demand: &Demand, planner: &mut Planner<'_>) -> Decision {
        let fits = if self.books.misses_quotas {
            "no quota that could be listed holds it back".to_owned()
        } else if demand.shares.is_empty() {
            "no quota covers it".to_owned()
        } else {
            format!("{} fits every quota that covers it", self.standing.who())
        };
        if let Some(lease) = self.books.standing_by_for() {
            let message = format!("{fits}, but AAQ's controller is at work (Lease {})", lease.metadata.path());
            return self.decision(PodReason::ControllerRunning, message);
        }
        let releases: Vec<Action> = self.pods.iter().map(|pod| self.release(pod)).collect();
        let changes: Vec<(&Handle, &[Action])> =
            releases.iter().map(|release| (&release.target, std::slice::from_ref(release))).collect();
        match planner.admit_together(&changes) {
            Ok(()) => {
                demand.charge(&mut self.books.ledger, self.pods[0].metadata.namespace);
                self.decision(PodReason::Fits, fits)
            }
            Err(hold) => {
                self.renew_yielded_promises();
                hold.decision(self.subject(), &fits)
            }
        }
    }

    /// Nobody else needed their quota.
    fn renew_yielded_promises(&mut self) {
        for (pod, usage) in self.pods.iter().zip(&self.usages) {
            let books = &mut self.books;
            if books.yields(pod) && books.locks.names(pod) && !books.is_promised(pod) {
                books.locks.keep_promise(pod);
                books.ledger.charge(&books.ledger.covering(pod), pod.metadata.namespace, usage);
            }
        }
    }

    fn release(&self, pod: &Arc<Pod>) -> Action {
        let mut release = Action::patch(&POD.handle(pod), json!({"spec": {"schedulingGates": null}}));
        release.bundle = self.standing.gang.as_ref().map(|gang| gang.name.to_string().into());
        release.is_handed_on = self.books.controller.is_installed();
        release
    }
}
