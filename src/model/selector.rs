//! Label selectors, as objects hold them and as `-l` spells them.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::{Labels, List, Text, slim};

slim! {
    pub struct LabelSelector {
        match_labels: Labels,
        match_expressions: List<Requirement>,
    }

    pub struct Requirement {
        key: Text,
        operator: Text,
        values: List<Text>,
    }
}

impl Requirement {
    pub fn new(key: Text, operator: &str, value: Text) -> Self {
        Self { key, operator: operator.into(), values: List::from_iter([value]) }
    }
    /// An unknown operator holds for nothing.
    pub fn holds(&self, value: Option<&str>) -> bool {
        let listed = value.is_some_and(|value| self.values.iter().any(|known| *known == value));
        let numbers = || match (value, &*self.values) {
            (Some(value), [bound]) => value.parse::<i64>().ok().zip(bound.parse::<i64>().ok()),
            _ => None,
        };
        match self.operator.as_str() {
            "In" => listed,
            "NotIn" => !listed,
            "Exists" => value.is_some(),
            "DoesNotExist" => value.is_none(),
            "Gt" => numbers().is_some_and(|(value, bound)| value > bound),
            "Lt" => numbers().is_some_and(|(value, bound)| value < bound),
            _ => false,
        }
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.holds(labels.at(self.key).map(Text::as_str))
    }

    fn validate(&self) -> Result<()> {
        let (key, operator) = (self.key, self.operator);
        match operator.as_str() {
            "In" | "NotIn" => ensure!(!self.values.is_empty(), "{operator} on {key:?} needs values"),
            "Exists" | "DoesNotExist" => ensure!(self.values.is_empty(), "{operator} on {key:?} takes no values"),
            _ => bail!("{operator:?} is not a selector operator"),
        }
        validate_label(&key, &self.values)
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (key, values) = (self.key, self.values.iter().map(Text::as_str).collect::<Vec<_>>().join(","));
        match (self.operator.as_str(), self.values.len()) {
            ("Exists", _) => write!(f, "{key}"),
            ("DoesNotExist", _) => write!(f, "!{key}"),
            ("In", 1) => write!(f, "{key}={values}"),
            ("NotIn", 1) => write!(f, "{key}!={values}"),
            ("Gt", _) => write!(f, "{key}>{values}"),
            ("Lt", _) => write!(f, "{key}<{values}"),
            (operator, _) => write!(f, "{key} {} ({values})", operator.to_lowercase()),
        }
    }
}

/// As `-l` spells it.
impl fmt::Display for LabelSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels = self.match_labels.iter().map(|(key, value)| format!("{key}={value}"));
        let terms: Vec<String> = labels.chain(self.match_expressions.iter().map(ToString::to_string)).collect();
        f.write_str(&if terms.is_empty() { "{}".to_owned() } else { terms.join(",") })
    }
}

impl LabelSelector {
    pub fn is_empty(&self) -> bool {
        self.match_labels.is_empty() && self.match_expressions.is_empty()
    }

    /// It also asks, by `operator`, for the value that `labels` have under each of `keys`.
    pub fn narrowed(&self, keys: &[Text], operator: &str, labels: &Labels) -> Self {
        let own = keys.iter().filter_map(|key| Some(Requirement::new(*key, operator, *labels.at(*key)?)));
        Self { match_expressions: self.match_expressions.iter().cloned().chain(own).collect(), ..self.clone() }
    }
    pub fn matches(&self, labels: &Labels) -> bool {
        includes(labels, &self.match_labels) && self.match_expressions.iter().all(|rule| rule.matches(labels))
    }

    /// Without its invalid terms, so that it matches all that it may have been meant to.
    pub fn valid_part(&self) -> Self {
        Self {
            match_labels: self
                .match_labels
                .iter()
                .filter(|(key, value)| validate_label(key, &[*value]).is_ok())
                .copied()
                .collect(),
            match_expressions: self.match_expressions.iter().filter(|rule| rule.validate().is_ok()).cloned().collect(),
        }
    }

    pub fn validate(&self) -> Result<()> {
        self.match_labels.iter().try_for_each(|(key, value)| validate_label(key, &[*value]))?;
        self.match_expressions.iter().try_for_each(Requirement::validate)
    }
}

pub fn includes(labels: &Labels, wanted: &Labels) -> bool {
    wanted.iter().all(|label| labels.contains(label))
}

pub fn validate_label(key: &str, values: &[Text]) -> Result<()> {
    let (prefix, name) = key.split_once('/').map_or((None, key), |(prefix, name)| (Some(prefix), name));
    ensure!(prefix.is_none_or(is_subdomain) && is_label_word(name), "{key:?} is not a valid label key");
    for value in values {
        ensure!(value.is_empty() || is_label_word(value), "{value:?} is not a valid label value");
    }
    Ok(())
}

fn is_word(text: &str, edge: impl Fn(char) -> bool, inner: &str) -> bool {
    text.starts_with(&edge) && text.ends_with(&edge) && text.chars().all(|c| edge(c) || inner.contains(c))
}

fn is_label_word(text: &str) -> bool {
    text.len() <= 63 && is_word(text, |c| c.is_ascii_alphanumeric(), "-_.")
}

/// The syntax of most object names.
pub fn is_subdomain(text: &str) -> bool {
    let is_part = |part: &str| is_word(part, |c| c.is_ascii_lowercase() || c.is_ascii_digit(), "-");
    text.len() <= 253 && text.split('.').all(is_part)
}

/// The syntax of a namespace's name.
pub fn is_dns_label(text: &str) -> bool {
    text.len() <= 63 && !text.contains('.') && is_subdomain(text)
}

/// A selector from the command line. The default selects everything.
#[derive(Clone, Debug, Default)]
pub struct Selector {
    pub text: Text,
    requirements: Vec<Requirement>,
}

impl Selector {
    pub fn matches(&self, labels: &Labels) -> bool {
        self.requirements.iter().all(|requirement| requirement.matches(labels))
    }

    pub fn is_empty(&self) -> bool {
        self.requirements.is_empty()
    }
}

impl FromStr for Selector {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let mut in_set = false;
        let terms = text.split(|c: char| {
            in_set = (in_set || c == '(') && c != ')';
            c == ',' && !in_set
        });
        let requirements = terms.map(|term| parse_term(term.trim())).collect::<Result<_>>()?;
        Ok(Self { text: text.into(), requirements })
    }
}

fn parse_term(term: &str) -> Result<Requirement> {
    let end = term.find(|c: char| c.is_whitespace() || "!=<>(".contains(c)).unwrap_or(term.len());
    let (key, rest) = (&term[..end], term[end..].trim_start());
    let comparisons = [("!=", "NotIn"), ("==", "In"), ("=", "In"), (">", "Gt"), ("<", "Lt")];
    let compared = comparisons.iter().find_map(|(sign, operator)| Some((*operator, rest.strip_prefix(sign)?)));
    let (key, operator, values) = if let Some(key) = term.strip_prefix('!') {
        (key.trim_start(), "DoesNotExist", vec![])
    } else if rest.is_empty() {
        (key, "Exists", vec![])
    } else if let Some((operator, value)) = compared {
        let is_number = value.trim().parse::<i64>().is_ok();
        ensure!(is_number || !matches!(operator, "Gt" | "Lt"), "{term:?} must compare with a whole number");
        (key, operator, vec![value])
    } else {
        let set = [("in", "In"), ("notin", "NotIn")].iter().find_map(|(word, operator)| {
            Some((*operator, rest.strip_prefix(word)?.trim_start().strip_prefix('(')?.strip_suffix(')')?))
        });
        let (operator, values) = set.with_context(|| {
            format!("{term:?} is none of KEY, !KEY, KEY=VALUE, KEY!=VALUE, KEY in (A,B), KEY notin (A,B)")
        })?;
        (key, operator, values.split(',').collect())
    };
    let values: List<Text> = values.into_iter().map(|value| value.trim().into()).collect();
    validate_label(key, &values)?;
    Ok(Requirement { key: key.into(), operator: operator.into(), values })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::testing::{from_json, seeded};

    #[test]
    fn reads_kubectls_syntax() {
        let labels = from_json(json!({"app": "web", "tier": "", "example.com/rank": "7"}));
        let matches = |text: &str| text.parse::<Selector>().unwrap().matches(&labels);
        for text in [
            "",
            "app",
            "!canary",
            "app==web",
            "tier=",
            "x!=y",
            " app in ( api, web ) , x notin (a)",
            "example.com/rank>6",
        ] {
            assert!(matches(text), "{text}");
        }
        for text in ["!app", "app!=web", "app in (api),tier", "canary", "example.com/rank<7"] {
            assert!(!matches(text), "{text}");
        }
    }

    #[test]
    fn refuses_what_kubectl_refuses() {
        for text in ["=web", "app=web,", "app in web", "app in (a", "a b", "app=a=b", "!a=b", "a>b", "a/b/c", "a=x&y=z"]
        {
            assert!(text.parse::<Selector>().is_err(), "{text}");
        }
    }

    #[test]
    fn validates_selectors_in_objects() {
        for bad in [
            json!({"key": "a", "operator": "In"}),
            json!({"key": "a", "operator": "Gt", "values": ["1"]}),
            json!({"key": "a", "operator": "Exists", "values": ["x"]}),
            json!({"key": "-a", "operator": "Exists"}),
        ] {
            assert!(from_json::<LabelSelector>(json!({"matchExpressions": [bad]})).validate().is_err(), "{bad}");
        }
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn an_accepted_selector_has_valid_keys(text in "[ab!=(),<> inot/é]{0,16}") {
            for requirement in text.parse::<Selector>().map(|s| s.requirements).unwrap_or_default() {
                prop_assert!(validate_label(&requirement.key, &requirement.values).is_ok());
            }
        }

        #[test]
        fn notin_is_the_opposite_of_in(values in "[a-c](,[a-c]){0,2}", key in "k|other", value in "[a-d]") {
            let labels = from_json(json!({key: value}));
            let matches = |word| format!("k {word} ({values})").parse::<Selector>().unwrap().matches(&labels);
            prop_assert_ne!(matches("in"), matches("notin"));
        }
    }
}
