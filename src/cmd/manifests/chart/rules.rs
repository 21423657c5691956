//! Asks a pass what it needs with every combination of its typed values, and sums that up as rules with conditions.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use clap::{Command, CommandFactory};
use serde::Serialize;

use super::Offer;
use super::conditions::{self, Cases};
use super::values::{Case, OF_THE_JOB_ITSELF, Sort, Typed};
use crate::cmd::Cli;
use crate::cmd::manifests::{arguments, setting_of};
use crate::deploy::permissions;
use crate::model::is_default;
use crate::plan::Permission;

const MOST_GROUPS: usize = 3;

/// In its fields, `${1}` and so on stand for the groups in the pattern of the case that it is `from`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Rule {
    /// Clauses, of which one must hold. Without any, the rule is always granted.
    #[serde(skip_serializing_if = "is_default")]
    when: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    from: String,
    #[serde(skip_serializing_if = "is_default")]
    namespace: String,
    group: String,
    #[serde(skip_serializing_if = "is_default")]
    name: String,
    resources: String,
    verbs: String,
}

/// Values that do not go together.
#[derive(Serialize)]
pub struct Refusal {
    when: Vec<String>,
    because: String,
}

#[derive(Default, Serialize)]
pub struct Needs {
    rules: Vec<Rule>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    refusals: Vec<Refusal>,
}

impl Needs {
    pub fn of(offer: &Offer) -> Self {
        let is_of_the_job = |value: &Typed| OF_THE_JOB_ITSELF.contains(&value.name.as_str());
        let mut needs = Self::when_varying(offer, |value| !is_of_the_job(value));
        let mut own = Self::when_varying(offer, |value| is_of_the_job(value) || matches!(value.sort, Sort::DryRun));
        let cases = Vec::from_iter(offer.values.iter().filter(|it| is_of_the_job(it)).flat_map(|it| &it.cases));
        own.rules.retain(|rule| cases.iter().any(|case| case.name == rule.from));
        needs.rules.extend(own.rules);
        needs.refusals.extend(own.refusals);
        needs
    }

    /// The other values stay at their defaults.
    fn when_varying(offer: &Offer, varies: impl Fn(&Typed) -> bool) -> Self {
        let (varied, fixed): (Vec<&Typed>, Vec<&Typed>) = offer.values.iter().partition(|value| varies(value));
        let cases = Vec::from_iter(varied.iter().flat_map(|value| &value.cases));
        let switched_on = fixed.iter().filter(|value| value.default == true).map(|value| value.flag.clone());
        let start = Vec::from_iter([offer.unattended.name.to_owned()].into_iter().chain(switched_on));

        let (mut cli, mut valid) = (Cli::command(), BTreeSet::<Cases>::new());
        let mut granted: BTreeMap<Permission, BTreeSet<Cases>> = BTreeMap::new();
        let mut refused: BTreeMap<String, BTreeSet<Cases>> = BTreeMap::new();
        for (holding, words) in combinations(&varied, &cases) {
            match needed_by(&mut cli, &[&start[..], &words].concat()) {
                Ok(needed) => {
                    valid.insert(holding);
                    needed.into_iter().for_each(|it| granted.entry(it).or_default().extend([holding]));
                }
                Err(error) => refused.entry(reason_in(&error)).or_default().extend([holding]),
            }
        }
        let names = Vec::from_iter(cases.iter().map(|case| case.name.as_str()));
        let when = |yes: &BTreeSet<Cases>| {
            let clauses = conditions::telling_apart(yes, &valid).into_iter().map(|clause| clause.in_words(&names));
            Vec::from_iter(clauses.filter(|words| !words.is_empty()))
        };
        let rules = granted.iter().map(|(permission, yes)| Rule::of(permission, when(yes), &cases));
        let refusals = refused.into_iter().map(|(because, yes)| Refusal { when: when(&yes), because });
        Self { rules: merged(rules), refusals: refusals.collect() }
    }
}

/// The cases that hold in each, and its command line.
fn combinations(values: &[&Typed], cases: &[&Case]) -> Vec<(Cases, Vec<String>)> {
    let mut all = vec![(0, Vec::new())];
    for value in values {
        let mut longer = Vec::new();
        for state in value.states() {
            let holds = |case: &Case| state.iter().any(|own| own.name == case.name);
            let bits: Cases = cases.iter().enumerate().map(|(bit, case)| Cases::from(holds(case)) << bit).sum();
            let words = Vec::from_iter(state.iter().map(|case| value.word(&sample_of(case))));
            longer.extend(all.iter().map(|(holding, before)| (holding | bits, [&before[..], &words].concat())));
        }
        all = longer;
    }
    all
}

pub fn needed_by(cli: &mut Command, words: &[String]) -> Result<Vec<Permission>> {
    let (command, _) = arguments::parse(cli, words)?;
    let (reader, flags) = (command.reader()?, command.flags());
    Ok(permissions::needed(reader.as_ref(), &setting_of(&flags, &flags.connection.settings()?)))
}

fn reason_in(error: &anyhow::Error) -> String {
    error.to_string().trim_start_matches("after --: ").to_owned()
}

/// A word that is recognised again in a permission. It is a valid name for anything, and its own plural.
fn token(case: &Case, group: usize) -> String {
    format!("x-{}{group}s", case.name.to_lowercase())
}

fn sample_of(case: &Case) -> String {
    (1..=MOST_GROUPS)
        .fold(case.sample.clone(), |text, group| text.replace(&format!("{{{group}}}"), &token(case, group)))
}

impl Rule {
    fn of(permission: &Permission, when: Vec<String>, cases: &[&Case]) -> Self {
        let Permission { namespace, group, name, resource, verb, .. } = permission;
        let mut fields =
            [&namespace.unwrap_or_default(), *group, name.as_deref().unwrap_or_default(), resource].map(str::to_owned);
        let from = cases.iter().find(|case| fields.iter().any(|field| field.contains(&token(case, 1))));
        for (case, number) in from.iter().flat_map(|case| (1..=MOST_GROUPS).map(move |number| (case, number))) {
            fields = fields.map(|field| field.replace(&token(case, number), &format!("${{{number}}}")));
        }
        let ([namespace, group, name, resources], verbs) = (fields, (*verb).to_owned());
        Self {
            when,
            from: from.map(|case| case.name.clone()).unwrap_or_default(),
            namespace,
            group,
            name,
            resources,
            verbs,
        }
    }
}

/// One rule for the verbs of a resource, then for the resources that share their verbs.
fn merged(rules: impl Iterator<Item = Rule>) -> Vec<Rule> {
    fn joining(rules: impl IntoIterator<Item = Rule>, field: fn(&mut Rule) -> &mut String) -> Vec<Rule> {
        let mut alike: BTreeMap<Rule, BTreeSet<String>> = BTreeMap::new();
        for mut rule in rules {
            let word = std::mem::take(field(&mut rule));
            alike.entry(rule).or_default().insert(word);
        }
        let joined = |(mut rule, words): (Rule, BTreeSet<String>)| {
            *field(&mut rule) = Vec::from_iter(words).join(" ");
            rule
        };
        alike.into_iter().map(joined).collect()
    }
    joining(joining(rules, |rule| &mut rule.verbs), |rule| &mut rule.resources)
}
