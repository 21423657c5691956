//! The flags that are typed values of the chart: all that change RBAC, and the deadline.

use clap::Command;
use heck::ToLowerCamelCase;
use serde::Serialize;
use serde_json::{Value, json};

use crate::cmd::ignored;

/// One way in which a value can be set. Of a value's cases, the first whose pattern matches counts.
#[derive(Clone, Serialize)]
pub struct Case {
    pub name: String,
    pub pattern: String,
    /// A value of this case, with `{1}` and so on for the groups of the pattern.
    #[serde(skip)]
    pub sample: String,
}

/// A case's name after its value's, its pattern and its sample.
type Form = (&'static str, &'static str, &'static str);

#[derive(Clone, Copy)]
pub enum Sort {
    Switch,
    Choice,
    DryRun,
    /// It may be empty.
    Text(&'static [Form]),
    /// Its case always holds.
    Required(Form),
    List(&'static [Form]),
}

const NAMESPACE: Form = ("", "^([-a-z0-9]+)$", "{1}");
const NAMESPACED_NAME: Form = ("", "^([-a-z0-9]+)/([-.a-z0-9]+)$", "{1}/{2}");
const ANY: Form = ("", "^(.+)$", "{1}");
const DURATION: Form = ("", "^[1-9][0-9]*[hms](?:[0-9]+[ms])*$", "1m");
const COOLDOWN: (&str, Sort) = ("cooldown", Sort::Text(&[DURATION]));
const WORKLOADS: [Form; 3] = [
    ("Deployment", "^(?:deploy|deployment)/[-.a-z0-9]+$", "deploy/a"),
    ("StatefulSet", "^(?:sts|statefulset)/[-.a-z0-9]+$", "sts/a"),
    ("ReplicaSet", "^(?:rs|replicaset)/[-.a-z0-9]+$", "rs/a"),
];

/// By the flag's id.
pub const OWN: [(&str, &[(&str, Sort)]); 7] = [
    ("deschedule", &[COOLDOWN, ("estimators", Sort::Switch)]),
    (
        "gate",
        &[
            ("whole_jobs", Sort::Switch),
            ("vmi_calculator", Sort::Choice),
            ("controller_namespace", Sort::Text(&[NAMESPACE])),
        ],
    ),
    ("assign-seed", &[("strategy", Sort::Choice), ("garden_namespace", Sort::Required(NAMESPACE))]),
    (
        "spread",
        &[
            ("by_owner", Sort::Switch),
            ("workloads", Sort::List(&WORKLOADS)),
            ("selector", Sort::Text(&[("", "^.+$", "a=b")])),
            ("fit", Sort::Switch),
            ("even", Sort::Switch),
            ("ignore_room", Sort::Switch),
            ("topology_key", Sort::Text(&[("", "^.+$", "a")])),
            ("max_unavailable", Sort::Text(&[("", "^[1-9][0-9]*%?$", "1")])),
            COOLDOWN,
            // A template cannot work out a plural or a group, so this one is spelt in full.
            ("operator", Sort::Text(&[("", r"^([a-z0-9]+s)\.([-.a-z0-9]+)/([-.a-z0-9]+)$", "{1}.{2}/{3}")])),
        ],
    ),
    ("rebalance", &[("policy_configmap", Sort::Text(&[NAMESPACED_NAME])), ("unguarded", Sort::Switch), COOLDOWN]),
    ("scores", &[("nodes", Sort::Switch)]),
    ("workers", &[("lease_namespace", Sort::Required(NAMESPACE))]),
];

pub const COMMON: &[(&str, Sort)] = &[
    // Empty, it puts the rules that would be in that namespace into a ClusterRole.
    ("namespace", Sort::Required(("", "^([-a-z0-9]*)$", "{1}"))),
    ("dry_run", Sort::DryRun),
    ("timeout", Sort::Required(DURATION)),
    ("lease", Sort::Text(&[NAMESPACED_NAME])),
    (
        "as_user",
        Sort::Text(&[("Account", "^system:serviceaccount:([^:]+):(.+)$", "system:serviceaccount:{1}:{2}"), ANY]),
    ),
    ("as_group", Sort::List(&[ANY])),
    ("as_uid", Sort::Text(&[ANY])),
];

/// What these need is the same with any rules of a pass, so they need not be tried with each.
pub const OF_THE_JOB_ITSELF: [&str; 4] = ["lease", "as", "asGroup", "asUid"];

#[derive(Serialize)]
pub struct Typed {
    #[serde(skip)]
    pub name: String,
    /// Empty for a positional argument.
    pub flag: String,
    pub cases: Vec<Case>,
    #[serde(skip)]
    pub sort: Sort,
    #[serde(skip)]
    pub default: Value,
    #[serde(skip)]
    pub help: String,
}

impl Typed {
    /// `None` if the subcommand has no use for the flag. `defaults` are the flags that its CronJob gets.
    pub fn of((id, sort): &(&str, Sort), subcommand: &Command, defaults: &[&str]) -> Option<Self> {
        let is_ignored = ignored::by(subcommand.get_name(), &Default::default()).1.contains(id);
        let arg = subcommand.get_arguments().find(|arg| arg.get_id() == id && !arg.is_hide_set() && !is_ignored)?;
        let name = arg.get_long().unwrap_or(id).to_lower_camel_case();
        let flag = arg.get_long().map(|long| format!("--{long}")).unwrap_or_default();
        let case = |(ending, pattern, sample): (&str, &str, &str)| Case {
            name: format!("{name}{ending}"),
            pattern: pattern.to_owned(),
            sample: sample.to_owned(),
        };
        let choice = |word: &str| case((word, &format!("^{word}$"), word));
        let cases = match sort {
            Sort::Switch => vec![case(("", "^true$", "true"))],
            Sort::Choice => arg.get_possible_values().iter().map(|value| choice(value.get_name())).collect(),
            Sort::DryRun => {
                [("Client", "^(?:true|client)$", "client"), ("Server", "^server$", "server")].map(case).into()
            }
            Sort::Text(forms) | Sort::List(forms) => forms.iter().copied().map(case).collect(),
            Sort::Required(form) => vec![case(*form)],
        };
        let of_the_job = defaults.iter().find_map(|word| word.strip_prefix(&format!("{flag}=")));
        let of_the_flag = arg.get_default_values().first().and_then(|value| value.to_str());
        let default = match sort {
            Sort::Switch | Sort::DryRun => defaults.contains(&flag.as_str()).into(),
            Sort::List(_) => json!([]),
            Sort::Choice | Sort::Text(_) | Sort::Required(_) => of_the_job.or(of_the_flag).unwrap_or_default().into(),
        };
        let help = match *id {
            "namespace" => {
                "Decide only in this namespace, with Roles wherever the kinds allow; empty for all".to_owned()
            }
            "dry_run" => "true only reports, and may only read; `server` also has the server try each write".to_owned(),
            "lease" => {
                "Hold this Lease, as NAMESPACE/NAME; empty for one of the job's own name, if it writes".to_owned()
            }
            "cooldown" => {
                "Let what was changed rest this long; remembered in events, which last an hour by default".to_owned()
            }
            "workloads" => "Spread these workloads, such as deploy/web or sts/db; needs byOwner: false".to_owned(),
            "operator" => {
                "Report to this OpenShift operator, such as authentications.operator.openshift.io/cluster".to_owned()
            }
            _ => arg.get_help()?.to_string(),
        };
        Some(Self { name, flag, cases, sort: *sort, default, help })
    }

    /// Each set of its cases that can hold together.
    pub fn states(&self) -> Vec<Vec<&Case>> {
        match self.sort {
            Sort::Required(_) => vec![self.cases.iter().collect()],
            Sort::List(_) => self.cases.iter().fold(vec![Vec::new()], |without, case| {
                let with = Vec::from_iter(without.iter().map(|state| [state, &[case][..]].concat()));
                [without, with].concat()
            }),
            _ => std::iter::once(Vec::new()).chain(self.cases.iter().map(|case| vec![case])).collect(),
        }
    }

    pub fn word(&self, value: &str) -> String {
        match self.sort {
            Sort::Switch => self.flag.clone(),
            _ if self.flag.is_empty() => value.to_owned(),
            _ => format!("{}={value}", self.flag),
        }
    }

    pub fn schema(&self) -> Value {
        let pattern = Vec::from_iter(self.cases.iter().map(|case| case.pattern.as_str())).join("|");
        let choices = self.cases.iter().map(|case| case.sample.as_str());
        let mut schema = match self.sort {
            Sort::Switch => json!({"type": "boolean"}),
            Sort::Choice => json!({"enum": Vec::from_iter([""].into_iter().chain(choices))}),
            Sort::DryRun => json!({"enum": [false, true, "client", "server"]}),
            Sort::Text(_) if self.name == "maxUnavailable" => {
                json!({"type": ["string", "integer"], "minimum": 1, "pattern": format!("^$|{pattern}")})
            }
            Sort::Text(_) => json!({"type": "string", "pattern": format!("^$|{pattern}")}),
            Sort::Required(_) => json!({"type": "string", "pattern": pattern}),
            Sort::List(_) => json!({"type": "array", "items": {"type": "string", "pattern": pattern}}),
        };
        schema["description"] = self.help.as_str().into();
        schema
    }
}
