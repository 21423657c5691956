//! Warnings for the keys of a quota that limit nothing.

use std::collections::{BTreeMap, BTreeSet};

use strsim::damerau_levenshtein;

use super::books::Books;
use super::controller::Controller;
use super::usage::is_pod_key;
use crate::model::Text;
use crate::model::words::some_of;
use crate::plan::Scope;

/// What a ResourceQuota can limit besides pods, by whole keys and by their parts.
const OTHER_KEYS: [&str; 9] = [
    "configmaps",
    "persistentvolumeclaims",
    "replicationcontrollers",
    "requests.storage",
    "resourcequotas",
    "secrets",
    "services",
    "services.loadbalancers",
    "services.nodeports",
];
const OTHER_BEGINNINGS: [&str; 2] = ["count/", "openshift.io/"];
const OTHER_MIDDLES: [&str; 2] = [".storageclass.storage.k8s.io/", ".deviceclass.resource.k8s.io/"];

const COMMON_POD_KEYS: [&str; 10] = [
    "pods",
    "cpu",
    "memory",
    "ephemeral-storage",
    "requests.cpu",
    "requests.memory",
    "requests.ephemeral-storage",
    "limits.cpu",
    "limits.memory",
    "limits.ephemeral-storage",
];
const MOST_TYPOS: usize = 2;

/// One for each key, however many quotas have it.
pub fn warnings(books: &Books<'_>, scope: &Scope) -> Vec<String> {
    let in_use = books.meter.keys();
    let mut quotas_by_key: BTreeMap<Text, Vec<String>> = BTreeMap::new();
    for account in books.ledger.accounts.iter().filter(|account| account.is_in(scope)) {
        let unused = account.hard.iter().map(|(key, _)| key).filter(|key| !in_use.contains(key));
        for key in account.other_keys.iter().copied().chain(unused) {
            quotas_by_key.entry(key).or_default().push(account.quota.meta().path());
        }
    }
    let warning = |(key, quotas): (Text, Vec<String>)| {
        let fault = fault_of(&key, &in_use, &books.controller)?;
        Some(format!("the key {key} of quota {} {fault}", some_of(quotas, 3)))
    };
    quotas_by_key.into_iter().filter_map(warning).collect()
}

fn fault_of(key: &str, in_use: &BTreeSet<Text>, controller: &Controller) -> Option<String> {
    if is_pod_key(key) {
        let meant = in_use.iter().find(|used| is_misspelling(key, used))?;
        return Some(format!("limits nothing that pods ask for; did you mean {meant}?"));
    }
    if !is_about_other_objects(key) {
        let suggestion = meant_by(key).map(|meant| format!("; did you mean {meant}?"));
        return Some(format!("limits nothing{}", suggestion.unwrap_or_default()));
    }
    let why = match controller {
        Controller::NotInstalled => "is not installed",
        Controller::Down => "is down",
        Controller::Unknown | Controller::Running(_) => return None,
    };
    Some(format!("is not about pods, so only AAQ's controller enforces it, and that {why}; a ResourceQuota would"))
}

fn is_about_other_objects(key: &str) -> bool {
    OTHER_KEYS.contains(&key)
        || OTHER_BEGINNINGS.iter().any(|beginning| key.starts_with(beginning))
        || OTHER_MIDDLES.iter().any(|middle| key.contains(middle))
}

/// The pod key that was most likely meant.
fn meant_by(key: &str) -> Option<String> {
    let distance = |known: &&str| damerau_levenshtein(&key.to_lowercase(), known);
    if let Some(near) = COMMON_POD_KEYS.into_iter().min_by_key(distance).filter(|known| distance(known) <= MOST_TYPOS) {
        return Some(near.to_owned());
    }
    // Extended resources and huge pages are limited only by their requests.
    let is_side = |word: &str| ["requests", "limits"].iter().any(|side| damerau_levenshtein(word, side) <= MOST_TYPOS);
    let resource = key.split_once('.').filter(|(first, _)| is_side(first)).map_or(key, |(_, rest)| rest);
    Some(format!("requests.{resource}")).filter(|meant| is_pod_key(meant))
}

/// Of an extended resource: a letter too many or too few, or in the wrong case. Names that differ in more, or in a
/// digit, are often two models of GPU.
fn is_misspelling(key: &str, used: &str) -> bool {
    let digits = |text: &str| text.matches(char::is_numeric).collect::<String>();
    let is_a_letter_off = key.len() != used.len() && damerau_levenshtein(key, used) == 1 && digits(key) == digits(used);
    key.contains('/') && (is_a_letter_off || key.eq_ignore_ascii_case(used))
}
