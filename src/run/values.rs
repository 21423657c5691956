//! Parsers for flag values. Their errors are usage errors.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

pub use crate::client::http_url;
pub use crate::model::duration;
use crate::model::lease::LEASE;
use crate::model::quantity::{Amounts, Quantities, Quantity};
use crate::model::selector::{is_dns_label, is_subdomain, validate_label};
use crate::model::{Handle, Text};
use crate::report::Format;
use crate::report::log::LogFormat;

/// Lets clap offer the values of an enum from a layer that does not know clap.
macro_rules! choices {
    ($type:ty, $all:expr, $name:expr) => {
        impl clap::ValueEnum for $type {
            fn value_variants<'a>() -> &'a [Self] {
                &$all
            }

            fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
                Some($name(*self).into())
            }
        }
    };
}

pub(crate) use choices;

choices!(Format, [Self::Table, Self::Wide, Self::Diff, Self::Markdown, Self::Name, Self::Json, Self::Yaml], lower_case);
choices!(LogFormat, [Self::Text, Self::Json], lower_case);

fn lower_case(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

/// For a subcommand that has only some of the formats.
pub fn format_other_than(lacking: &'static [Format]) -> impl TypedValueParser<Value = Format> {
    let offered = Format::value_variants().iter().filter(|format| !lacking.contains(format));
    PossibleValuesParser::new(offered.map(lower_case)).try_map(|name| Format::from_str(&name, false))
}

/// kubectl takes a bare number of seconds here.
pub fn request_timeout(text: &str) -> Result<Duration> {
    text.parse().map(Duration::from_secs).or_else(|_| duration(text))
}

/// Zero stands for no limit.
pub fn limit(duration: Option<Duration>) -> Option<Duration> {
    duration.filter(|duration| !duration.is_zero())
}

pub fn namespace(text: &str) -> Result<Text> {
    ensure!(is_dns_label(text), "a namespace has up to 63 lower-case letters, digits and dashes");
    Ok(text.into())
}

pub fn label_key(text: &str) -> Result<Text> {
    validate_label(text, &[]).map(|()| text.into())
}

/// `cpu=2,memory=4Gi`
pub fn quantities(text: &str) -> Result<Quantities> {
    let mut entries: Vec<(Text, Quantity)> = Vec::new();
    for part in text.split(',') {
        let (name, amount) = part.split_once('=').context("expected pairs such as cpu=2,memory=4Gi")?;
        let name = label_key(name.trim())?;
        ensure!(
            matches!(name.as_str(), "cpu" | "memory" | "ephemeral-storage")
                || name.starts_with("hugepages-")
                || name.contains('/'),
            "{name} is not cpu, memory, ephemeral-storage, hugepages-SIZE or a name such as nvidia.com/gpu"
        );
        ensure!(entries.iter().all(|(known, _)| *known != name), "{name} is given twice");
        entries.push((name, Quantity(amount.trim().into())));
    }
    let quantities = Quantities::from_iter(entries);
    // clap shows only the outermost cause.
    Amounts::parse(&quantities).map_err(|error| anyhow::anyhow!("{error:#}"))?;
    Ok(quantities)
}

pub fn lease(text: &str) -> Result<Handle> {
    let (space, name) = text.split_once('/').context("expected NAMESPACE/NAME")?;
    ensure!(is_subdomain(name), "{name:?} is not a valid name for a Lease");
    Ok(LEASE.named(namespace(space)?, name, ""))
}

/// `KIND/NAME`, with the kind as the user spelt it.
pub fn kind_and_name(text: &str) -> Result<(&str, Text)> {
    let parts = text.split_once('/').filter(|(kind, name)| !kind.is_empty() && !name.is_empty() && !name.contains('/'));
    parts.map(|(kind, name)| (kind, name.into())).with_context(|| format!("{text:?} is not KIND/NAME"))
}

/// A user or group, which travels in a header.
pub fn identity(text: &str) -> Result<String> {
    ensure!(!text.is_empty() && !text.contains(char::is_control), "expected a name without control characters");
    Ok(text.to_owned())
}
