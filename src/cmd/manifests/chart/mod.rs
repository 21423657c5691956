//! Generates the data of `manifests/chart` from the declarations behind `manifests`. Its templates are the same for
//! every pass, and are written by hand. This runs as a test, so the binary does not carry it.

mod conditions;
mod documents;
mod rules;
mod tests;
mod values;

use anyhow::Result;
use clap::{Command, CommandFactory};

use self::values::{COMMON, OWN, Typed};
use super::arguments::DEFAULTS_OF_ALL;
use crate::cmd::Cli;
use crate::cmd::passes::{UNATTENDED, Unattended};

/// A pass as the chart offers it.
pub struct Offer {
    pub unattended: &'static Unattended,
    pub subcommand: Command,
    pub values: Vec<Typed>,
}

impl Offer {
    pub fn all() -> Vec<Self> {
        let cli = Cli::command();
        UNATTENDED.iter().filter_map(|pass| Some(Self::of(pass, cli.find_subcommand(pass.name)?))).collect()
    }

    fn of(unattended: &'static Unattended, subcommand: &Command) -> Self {
        let own = OWN.iter().filter(|(pass, _)| *pass == unattended.name).flat_map(|(_, flags)| *flags);
        let mut offer = Self { unattended, subcommand: subcommand.clone(), values: Vec::new() };
        let defaults = offer.default_words();
        offer.values = own.chain(COMMON).filter_map(|flag| Typed::of(flag, subcommand, &defaults)).collect();
        offer
    }

    fn default_words(&self) -> Vec<&'static str> {
        self.unattended.defaults.iter().chain(&DEFAULTS_OF_ALL).map(|(_, word)| *word).collect()
    }

    /// The defaults that are no typed values. `extraArgs` follow them, and so win.
    pub fn fixed_words(&self) -> Vec<&'static str> {
        let is_typed = |word: &str| self.values.iter().any(|value| word.split('=').next() == Some(&value.flag));
        self.default_words().into_iter().filter(|word| !is_typed(word)).collect()
    }
}

/// Each file's path in `manifests/`, and its content.
pub fn files() -> Result<Vec<(&'static str, String)>> {
    let offers = Offer::all();
    Ok(vec![
        ("chart/Chart.yaml", documents::chart()?),
        ("chart/values.yaml", documents::values(&offers)?),
        ("chart/values.schema.json", documents::schema(&offers)?),
        ("chart/passes.yaml", documents::passes(&offers)?),
        ("chart/alerts.yaml", documents::alerts()),
        ("prometheus-rule.yaml", documents::prometheus_rule()),
    ])
}
