//! The text of each generated file.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use anyhow::Result;
use clap::CommandFactory;
use serde_json::{Map, Value, json};

use super::Offer;
use super::rules::Needs;
use super::values::{OF_THE_JOB_ITSELF, Sort};
use crate::cmd::Cli;
use crate::cmd::manifests::arguments::ONLY_AT_A_TERMINAL;
use crate::cmd::manifests::{LOCAL_IMAGE, LONGEST_NAME};
use crate::deploy::OWN_LABELS;
use crate::deploy::cronjob::{
    CronJob, DEADLINE_MARGIN_SECONDS, Hosting, KUBECONFIG_FOLDER, KUBECONFIG_PATH, Resources,
};
use crate::report::escape::yaml;

const GENERATED: &str = "# Generated: see docs/development.md.\n";
const ALERTS: &str = include_str!("../../../../manifests/alerts.yaml");
/// By id: a secret, a file of further flags, and what the value `namespace` decides.
const NEVER_EXTRA: [&str; 3] = ["token", "config", "all_namespaces"];

/// A value that is no flag.
struct Setting {
    name: &'static str,
    help: &'static str,
    default: Value,
    schema: Value,
}

fn setting(name: &'static str, default: Value, schema: Value, help: &'static str) -> Setting {
    Setting { name, help, default, schema }
}

fn object(properties: Value) -> Value {
    json!({"type": "object", "additionalProperties": false, "properties": properties})
}

/// In Helm, `null` removes a value, and the templates could not do without these.
fn whole(properties: Value) -> Value {
    let names = Value::from_iter(properties.as_object().into_iter().flat_map(Map::keys).cloned());
    let mut schema = object(properties);
    schema["required"] = names;
    schema
}

fn default_resources() -> Result<Resources> {
    Resources::over_defaults(&Default::default(), &Default::default())
}

fn general_settings() -> Result<Vec<Setting>> {
    let (text, word, switch) =
        (json!({"type": "string"}), json!({"type": "string", "minLength": 1}), json!({"type": "boolean"}));
    let labels = json!({"type": "object", "additionalProperties": text});
    let amounts = json!({"type": "object", "additionalProperties": {"type": ["string", "number"]}});
    let list_of = |item: Value| json!({"type": "array", "items": item});
    let (repository, tag) = LOCAL_IMAGE.split_once(':').unwrap_or_default();
    let toleration =
        json!({"key": text, "operator": text, "value": text, "effect": text, "tolerationSeconds": {"type": "integer"}});
    Ok(vec![
        setting(
            "image",
            json!({"repository": repository, "tag": tag}),
            // A tag that YAML takes for a number would lose its zeros.
            whole(json!({"repository": {"type": "string", "pattern": "^([^/]+/)*[^/:@]+$"}, "tag": word})),
            "No image is published: build the Containerfile, and name your copy. A tag may end in @sha256:DIGEST",
        ),
        setting("imagePullSecrets", json!([]), list_of(object(json!({"name": word}))), "Such as [{name: registry}]"),
        setting(
            "resources",
            json!(default_resources()?),
            object(json!({"requests": amounts, "limits": amounts})),
            "Of each job's container",
        ),
        setting("nodeSelector", json!({}), labels.clone(), "Run only on nodes with these labels"),
        setting("tolerations", json!([]), list_of(object(toleration)), "As in a pod's spec"),
        setting("labels", json!({}), labels.clone(), "For every object, and the pods"),
        setting(
            "timeZone",
            json!(""),
            text,
            "Of the schedules, such as Europe/Berlin; empty for kube-controller-manager's",
        ),
        setting(
            "prometheusRule",
            json!({"enabled": false, "labels": {}}),
            object(json!({"enabled": switch, "labels": labels})),
            "The alerts, for the Prometheus operator. They need passes with --pushgateway in their extraArgs",
        ),
    ])
}

/// Those that stand before a pass's typed values, and those after.
fn settings_of(offer: &Offer) -> [Vec<Setting>; 2] {
    let (text, switch) = (json!({"type": "string"}), json!({"type": "boolean"}));
    let mut first = vec![
        setting("enabled", json!(false), switch.clone(), ""),
        setting("schedule", json!(offer.unattended.schedule), json!({"type": "string", "minLength": 1}), ""),
    ];
    if offer.unattended.name == "rebalance" {
        let help = "A DeschedulerPolicy, as text or as an object; empty for the built-in one";
        first.push(setting("policy", Value::Null, json!({"type": ["string", "object", "null"]}), help));
    }
    let words = json!({"type": "array", "items": {"type": ["string", "integer"]}});
    let last = vec![
        setting(
            "kubeconfigSecret",
            json!(""),
            text,
            "Run against another API server, by the key `kubeconfig` of this Secret",
        ),
        setting(
            "rbacOnly",
            json!(false),
            switch,
            "Install only the ServiceAccount and its RBAC, for that other server",
        ),
        setting("extraArgs", json!([]), words, "Any other flags, such as --max-changes=3"),
    ];
    [first, last]
}

fn indented(text: &str, depth: usize) -> String {
    text.lines().map(|line| format!("{}{line}\n", "  ".repeat(depth))).collect()
}

fn commented(name: &str, help: &str, value: &Value) -> Result<String> {
    let comment = if help.is_empty() { String::new() } else { format!("# {help}.\n") };
    let is_nested = value.as_object().is_some_and(|fields| !fields.is_empty());
    Ok(if is_nested {
        format!("{comment}{name}:\n{}", indented(&yaml(value)?, 1))
    } else {
        format!("{comment}{name}: {value}\n")
    })
}

pub fn chart() -> Result<String> {
    let version = env!("CARGO_PKG_VERSION");
    let chart = json!({
        "apiVersion": "v2", "name": "kubectl-sched", "description": env!("CARGO_PKG_DESCRIPTION"),
        "type": "application", "version": version, "appVersion": version,
    });
    Ok(format!("{GENERATED}{}", yaml(&chart)?))
}

pub fn values(offers: &[Offer]) -> Result<String> {
    let mut text = format!(
        "{GENERATED}# The jobs run in the release's namespace. Managed clusters such as GKE Autopilot refuse kube-system.\n\n"
    );
    for Setting { name, help, default, .. } in general_settings()? {
        writeln!(text, "{}", commented(name, help, &default)?)?;
    }
    text += "# Each is off until it is turned on. A value that several have is explained at the first.\npasses:";
    let mut explained: Vec<String> = Vec::new();
    for offer in offers {
        let (name, about) = (offer.unattended.name, offer.subcommand.get_about().cloned().unwrap_or_default());
        write!(text, "\n  # {about}.\n  {name}:\n")?;
        let [first, last] = settings_of(offer).map(|all| all.into_iter().map(|it| (it.name, it.help, it.default)));
        let typed = offer.values.iter().map(|value| (value.name.as_str(), value.help.as_str(), value.default.clone()));
        for (name, help, default) in Vec::from_iter(first).into_iter().chain(typed).chain(Vec::from_iter(last)) {
            let help = if explained.iter().any(|known| known == name) {
                ""
            } else {
                help.split(" [default").next().unwrap_or(help)
            };
            text += &indented(&commented(name, help, &default)?, 2);
            explained.push(name.to_owned());
        }
    }
    Ok(text)
}

pub fn schema(offers: &[Offer]) -> Result<String> {
    let described = |Setting { name, help, mut schema, .. }: Setting| {
        if !help.is_empty() {
            schema["description"] = help.into();
        }
        (name.to_owned(), schema)
    };
    // A value is the same in each pass that has it.
    let (mut definitions, mut passes) = (Map::new(), Map::new());
    for offer in offers {
        let typed = offer.values.iter().map(|value| (value.name.clone(), value.schema()));
        let mut properties = Map::new();
        for (name, schema) in settings_of(offer).into_iter().flatten().map(described).chain(typed) {
            properties.insert(name.clone(), json!({"$ref": format!("#/definitions/{name}")}));
            definitions.entry(name).or_insert(schema);
        }
        let needed = offer.values.iter().filter(|value| matches!(value.sort, Sort::Required(_)) && value.default != "");
        let mut pass = object(properties.into());
        pass["required"] = needed.map(|value| value.name.as_str()).chain(["schedule"]).collect();
        passes.insert(offer.unattended.name.to_owned(), pass);
    }
    let mut schema = object(Value::from_iter(general_settings()?.into_iter().map(described)));
    schema["properties"]["passes"] = object(passes.into());
    // Helm gives this to a chart that another depends on.
    schema["properties"]["global"] = json!({"type": "object"});
    schema["required"] = json!(["image", "prometheusRule"]);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["definitions"] = definitions.into();
    Ok(serde_json::to_string_pretty(&schema)? + "\n")
}

/// The flags that `extraArgs` may hold.
pub fn extra_flags(offer: &Offer) -> Vec<String> {
    let own: &[&str] = match offer.unattended.name {
        "metrics" => &["lease"],
        // What is in these files decides the RBAC.
        "rebalance" => &["policy"],
        "assign-seed" => &["scheduler_config"],
        _ => &[],
    };
    let ids = [&ONLY_AT_A_TERMINAL[..], &NEVER_EXTRA, own].concat();
    let allowed = offer.subcommand.get_arguments().filter(|arg| !ids.contains(&arg.get_id().as_str()));
    let flags = allowed.filter_map(|arg| Some(format!("--{}", arg.get_long()?)));
    flags.filter(|flag| offer.values.iter().all(|value| value.flag != *flag)).collect()
}

pub fn passes(offers: &[Offer]) -> Result<String> {
    let (pull_secrets, node_selector, tolerations) = Default::default();
    let hosting = Hosting { resources: default_resources()?, pull_secrets, node_selector, tolerations };
    let blank = CronJob {
        name: "",
        namespace: Default::default(),
        schedule: "",
        time_zone: None,
        hosting: &hosting,
        image: "",
        args: &[],
        timeout: Duration::ZERO,
        kubeconfig_secret: None,
        baggage: None,
    };
    let (mut values, mut passes, cli) = (BTreeMap::new(), BTreeMap::new(), Cli::command());
    let global = Vec::from_iter(cli.get_arguments().filter_map(|arg| Some(format!("--{}", arg.get_long()?))));
    for offer in offers {
        values.extend(offer.values.iter().map(|value| (&value.name, value)));
        let mut pass = json!(Needs::of(offer));
        pass["args"] = offer.fixed_words().join(" ").into();
        pass["values"] = Vec::from_iter(offer.values.iter().map(|value| value.name.as_str())).join(" ").into();
        pass["extraFlags"] = [extra_flags(offer), global.clone()].concat().join(" ").into();
        passes.insert(offer.unattended.name, pass);
    }
    let data = json!({
        "cronJob": blank.objects().pop(),
        "deadlineMargin": DEADLINE_MARGIN_SECONDS,
        "kubeconfig": {"folder": KUBECONFIG_FOLDER, "path": KUBECONFIG_PATH},
        "longestName": LONGEST_NAME,
        "ofTheJobItself": OF_THE_JOB_ITSELF,
        "ownLabels": OWN_LABELS,
        "passes": passes,
        "values": values,
    });
    let legend = "\
# Each of `values` has cases, and the first whose pattern matches holds. A rule is granted if it has no `when`, or if in
# one of those clauses each case holds, or after a `!` does not. ${1} is a group in the pattern of the case that the rule is `from`.
";
    Ok(format!("{GENERATED}{legend}{}", yaml(&data)?))
}

/// A chart cannot read a file outside its folder.
pub fn alerts() -> String {
    format!("{GENERATED}{ALERTS}")
}

pub fn prometheus_rule() -> String {
    let head = "apiVersion: monitoring.coreos.com/v1\nkind: PrometheusRule\nmetadata:\n  name: kubectl-sched\nspec:\n";
    format!("{GENERATED}{head}{}", indented(ALERTS, 1))
}
