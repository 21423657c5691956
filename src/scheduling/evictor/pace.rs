//! `--max-unavailable`: a budget for the workloads that have none.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::census::{Census, WorkloadId};
use crate::model::Time;
use crate::model::pod::Pod;
use crate::model::words::count;

/// Above zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    Pods(u32),
    Percent(u32),
}

impl Share {
    /// Rounded up.
    fn of(self, pods: i64) -> i64 {
        match self {
            Self::Pods(number) => number.into(),
            Self::Percent(percent) => (pods * i64::from(percent) + 99) / 100,
        }
    }
}

impl FromStr for Share {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        match (text.parse(), text.strip_suffix('%').map(str::parse)) {
            (Ok(number @ 1..), _) => Ok(Self::Pods(number)),
            (_, Some(Ok(percent @ 1..=100))) => Ok(Self::Percent(percent)),
            _ => bail!("expected a whole number above 0, or a percentage from 1% to 100%"),
        }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pods(number) => write!(f, "{number}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

/// One eviction, as its workload's pace saw it.
#[derive(Clone, Copy)]
pub struct Charge {
    pub of: WorkloadId,
    /// Whether it leaves the workload without an available pod.
    pub is_last: bool,
    /// How many evictions from the workload the whole pass may make.
    allowance: i64,
}

/// A workload's account.
#[derive(Default)]
struct Account {
    /// What earlier rounds evicted. They count as unavailable even where the cluster does not show it.
    earlier: Vec<Arc<Pod>>,
    /// Replacements that turn ready between rounds do not raise this, so a pass never evicts more than its dry run
    /// showed.
    allowance: Option<i64>,
    /// As read; counted when first needed.
    available: Option<i64>,
    /// In this round.
    evicted: i64,
}

impl Account {
    fn spent(&self) -> i64 {
        self.earlier.len() as i64 + self.evicted
    }
}

/// In numbers of pods.
struct Standing {
    workload: WorkloadId,
    all: i64,
    available: i64,
    left: i64,
}

pub struct Pace {
    most: Share,
    now: Time,
    accounts: HashMap<WorkloadId, Account>,
}

impl Pace {
    pub fn new(most: Share, now: Time) -> Self {
        Self { most, now, accounts: HashMap::new() }
    }

    /// Comes before any question.
    pub fn recall(&mut self, pod: &Arc<Pod>, charge: Charge) {
        let account = self.accounts.entry(charge.of).or_default();
        account.earlier.push(pod.clone());
        account.allowance = Some(charge.allowance.min(account.allowance.unwrap_or(i64::MAX)));
    }

    pub fn objection(&mut self, census: &mut Census<'_>, pod: &Pod, min_ready_seconds: i64) -> Option<String> {
        let Standing { workload, all, available, left } = self.standing(census, pod, min_ready_seconds)?;
        (left < 1).then(|| {
            format!(
                "{workload} has {} of {} unavailable or evicted, and --max-unavailable {} allows this pass no more",
                all - available,
                count(all, "pod"),
                self.most
            )
        })
    }

    /// For any eviction, under a budget or not.
    pub fn charge(&mut self, census: &mut Census<'_>, pod: &Pod, min_ready_seconds: i64) -> Option<Charge> {
        let Standing { workload, available, left, .. } = self.standing(census, pod, min_ready_seconds)?;
        let account = self.accounts.entry(workload).or_default();
        let allowance = account.spent() + left;
        account.evicted += 1;
        Some(Charge { of: workload, is_last: available == 1, allowance })
    }

    /// `None` for a pod whose eviction would take nothing from a workload.
    fn standing(&mut self, census: &mut Census<'_>, pod: &Pod, min_ready_seconds: i64) -> Option<Standing> {
        let workload = census.workload_of(pod).filter(|_| pod.is_available(min_ready_seconds, self.now))?;
        // A replica that does not exist is unavailable too: a quota may be refusing the replacements.
        let wanted = census.set_of(pod).and_then(|set| set.spec.replicas).unwrap_or(0);
        let (pods, account) = (census.pods_of(workload), self.accounts.entry(workload).or_default());
        let all = (pods.len() as i64).max(wanted.into());
        let as_read = *account.available.get_or_insert_with(|| {
            let stays = |pod: &Pod| !account.earlier.iter().any(|evicted| evicted.is(pod));
            pods.iter().filter(|pod| pod.is_available(min_ready_seconds, self.now) && stays(pod)).count() as i64
        });
        let available = as_read - account.evicted;
        let left = self.most.of(all) - (all - available);
        let left = account.allowance.map_or(left, |allowance| left.min(allowance - account.spent()));
        Some(Standing { workload, all, available, left })
    }
}
