//! The flags that say how a cluster is to run the job's pod.

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::{Value, json};

use crate::deploy::OWN_LABELS;
use crate::deploy::cronjob::{Hosting, Resources};
use crate::error::usage;
use crate::model::quantity::Quantities;
use crate::model::selector::{is_subdomain, validate_label};
use crate::run::values;

const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

#[derive(Args)]
#[command(next_help_heading = "The pod")]
pub struct HostingFlags {
    /// Pull the image with this Secret (repeatable)
    #[arg(long, alias = "pull-secret", value_name = "SECRET", value_parser = secret_name)]
    image_pull_secret: Vec<String>,

    /// Request these amounts [default: cpu=100m,memory=72Mi]
    #[arg(long, value_name = "RESOURCE=AMOUNT,...", value_parser = amounts)]
    requests: Option<Quantities>,

    /// Limit it to these amounts [default: memory=208Mi]
    #[arg(long, value_name = "RESOURCE=AMOUNT,...", value_parser = amounts)]
    limits: Option<Quantities>,

    /// Run only on nodes with this label (repeatable)
    #[arg(long, value_name = "KEY=VALUE", value_delimiter = ',', value_parser = label)]
    node_selector: Vec<(String, String)>,

    /// Tolerate this taint; without a value or an effect, with any (repeatable)
    #[arg(long, value_name = "KEY[=VALUE][:EFFECT]", value_parser = toleration)]
    toleration: Vec<Value>,

    /// Put this label on the pod, and on every object that is printed (repeatable)
    #[arg(long = "label", alias = "labels", value_name = "KEY=VALUE", value_delimiter = ',', value_parser = own_label)]
    pub labels: Vec<(String, String)>,
}

impl HostingFlags {
    pub fn settings(&self) -> Result<Hosting> {
        let [requests, limits] = [&self.requests, &self.limits].map(|given| given.clone().unwrap_or_default());
        Ok(Hosting {
            pull_secrets: self.image_pull_secret.clone(),
            resources: Resources::over_defaults(&requests, &limits).map_err(|error| usage(error.to_string()))?,
            node_selector: self.node_selector.iter().cloned().collect(),
            tolerations: self.toleration.clone(),
        })
    }

    /// Each with whether it was given.
    pub fn of_the_pod_alone(&self) -> [(&'static str, bool); 5] {
        [
            ("--image-pull-secret", !self.image_pull_secret.is_empty()),
            ("--requests", self.requests.is_some()),
            ("--limits", self.limits.is_some()),
            ("--node-selector", !self.node_selector.is_empty()),
            ("--toleration", !self.toleration.is_empty()),
        ]
    }
}

pub fn secret_name(text: &str) -> Result<String> {
    ensure!(is_subdomain(text), "expected the name of a Secret");
    Ok(text.to_owned())
}

fn amounts(text: &str) -> Result<Quantities> {
    let amounts = values::quantities(text)?;
    let is_of_use = amounts.iter().all(|(name, _)| matches!(name.as_str(), "cpu" | "memory" | "ephemeral-storage"));
    ensure!(is_of_use, "a pass uses only cpu, memory and ephemeral-storage");
    Ok(amounts)
}

fn label(text: &str) -> Result<(String, String)> {
    let (key, value) = text.split_once('=').context("expected KEY=VALUE")?;
    validate_label(key, &[value.into()])?;
    Ok((key.to_owned(), value.to_owned()))
}

fn own_label(text: &str) -> Result<(String, String)> {
    let (key, value) = label(text)?;
    ensure!(!OWN_LABELS.contains(&key.as_str()), "{key} is set already, and tells the jobs apart");
    Ok((key, value))
}

/// As `kubectl taint` spells a taint.
fn toleration(text: &str) -> Result<Value> {
    let (taint, effect) = text.split_once(':').map_or((text, None), |(taint, effect)| (taint, Some(effect)));
    ensure!(effect.is_none_or(|effect| EFFECTS.contains(&effect)), "the effect is one of {}", EFFECTS.join(", "));
    let mut toleration = if taint.contains('=') {
        let (key, value) = label(taint)?;
        json!({"key": key, "operator": "Equal", "value": value})
    } else {
        json!({"key": values::label_key(taint)?, "operator": "Exists"})
    };
    if let Some(effect) = effect {
        toleration["effect"] = effect.into();
    }
    Ok(toleration)
}
