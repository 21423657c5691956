//! `kubectl sched capacity`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::RangedU64ValueParser;
use clap::{ArgGroup, Args, ValueHint};

use super::ignored::hiding;
use super::scheduler_config::read_profiles;
use crate::model::Text;
use crate::model::pod::POD;
use crate::model::quantity::Quantities;
use crate::model::workload::WORKLOADS;
use crate::ops::place::{Capacity, Counting, Sample};
use crate::run::{Flags, values};
use crate::scheduling::workloads::overlay::MOST_NEW_PODS;

const EXAMPLES: &str = "\
Examples:
  kubectl sched capacity
  kubectl sched capacity --by topology.kubernetes.io/zone
  kubectl sched capacity deploy/web -n shop
  kubectl sched capacity --requests cpu=2,memory=4Gi";

/// Show how much room the nodes have left, or count how many more replicas fit
///
/// Replicas are added one at a time, as `place` would place them, after the pods that are pending
/// already. Quotas are not counted, and nothing is written.
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_args = hiding("capacity", &["dry_run", "approved", "ignore_cluster", "confirm", "exit_code"]))]
#[command(mut_arg("selector", |arg| arg.help("List only the nodes with these labels").conflicts_with("sample")))]
#[command(group = ArgGroup::new("sample").args(["object", "requests"]))]
pub struct Command {
    /// Count more replicas of this workload or pod
    #[arg(value_name = "KIND/NAME", value_parser = object)]
    object: Option<Sample>,

    /// Count pods that request this much
    #[arg(long, value_name = "RESOURCE=AMOUNT,...", value_parser = values::quantities)]
    requests: Option<Quantities>,

    /// Stop counting at N replicas
    #[arg(long, value_name = "N", default_value_t = 10_000, requires = "sample")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_NEW_PODS as u64))]
    limit: usize,

    /// Sum the nodes by this label, and show the largest pod that fits in each group
    #[arg(long, value_name = "LABEL", value_parser = values::label_key, conflicts_with = "sample")]
    by: Option<Text>,

    /// Take the profiles from this KubeSchedulerConfiguration [default: the default profile]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    scheduler_config: Option<PathBuf>,

    #[command(flatten)]
    flags: Flags,
}

fn object(text: &str) -> Result<Sample> {
    let (word, name) = values::kind_and_name(text)?;
    if POD.answers_to(word) {
        return Ok(Sample::Pod(name));
    }
    let kind = WORKLOADS.into_iter().find(|kind| kind.answers_to(word));
    Ok(Sample::Workload(kind.with_context(|| format!("{word:?} is neither a pod nor a built-in workload"))?, name))
}

impl Command {
    pub fn flags(&self) -> Flags {
        self.flags.clone().never_writing()
    }

    pub fn pass(&self) -> Result<Capacity> {
        let sample = self.object.clone().or_else(|| self.requests.clone().map(Sample::Requests));
        Ok(Capacity {
            profiles: read_profiles(self.scheduler_config.as_slice())?,
            counting: sample.map_or(Counting::Room(self.by), |sample| Counting::Copies(sample, self.limit)),
            is_saving: self.flags.save_snapshot.is_some(),
        })
    }
}
