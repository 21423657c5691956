//! The top of `--help`, with the subcommands grouped by what a person has. clap knows only one group.

use std::fmt::Write;

use clap::Command;
use clap::builder::StyledStr;

pub const WIDEST: usize = 110;

const GROUPS: [(&str, &[&str]); 5] = [
    ("Commands for any cluster", &["explain", "place", "capacity", "rebalance", "spread", "gate"]),
    ("Review and setup, for any cluster", &["show", "check", "manifests", "completion"]),
    ("For Karmada, which runs workloads across clusters", &["deschedule"]),
    ("For Gardener, which hosts Kubernetes clusters", &["assign-seed"]),
    ("For NETCON, the platform of JANOG's network contest", &["scores", "problems", "workers", "metrics"]),
];

pub fn grouped(command: Command) -> Command {
    let heading = *command.get_styles().get_header();
    let mut template = StyledStr::from("{about-with-newline}\n{usage-heading} {usage}\n\n");
    for (title, names) in GROUPS {
        let listed = names.iter().filter_map(|name| command.find_subcommand(name)).map(|subcommand| {
            Command::new(subcommand.get_name().to_owned()).about(subcommand.get_about().cloned().unwrap_or_default())
        });
        let mut group = Command::new("group").subcommands(listed).help_template("{subcommands}");
        group = group.disable_help_subcommand(true).max_term_width(WIDEST);
        writeln!(template, "{heading}{title}:{heading:#}\n{}", group.render_help().ansi()).ok();
    }
    write!(template, "{heading}Options:{heading:#}\n{{options}}{{after-help}}").ok();
    command.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_subcommand_is_in_one_group() {
        let command = crate::cmd::Cli::command();
        let mut all = Vec::from_iter(command.get_subcommands().map(Command::get_name));
        let mut listed = GROUPS.map(|(_, names)| names).concat();
        all.sort();
        listed.sort();
        assert_eq!(listed, all);
    }

    /// The first part of an example that was wrapped may be a command that writes.
    #[test]
    fn every_example_fits_80_columns() {
        for subcommand in crate::cmd::Cli::command().get_subcommands() {
            let examples = subcommand.get_after_help().unwrap().to_string();
            assert_eq!(examples.lines().find(|line| line.len() > 80), None);
        }
    }
}
