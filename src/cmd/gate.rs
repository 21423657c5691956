//! `kubectl sched gate`

use anyhow::Result;
use clap::Args;

use crate::model::Text;
use crate::model::selector::validate_label;
use crate::ops::gate::{Calculator, DEFAULT_GATE, Discipline, Gate};
use crate::run::{Flags, values};

const EXAMPLES: &str = "\
Examples:
  kubectl sched gate -n research --dry-run
  kubectl sched gate -A --whole-jobs --reserve
  kubectl sched gate -A --controller-namespace aaq \\
    --as system:serviceaccount:aaq:aaq-controller";

/// Release the gated pods that fit their application-aware quotas
///
/// Takes the pods by priority, then age, and charges each before judging the next, so no quota is
/// exceeded. A pod group, as Kueue labels it, goes whole or not at all. Stands in for the controller
/// of KubeVirt's Application-Aware Quota (AAQ) while that is down, or works on any cluster with what
/// `manifests gate --standalone` prints.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Args)]
#[group(skip)]
pub struct Rules {
    /// The scheduling gate to lift
    #[arg(long, value_name = "NAME", default_value = DEFAULT_GATE, value_parser = gate_name)]
    pub gate_name: Text,

    /// Let no pod overtake an earlier one that waits for the same quota
    #[arg(long)]
    strict_fifo: bool,

    /// Set quota aside for the first pod that waits for each resource; later pods go only where they cannot delay it
    #[arg(long, conflicts_with = "strict_fifo")]
    reserve: bool,

    /// Release the pods that a Job runs at once together or not at all
    #[arg(long)]
    whole_jobs: bool,

    /// How to charge virtual machines [default: as the AAQ object says, else VmiPodUsage]
    #[arg(long, value_name = "MODE")]
    vmi_calculator: Option<Calculator>,

    /// Release pods even while AAQ's controller runs; the two together may overspend a quota
    #[arg(long)]
    ignore_controller: bool,

    /// The namespace in which AAQ's controller holds its Lease [default: any]
    #[arg(long, value_name = "NAMESPACE", value_parser = values::namespace)]
    controller_namespace: Option<Text>,
}

values::choices!(Calculator, Self::ALL, Self::name);

fn gate_name(text: &str) -> Result<Text> {
    anyhow::ensure!(validate_label(text, &[]).is_ok(), "a gate is named like a label key, such as example.com/quota");
    Ok(text.into())
}

impl Rules {
    pub fn pass(&self, has_overlay: bool) -> Gate {
        let discipline = match (self.strict_fifo, self.reserve) {
            (true, _) => Discipline::StrictFifo,
            (_, true) => Discipline::Reserve,
            _ => Discipline::Overtaking,
        };
        Gate {
            name: self.gate_name,
            discipline,
            whole_jobs: self.whole_jobs,
            calculator: self.vmi_calculator,
            ignore_controller: self.ignore_controller,
            controller_namespace: self.controller_namespace,
            has_overlay,
            explained: None,
        }
    }
}
