//! `kubectl sched show`

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueHint};

use super::passes::AllRules;
use crate::report::Format;
use crate::run::flags::OutputFlags;
use crate::run::{Exit, review, values};

const EXAMPLES: &str = "\
Examples:
  kubectl sched rebalance -A --dry-run -o json > plan.json
  kubectl sched show plan.json
  kubectl sched show plan.json -o markdown > comment.md";

/// Print a saved plan, with exactly the changes that it would approve
///
/// Needs no cluster. A change that was struck from the plan is not shown, and neither is
/// bookkeeping, which --approved does not govern.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("output", |arg| arg.value_parser(values::format_other_than(&[Format::Json, Format::Yaml]))))]
pub struct Command {
    /// What a pass printed with -o json or -o yaml, or `-`
    #[arg(value_hint = ValueHint::FilePath)]
    plan: PathBuf,

    #[command(flatten)]
    output: OutputFlags,
}

impl Command {
    pub fn run(&self) -> Result<Exit> {
        let passes = AllRules::passes_by_default();
        let tables_of = |name: &str| Some(passes.iter().find(|pass| pass.name() == name)?.outline().tables);
        review::show(&self.plan, self.output.form(), tables_of).map(|()| Exit::Finished)
    }
}
