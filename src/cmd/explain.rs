//! `kubectl sched explain`

use anyhow::Result;
use clap::Args;

use super::ignored::hiding;
use super::passes::{AllRules, Occasion};
use crate::error::usage;
use crate::model::Kind;
use crate::run::explain::Asked;
use crate::run::{self, Exit, Flags, values};

const EXAMPLES: &str = "\
Examples:
  kubectl sched explain pod/train-7 -n research
  kubectl sched explain deploy/web node/worker-3
  kubectl sched explain shoot web -n garden-dev --strategy MinimalDistance
  kubectl sched explain deploy/web -f snapshot.json --with bigger-quota.yaml";

const REFUSED: &[&str] = &["save_snapshot", "approved", "ignore_cluster", "confirm", "metrics_file", "pushgateway"];

/// Say why an object is in its state, and what would change that
///
/// For a Pending pod: what speaks against each node, and the smallest changes that would make it
/// fit. Runs the passes that judge the object, without writing, and puts their decisions in words.
/// Give it the scope and the rule flags that you give the pass. `spread` groups by owner here,
/// unless -l is given, and `rebalance` runs its built-in policy, unless another is given.
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_args = hiding("explain", REFUSED))]
pub struct Command {
    /// The objects, as kubectl spells them: pod/web-1 node/big-2, or po web-1 web-2
    #[arg(value_name = "KIND/NAME", required = true)]
    objects: Vec<String>,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    pub rules: AllRules,
}

impl Command {
    pub async fn run(self) -> Result<Exit> {
        let (Self { flags, rules, .. }, asked) = (&self, asked_in(&self.objects)?);
        if flags.save_snapshot.is_some() || flags.metrics_file.is_some() || flags.pushgateway.is_some() {
            return Err(usage("explain saves neither snapshots nor metrics; give that flag to the pass itself"));
        }
        rules.rebalance.check_stdin(flags)?;
        let occasion = Occasion {
            has_selector: flags.has_selector(),
            has_overlay: !flags.with.is_empty(),
            is_namespace_given: flags.namespaces.names_one(),
            explained: Some(asked.iter().map(|asked| asked.word).collect()),
        };
        let members = rules.of("deschedule").deschedule.members();
        let passes = move || Ok(self.rules.passes(occasion)?.into_iter().map(|(_, pass)| pass).collect());
        run::explain::run(passes, asked, self.flags, members).await
    }
}

/// Those that some pass explains.
pub fn kinds() -> Vec<&'static Kind> {
    AllRules::passes_by_default().iter().flat_map(|pass| pass.outline().explains).collect()
}

fn asked_in(words: &[String]) -> Result<Vec<Asked>> {
    let spellings: Vec<String> = match words {
        [kind, names @ ..] if !kind.contains('/') && !names.is_empty() => {
            names.iter().map(|name| format!("{kind}/{name}")).collect()
        }
        _ => words.to_vec(),
    };
    let mut all = Vec::new();
    for spelling in &spellings {
        let (word, name) = values::kind_and_name(spelling).map_err(|error| usage(error.to_string()))?;
        let asked = Asked { word: word.into(), name };
        if !all.contains(&asked) {
            all.push(asked);
        }
    }
    Ok(all)
}
