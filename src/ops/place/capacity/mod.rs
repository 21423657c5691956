//! `capacity`: how much room the nodes have left, and how many more replicas fit.

mod copies;
mod room;

use anyhow::Result;

pub use self::copies::Sample;
use super::reading::Reading;
use crate::model::pod::Pod;
use crate::model::{Text, Time};
use crate::plan::{
    Access, Consequences, Explanation, Outline, Pass, Planner, Question, Reader, Reads, Scope, Snapshot, TableShape,
    reasons,
};
use crate::scheduling::Scheduler;
use crate::scheduling::profile::Profiles;
use crate::scheduling::workloads::overlay::{self, Incomplete};

const ROOM: &[&str] = &["NODES", "RESOURCE", "ALLOCATABLE", "REQUESTED", "FREE", "LARGEST", "USE"];
const TABLES: &[TableShape] = &[
    TableShape {
        kinds: &["Node"],
        subject: "NODE",
        columns: ROOM,
        minor: &["REQUESTED", "ALLOCATABLE"],
        verb: "",
        lists_all: true,
    },
    TableShape {
        kinds: &["Domain"],
        subject: "VALUE",
        columns: ROOM,
        minor: &["REQUESTED", "ALLOCATABLE"],
        verb: "",
        lists_all: true,
    },
    TableShape {
        kinds: &[],
        subject: "REPLICAS OF",
        columns: &["NODE", "COPIES"],
        minor: &[],
        verb: "",
        lists_all: true,
    },
];

reasons! {
    pub enum CapacityReason {
        Counted: Skip,
    }
}

pub struct Capacity {
    pub profiles: Profiles,
    pub counting: Counting,
    pub is_saving: bool,
}

pub enum Counting {
    /// By node, or by the values of this label.
    Room(Option<Text>),
    /// With the most that are tried.
    Copies(Sample, usize),
}

impl Capacity {
    fn reading(&self) -> Reading {
        let workloads = match self.counting {
            Counting::Copies(Sample::Workload(kind, _), _) => vec![kind],
            _ => Vec::new(),
        };
        let makes_pods = matches!(self.counting, Counting::Copies(..));
        Reading { is_saving: self.is_saving, workloads, makes_pods, ..Reading::default() }
    }
}

impl Reader for Capacity {
    fn name(&self) -> &'static str {
        "capacity"
    }

    fn access(&self) -> Vec<Access> {
        self.reading().access()
    }

    fn reads(&self, have: &Snapshot, scope: &Scope) -> Result<Reads> {
        Ok(self.reading().reads(have, scope, Pod::is_pending))
    }

    fn consequences(&self, imagined: &Snapshot, now: Time) -> Result<Consequences> {
        // The replicas of the one that is counted are added one by one.
        overlay::consequences(imagined, now, Incomplete::Refuse, |given| match &self.counting {
            Counting::Copies(Sample::Workload(kind, name), _) => {
                given.kind == kind.kind() && *given.meta().name == **name
            }
            _ => false,
        })
    }
}

impl Pass for Capacity {
    fn outline(&self) -> Outline {
        Outline::new(TABLES, "room on nodes", Vec::new()).cluster_scoped()
    }

    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()> {
        let mut scheduler = Scheduler::new(snapshot, &self.profiles);
        let placed = scheduler.place_pending();
        let answer = match &self.counting {
            Counting::Room(key) => room::decide(&scheduler.index, *key, placed, planner)?,
            Counting::Copies(sample, most) => copies::decide(sample, *most, snapshot, &mut scheduler, planner)?,
        };
        self.reading().conclude(answer, snapshot, &scheduler, &self.profiles, planner);
        Ok(())
    }

    fn explain(&self, _: &Question<'_>) -> Result<Vec<Explanation>> {
        Ok(Vec::new())
    }
}
