//! A command line as words: kubectl's ways with it that clap does not have, and trying one out.

use std::ffi::OsString;

use clap::{Arg, ArgMatches, Command};

/// Moves the subcommand to the front. clap's global flags would not do: of a flag that is
/// repeated on both sides of the subcommand, such as `-f`, they silently drop one side.
pub fn subcommand_first(command: &Command, mut words: Vec<OsString>) -> Vec<OsString> {
    let all = command.get_arguments().chain(command.get_subcommands().flat_map(Command::get_arguments));
    let with_value: Vec<&Arg> =
        all.filter(|arg| arg.get_action().takes_values() && !arg.is_require_equals_set()).collect();
    let mut index = 1;
    while let Some(word) = words.get(index).map(|word| word.to_string_lossy()).filter(|word| word != "--") {
        let value_follows = if let Some(long) = word.strip_prefix("--") {
            with_value.iter().any(|arg| arg.get_long() == Some(long))
        } else if let Some(shorts) = word.strip_prefix('-') {
            let first_with_value = shorts.find(|short| with_value.iter().any(|arg| arg.get_short() == Some(short)));
            first_with_value.is_some_and(|position| position + 1 == shorts.len())
        } else {
            words[1..=index].rotate_right(1);
            break;
        };
        index += 1 + usize::from(value_follows);
    }
    words
}

/// Turns kubectl's `-v 6` and `-v6` into `-v=6`. clap cannot know that only a number may be a level.
pub fn with_levels_joined(words: Vec<OsString>) -> Vec<OsString> {
    let is_level = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let mut joined: Vec<OsString> = Vec::new();
    for word in words {
        let text = word.to_str().unwrap_or_default();
        match (joined.last_mut(), text.strip_prefix("-v")) {
            (Some(flag), _) if (flag == "-v" || flag == "--v") && is_level(text) => flag.push(format!("={text}")),
            (_, Some(level)) if is_level(level) => joined.push(format!("-v={level}").into()),
            _ => joined.push(word),
        }
    }
    joined
}

/// Takes kubectl's `--flag=true` and `--flag=false` for a switch. Also returns the names of those that are off.
pub fn with_switches_set(command: &Command, words: Vec<OsString>) -> (Vec<OsString>, Vec<String>) {
    let own = words.get(1).and_then(|name| command.find_subcommand(name)).into_iter().flat_map(Command::get_arguments);
    let switches: Vec<&str> = own.filter(|arg| !arg.get_action().takes_values()).filter_map(Arg::get_long).collect();
    let (mut set, mut off) = (Vec::<OsString>::new(), Vec::new());
    for word in words {
        let assigned = word.to_str().and_then(|text| text.strip_prefix("--")?.split_once('='));
        match assigned.filter(|(name, _)| switches.contains(name) && !set.contains(&"--".into())) {
            Some((name, "true")) => set.push(format!("--{name}").into()),
            Some((name, "false")) => {
                set.retain(|earlier| *earlier != *format!("--{name}"));
                off.push(name.to_owned());
            }
            _ => set.push(word),
        }
    }
    (set, off)
}

/// As much as makes sense.
pub fn parse_leniently(command: &Command, words: &[OsString]) -> Option<ArgMatches> {
    command.clone().ignore_errors(true).try_get_matches_from(words).ok()
}

/// On one line, without the usage.
pub fn complaint(error: &clap::Error) -> String {
    let text = error.to_string();
    let first = text.lines().take_while(|line| !line.is_empty()).map(str::trim).collect::<Vec<_>>().join(" ");
    first.trim_start_matches("error: ").to_owned()
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn a_flags_value_is_not_taken_for_the_subcommand() {
        for (given, expected) in [
            ("x -n spread deschedule -A", "x deschedule -n spread -A"),
            ("x --dry-run -vnshop spread a", "x spread --dry-run -vnshop a"),
            ("x -Af a --context=b spread", "x spread -Af a --context=b"),
            ("x --help", "x --help"),
        ] {
            let words = subcommand_first(&crate::cmd::Cli::command(), given.split(' ').map(Into::into).collect());
            assert_eq!(words.join(" ".as_ref()), expected);
        }
    }
}
