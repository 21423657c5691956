//! The flags that every pass has.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, ValueEnum, ValueHint};

use super::connection::ConnectionFlags;
use super::values;
use crate::error::usage;
use crate::model::selector::Selector;
use crate::model::{Handle, Text, Time};
use crate::plan::Mode;
use crate::report::{Form, Format};
use crate::source::input;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum DryRun {
    None,
    Client,
    Server,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Common options")]
pub struct Flags {
    /// Only show what would change; `server` also has the server try each write
    #[arg(long, value_name = "WHERE", num_args = 0..=1, require_equals = true, default_missing_value = "client")]
    pub dry_run: Option<DryRun>,

    /// Read objects from this file, folder, snapshot or `-`, never from a cluster (repeatable)
    #[arg(short = 'f', long = "filename", value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,

    #[command(flatten)]
    pub namespaces: NamespaceFlags,

    /// Decide only on subjects with these labels
    #[arg(short = 'l', long)]
    pub selector: Option<Selector>,

    #[command(flatten)]
    pub output: OutputFlags,

    /// Take flags from this YAML file, which has them by pass; the command line wins
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    config: Option<PathBuf>,

    /// Act on at most N subjects; the others wait
    #[arg(long, value_name = "N")]
    pub max_changes: Option<usize>,

    /// Exit with status 3 when the plan holds any action
    #[arg(long)]
    pub exit_code: bool,

    /// Judge the rules at this time instead of the clock's
    #[arg(long, value_name = "RFC3339")]
    pub now: Option<Time>,

    /// What if: merge these objects over the real ones; implies a dry run (repeatable)
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath, help_heading = "Debugging")]
    pub with: Vec<PathBuf>,

    /// What if: leave this object out; implies a dry run (repeatable)
    #[arg(long, value_name = "KIND/[NAMESPACE/]NAME", help_heading = "Debugging")]
    pub without: Vec<String>,

    /// Also save what was read, without secrets, for -f to replay
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Debugging")]
    pub save_snapshot: Option<PathBuf>,

    /// Make only changes that this saved plan has too
    #[arg(long, value_name = "PLAN", value_hint = ValueHint::FilePath, help_heading = "Review")]
    pub approved: Option<PathBuf>,

    /// Use the --approved plan even if it was made for another cluster
    #[arg(long, requires = "approved", help_heading = "Review")]
    pub ignore_cluster: bool,

    /// Show the diff and ask; then make only the changes shown
    #[arg(long, help_heading = "Review")]
    pub confirm: bool,

    /// Start no write after this long; report, and exit with status 1
    #[arg(long, value_name = "DURATION", value_parser = values::duration, help_heading = "Running unattended")]
    pub timeout: Option<Duration>,

    /// Hold this Lease during the pass; if another holder has it, do nothing
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = values::lease, help_heading = "Running unattended")]
    pub lease: Option<Handle>,

    /// Send at most N independent writes at once
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..=256), help_heading = "Running unattended")]
    pub concurrency: u16,

    /// Write the pass's Prometheus metrics to this file
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath, help_heading = "Running unattended")]
    pub metrics_file: Option<PathBuf>,

    /// Push the pass's Prometheus metrics to this Pushgateway
    #[arg(long, value_name = "URL", help_heading = "Running unattended")]
    pub pushgateway: Option<String>,

    #[command(flatten)]
    pub connection: ConnectionFlags,
}

#[derive(Args, Clone, Copy)]
pub struct OutputFlags {
    /// How to print the result
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,

    /// Print only the rows of tables: no headers, diff or summary
    #[arg(long)]
    no_headers: bool,
}

impl OutputFlags {
    pub fn form(self) -> Form {
        Form { format: self.output, no_headers: self.no_headers }
    }
}

#[derive(Args, Clone)]
pub struct NamespaceFlags {
    /// Decide in this namespace [default: the context's; with -f, all]
    #[arg(short, long, value_parser = values::namespace)]
    pub namespace: Option<Text>,

    /// Decide in all namespaces
    #[arg(short = 'A', long)]
    pub all_namespaces: bool,
}

impl NamespaceFlags {
    pub fn names_one(&self) -> bool {
        self.or(None).is_some()
    }
    /// `None` for all. As in kubectl, `-A` wins over `-n`.
    pub fn or(&self, default: Option<Text>) -> Option<Text> {
        if self.all_namespaces { None } else { self.namespace.or(default) }
    }
}

impl Flags {
    pub fn mode(&self) -> Mode {
        match self.dry_run {
            _ if !self.with.is_empty() || !self.without.is_empty() => Mode::WhatIf,
            _ if !self.files.is_empty() => Mode::DryRun,
            Some(DryRun::Client) => Mode::DryRun,
            Some(DryRun::Server) => Mode::ServerDryRun,
            Some(DryRun::None) | None => Mode::Apply,
        }
    }

    /// For a subcommand that only answers questions.
    pub fn never_writing(self) -> Self {
        Self { dry_run: Some(DryRun::Client), ..self }
    }

    pub fn has_selector(&self) -> bool {
        self.selector.as_ref().is_some_and(|selector| !selector.is_empty())
    }

    /// Refuses flags that contradict each other.
    pub fn check(&self) -> Result<()> {
        let never_writes = !self.files.is_empty() || self.mode() == Mode::WhatIf;
        let problem = if never_writes && self.dry_run.is_some_and(|choice| choice != DryRun::Client) {
            "-f, --with and --without never send a write, so they only go with --dry-run=client"
        } else if self.confirm && self.mode() != Mode::Apply {
            "--confirm applies changes, so it does not go with --dry-run, -f, --with or --without"
        } else if self.pushgateway.as_deref().is_some_and(|url| values::http_url(url).is_none()) {
            "--pushgateway needs an http:// or https:// URL"
        } else {
            return self.check_stdin(None);
        };
        Err(usage(problem))
    }

    /// `own` is a further file that the subcommand reads.
    pub fn check_stdin(&self, own: Option<&PathBuf>) -> Result<()> {
        let paths = self.files.iter().chain(&self.with).chain(&self.approved).chain(&self.config).chain(own);
        if paths.filter(|path| input::is_stdin(path)).count() > 1 {
            return Err(usage("standard input (-) can be read only once"));
        }
        Ok(())
    }

    pub fn check_read_only(&self, command: &str) -> Result<()> {
        if self.confirm || self.approved.is_some() {
            return Err(usage(format!("{command} changes nothing, so it takes neither --confirm nor --approved")));
        }
        self.check()
    }
}
