//! kubectl's ways with a command line that clap does not have.

use std::ffi::OsString;

use clap::{Arg, Command};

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
