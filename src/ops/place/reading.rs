//! What `place` and `capacity` read besides the model's own kinds, and what they say of the gaps in it.

use crate::model::budget::BUDGET;
use crate::model::pod::Pod;
use crate::model::workload::{CRON_JOB, DAEMON_SET, DEPLOYMENT, JOB, WORKLOADS, Workload};
use crate::model::{Kind, Typed};
use crate::plan::{Access, Conclusion, Planner, Query, Reach, Reads, Scope, Snapshot};
use crate::scheduling::profile::Profiles;
use crate::scheduling::workloads::overlay;
use crate::scheduling::{Scheduler, assumptions, budgets, reads};

static FOR_REHEARSALS: [&Kind; 5] = [BUDGET.kind(), DEPLOYMENT.kind(), DAEMON_SET.kind(), JOB.kind(), CRON_JOB.kind()];

#[derive(Default)]
pub struct Reading {
    /// A snapshot gets all that any later question could need.
    pub is_saving: bool,
    /// The kinds that the command line names.
    pub workloads: Vec<&'static Typed<Workload>>,
    /// From their templates, or otherwise.
    pub makes_pods: bool,
    pub needs_budgets: bool,
    /// Whether it answers all the same without pods and nodes, or with some that cannot be read.
    pub is_lenient: bool,
}

impl Reading {
    fn as_read(&self, kind: &'static Kind) -> &'static Kind {
        let is_among = |kinds: &[&Typed<Workload>]| kinds.iter().any(|known| known.kind() == kind);
        let has_templates = self.is_saving && is_among(&WORKLOADS) || self.makes_pods && is_among(&self.workloads);
        if has_templates { kind.detailed() } else { kind }
    }

    /// The same for all flags, so that one role serves every question.
    pub fn access(&self) -> Vec<Access> {
        let workloads = WORKLOADS.map(|kind| overlay::access(self.as_read(kind)));
        let budgets = if self.needs_budgets { budgets::access() } else { budgets::access().dispensable() };
        let all = workloads.into_iter().chain([budgets]).chain(reads::access()).map(|it| it.reach(Reach::Everywhere));
        all.map(|access| if self.is_lenient { access.dispensable() } else { access }).collect()
    }

    pub fn reads(&self, have: &Snapshot, scope: &Scope, is_judged: impl Fn(&Pod) -> bool) -> Reads {
        let is_thorough = self.is_saving || self.makes_pods || !have.imagined.given.is_empty();
        let mut queries = reads::queries(have, scope, is_thorough, is_judged);
        let mut more: Vec<Query> = self.workloads.iter().map(|kind| scope.list(kind)).collect();
        more.extend(overlay::given(have).map(|(kind, given)| Query::all(kind).within(given.meta().namespace)));
        more.extend(self.needs_budgets.then(|| scope.list(&BUDGET)));
        if self.is_saving {
            queries.extend(FOR_REHEARSALS.map(Query::all));
        }
        more.retain(|narrow| !queries.iter().any(|wide| wide.covers(narrow) && !have.is_forbidden(wide)));
        queries.extend(more);
        queries.sort();
        queries.dedup();
        let queries = queries.into_iter().map(|query| Query { kind: self.as_read(query.kind), ..query }).collect();
        Reads { queries, server_version: true, ..Reads::default() }
    }
    pub fn conclude(
        &self,
        answer: String,
        snapshot: &Snapshot,
        scheduler: &Scheduler<'_>,
        profiles: &Profiles,
        planner: &mut Planner<'_>,
    ) {
        planner.warnings.extend(scheduler.unread.in_words());
        let unsaved =
            FOR_REHEARSALS.into_iter().filter(|kind| self.is_saving && snapshot.is_forbidden(&Query::all(kind)));
        let unsaved: Vec<&str> = unsaved.map(|kind| kind.plural).collect();
        if !unsaved.is_empty() {
            planner.warn(format!("the snapshot lacks {}, which could not be listed", unsaved.join(", ")));
        }
        if self.is_lenient {
            planner.warnings.extend(scheduler.flaws());
        } else {
            planner.errors.extend(scheduler.flaws());
        }
        planner.conclusion = Some(Conclusion { answer, assumptions: assumptions::of(snapshot, profiles) });
    }
}
