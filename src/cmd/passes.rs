//! The list of passes. A new one is added here, and nowhere else outside its own files.

use anyhow::Result;
use clap::{Args, Subcommand};

use super::{deschedule, spread};
use crate::plan::Pass;
use crate::run::{self, Exit, Flags};
use crate::source::MemberSources;

#[derive(Subcommand)]
pub enum PassCommand {
    Deschedule(deschedule::Command),
    Spread(spread::Command),
}

impl PassCommand {
    pub fn flags(&self) -> &Flags {
        match self {
            Self::Deschedule(command) => &command.flags,
            Self::Spread(command) => &command.flags,
        }
    }

    pub fn pass(&self) -> Result<Box<dyn Pass>> {
        Ok(match self {
            Self::Deschedule(command) => Box::new(command.rules.pass()),
            Self::Spread(command) => Box::new(command.pass()?),
        })
    }

    pub async fn run(&self) -> Result<Exit> {
        let members = match self {
            Self::Deschedule(command) => command.rules.members(),
            _ => MemberSources::default(),
        };
        run::pass::run(self.pass()?.as_ref(), self.flags(), &members).await
    }
}

// The rule flags of every pass at once, for the commands that speak for any of them.
#[derive(Args)]
pub struct AllRules {
    #[command(flatten, next_help_heading = "Rules of deschedule")]
    pub deschedule: deschedule::Rules,
    #[command(flatten, next_help_heading = "Rules of spread")]
    spread: spread::Rules,
}

impl AllRules {
    /// `has_selector` chooses `spread`'s groups, as it does for the pass itself.
    pub fn passes(&self, has_selector: bool) -> Result<Vec<Box<dyn Pass>>> {
        Ok(vec![Box::new(self.deschedule.pass()), Box::new(self.spread.pass_without_workloads(has_selector))])
    }
}
