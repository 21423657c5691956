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

const COMMON_POD_KEYS: [&str; 11] = [
    "pods",
    "count/pods",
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
const COMMONEST_GPU_KEY: &str = "requests.nvidia.com/gpu";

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
    if key == "count/pod" || !is_about_other_objects(key) {
        let suggestion = meant_by(key, in_use).map(|meant| format!("; did you mean {meant}?"));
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
fn meant_by(key: &str, in_use: &BTreeSet<Text>) -> Option<String> {
    let is_side = |word: &str| ["requests", "limits"].iter().any(|side| damerau_levenshtein(word, side) <= MOST_TYPOS);
    let resource = key.split_once('.').filter(|(first, _)| is_side(first)).map_or(key, |(_, rest)| rest);
    // It lacks its vendor, although it is only a letter away from `cpu`.
    if matches!(resource.to_lowercase().as_str(), "gpu" | "gpus") {
        let used = in_use.iter().find(|used| used.ends_with("/gpu"));
        return Some(used.map_or(COMMONEST_GPU_KEY, |used| used.as_str()).to_owned());
    }
    let distance = |known: &&str| damerau_levenshtein(&key.to_lowercase(), known);
    if let Some(near) = COMMON_POD_KEYS.into_iter().min_by_key(distance).filter(|known| distance(known) <= MOST_TYPOS) {
        return Some(near.to_owned());
    }
    // Extended resources and huge pages are limited only by their requests.
    Some(format!("requests.{resource}")).filter(|meant| is_pod_key(meant))
}

/// Of an extended resource: a letter too many or too few, the wrong case, or a vendor without its `.com`. Names that
/// differ in more, or in a digit, are often two models of GPU.
fn is_misspelling(key: &str, used: &str) -> bool {
    let Some(((vendor, name), (used_vendor, used_name))) = key.split_once('/').zip(used.split_once('/')) else {
        return false;
    };
    let digits = |text: &str| text.matches(char::is_numeric).collect::<String>();
    let is_a_letter_off = key.len() != used.len() && damerau_levenshtein(key, used) == 1 && digits(key) == digits(used);
    let is_cut_short = name == used_name && used_vendor.rsplit_once('.').is_some_and(|(start, _)| start == vendor);
    is_a_letter_off || is_cut_short || key.eq_ignore_ascii_case(used)
}
