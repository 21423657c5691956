//! KubeVirt's Application-Aware Quota: releases the gated pods that fit their quotas.

mod admission;
mod books;
mod controller;
mod demand;
mod explain;
mod gangs;
mod gauges;
mod keys;
mod kinds;
mod kubevirt;
mod ledger;
mod locks;
mod machines;
mod meter;
mod precedence;
mod queue;
mod reach;
mod selectors;
mod setup;
mod sight;
pub mod standalone;
mod status;
#[cfg(test)]
mod tests;
mod turn;
mod usage;
mod view;
mod workloads;

use anyhow::Result;

use self::books::Books;
pub use self::kinds::Calculator;
use self::kinds::{AAQ, CLUSTER_QUOTA, LOCK, QUOTA};
use self::kubevirt::{KUBEVIRT, MIGRATION, VMI};
pub use self::precedence::Discipline;
use crate::model::event::EVENT;
use crate::model::fields::annotation_path;
use crate::model::node::NAMESPACE;
use crate::model::pod::{POD, POD_RESIZE_PATHS, Pod};
use crate::model::workload::JOB;
use crate::model::{Kind, Text, Time};
use crate::plan::{
    Access, Consequences, Decision, Explanation, Gauge, Group, Outline, Pass, Planner, Question, Reach, Reader, Reads,
    Scope, Setup, Snapshot,
};

pub const DEFAULT_GATE: &str = "ApplicationAwareQuotaGate";

const UNDER_AAQ: &str = "under AAQ's webhook only its controller may lift the gate: try --as system:serviceaccount:AAQ_NAMESPACE:aaq-controller";

const SHARED_QUOTAS: &str = "locks and pods are read in every namespace that shares a cluster quota (a CronJob then needs \
                             --scope cluster); `kubectl sched check gate -A` lists missing permissions";

pub struct Gate {
    pub name: Text,
    pub discipline: Discipline,
    pub whole_jobs: bool,
    pub calculator: Option<Calculator>,
    pub ignore_controller: bool,
    /// Where AAQ's controller has its lease; `None` for anywhere.
    pub controller_namespace: Option<Text>,
    /// Whether `--with` is given, which may name workloads.
    pub has_overlay: bool,
    /// The kinds that `explain` is asked about, as the user spelt them.
    pub explained: Option<Vec<Text>>,
}

impl Gate {
    fn holds(&self, pod: &Pod) -> bool {
        pod.spec.scheduling_gates.iter().any(|gate| gate.name == self.name)
    }

    /// The pod's other gates.
    fn others_of<'a>(&self, pod: &'a Pod) -> impl Iterator<Item = Text> + use<'a> {
        let own = self.name;
        pod.spec.scheduling_gates.iter().map(|gate| gate.name).filter(move |name| *name != own)
    }
}

impl Reader for Gate {
    fn name(&self) -> &'static str {
        "gate"
    }

    fn access(&self) -> Vec<Access> {
        let shared = |kind: &'static Kind| Access::list(kind).reach(Reach::ScopeAndSharers);
        let mut optional = vec![
            shared(&LOCK).hint(SHARED_QUOTAS),
            Access::new(&LOCK, &["create"]),
            Access::patch(&LOCK, "status"),
            Access::list(&QUOTA),
            Access::patch(&QUOTA, "status"),
            Access::list(&CLUSTER_QUOTA),
            Access::patch(&CLUSTER_QUOTA, "status"),
            Access::list(&AAQ),
            controller::access(self.controller_namespace),
        ];
        if self.calculator != Some(Calculator::Ignore) {
            optional.extend(
                [shared(&VMI), shared(&MIGRATION)].map(|access| access.situational().depends_on("--vmi-calculator")),
            );
        }
        if self.calculator.is_none_or(|chosen| chosen == Calculator::GuestEffectiveResources) {
            optional
                .push(Access::list(&KUBEVIRT).reach(Reach::Everywhere).situational().depends_on("--vmi-calculator"));
        }
        let gate_name = self.name;
        let always = [
            shared(&POD).admitting(move |pod, origins| {
                if origins.real.is_none() {
                    admission::admit(gate_name, pod);
                }
                Vec::new()
            }),
            Access::new(&POD, &["patch"]).hint(UNDER_AAQ),
            Access::list(&NAMESPACE),
            Access::new(&EVENT, &["list", "create"]),
        ];
        let jobs = self.whole_jobs.then(|| Access::list(JOB.detailed()).depends_on("--whole-jobs"));
        let workloads = if self.has_overlay { workloads::access() } else { Vec::new() };
        let own = always.into_iter().chain(jobs).chain(optional.into_iter().map(Access::optional));
        own.map(|access| if self.explained.is_some() { sight::widened(access) } else { access })
            .chain(workloads)
            .collect()
    }

    fn reads(&self, have: &Snapshot, asked: &Scope) -> Result<Reads> {
        let (first, are_more_due) =
            if self.explained.is_some() { sight::first_reads(self, have, asked) } else { (Vec::new(), true) };
        let mut reads = Reads::from([first, workloads::queries(have, asked)].concat());
        if !are_more_due {
            return Ok(reads);
        }
        let scope = &sight::horizon(self, have, asked);
        reads.queries.extend(reach::reads(have, scope, self.calculator)?);
        for quota in have.cluster().all(&CLUSTER_QUOTA) {
            let keys = quota.spec.selector.annotations.iter().map(|(key, _)| annotation_path(key));
            reads.fields.extend(keys.map(|path| NAMESPACE.field(&path)));
        }
        if have.cluster().all(&POD).any(|pod| pod.spec.resources.is_some()) {
            reads.fields.extend(POD_RESIZE_PATHS.iter().map(|path| POD.field(path)));
        }
        reads.queries.extend(controller::query(self, have));
        gangs::add_reads(self, have.cluster(), scope, &mut reads);
        Ok(reads)
    }

    fn setup(&self) -> Option<&dyn Setup> {
        Some(self)
    }

    fn consequences(&self, imagined: &Snapshot, now: Time) -> Result<Consequences> {
        workloads::consequences(self.name, imagined, now)
    }
}

impl Pass for Gate {
    fn outline(&self) -> Outline {
        Outline::new(view::TABLES, "gated pods", explain::kinds())
    }

    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()> {
        let (cluster, scope) = (snapshot.cluster(), &sight::horizon(self, snapshot, planner.scope));
        let mut books = Books::open(self, snapshot, scope, planner.now, planner.earlier)?;
        planner.warnings.extend(books.controller.warning(self, cluster));
        queue::decide(&mut books, scope, planner);
        planner.warnings.extend(keys::warnings(&books, planner.scope));
        if books.settings.has_sidecar_evaluators {
            return Ok(());
        }
        let in_play =
            |namespace: Text| reach::is_selected(scope, namespace) && !reach::is_terminating(cluster, namespace);
        // `explain` sees beyond its scope, and a fault out there is not its concern.
        for account in books.ledger.accounts.iter().filter(|account| account.is_in(planner.scope) || account.is_sound())
        {
            let groups: Vec<Group> =
                account.namespaces.iter().copied().filter(|name| in_play(*name)).map(Group::whole).collect();
            if let (Some(why), None) = (&account.unknown, &account.invalid) {
                planner.errors.insert(format!("the usage of {} is unknown: {why}", account.quota));
            } else if !groups.is_empty() {
                planner.errors.extend(account.invalid.clone());
                planner.push(status::decide(account, &books.controller).in_groups(groups));
            }
        }
        if !snapshot.serves(&LOCK) {
            planner.warn(format!(
                "this cluster does not serve {}, so no lock keeps other passes from overspending a quota",
                LOCK.resource()
            ));
        } else if books.standing_by_for().is_none() {
            books.locks.add_takes(&mut planner.decisions);
            let on_locks = books.locks.decisions(in_play, books.controller.lease().is_none());
            on_locks.into_iter().for_each(|decision| planner.push(decision));
        }
        Ok(())
    }

    fn gauges(&self, decisions: &[Decision], now: Time) -> Vec<Gauge> {
        gauges::of(decisions, now)
    }

    fn explain(&self, question: &Question<'_>) -> Result<Vec<Explanation>> {
        explain::explain(self, question)
    }
}
