//! What usage is measured by: requests, metrics-server or Prometheus.

use std::collections::HashMap;
use std::rc::Rc;

use serde::{Serialize, Serializer};

use super::level::Level;
use crate::model::Text;
use crate::model::pod::Pod;
use crate::model::quantity::{Amount, Amounts, Quantities};
use crate::model::usage::{MEASUREMENT, NODE_METRICS, POD_METRICS, Sample};
use crate::model::words::some_of;
use crate::ops::rebalance::scene::{Host, Scene};
use crate::plan::Probe;

pub const METRICS_SOURCE: &str = "KubernetesMetrics";
pub const PROMETHEUS_SOURCE: &str = "Prometheus";
/// What a Prometheus query measures, in percent.
pub const METRIC_RESOURCE: &str = "MetricResource";

/// The sources that a policy provides.
pub struct Providers {
    pub has_metrics: bool,
    /// Without a query.
    pub prometheus: Option<Probe>,
}

#[derive(Clone)]
pub enum Meter {
    Requests,
    Metrics,
    Prometheus(Probe),
}

impl Serialize for Meter {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Meter {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Requests => "requests",
            Self::Metrics => METRICS_SOURCE,
            Self::Prometheus(_) => PROMETHEUS_SOURCE,
        }
    }

    pub fn tracked(&self, named: &[Text]) -> Vec<Text> {
        let basics = ["cpu", "memory", "pods"].map(Text::from).into_iter().filter(|name| !named.contains(name));
        named.iter().copied().chain(basics.filter(|_| !matches!(self, Self::Prometheus(_)))).collect()
    }

    /// The nodes by name, without those whose quantities cannot be read. An error says what was not measured.
    pub fn levels<'s>(&self, scene: &'s Scene<'_>) -> Result<Vec<Level<'s>>, String> {
        let level = |host: &'s Host, usage: Amounts| Some(Level::new(host, scene.size(host)?.clone(), usage));
        match self {
            Self::Requests => Ok(scene.nodes().filter_map(|host| level(host, scene.usage(host)?.clone())).collect()),
            Self::Metrics if scene.cluster.all(&NODE_METRICS).next().is_none() => {
                Err("there are no NodeMetrics; is metrics-server installed and running?".to_owned())
            }
            Self::Metrics => {
                let measured = for_all_nodes(scene, "metrics-server has no NodeMetrics", |host| {
                    let metrics = scene.cluster.get(&NODE_METRICS, "", &host.name)?;
                    Some(with_pods(cpu_and_memory(&metrics.usage)?, host.active_pods().count()))
                })?;
                Ok(measured.into_iter().filter_map(|(host, usage)| level(host, usage)).collect())
            }
            Self::Prometheus(probe) => {
                let shares = shares_by_node(scene, probe)?;
                let percent = |units: i128| Amounts::from_iter([(METRIC_RESOURCE.into(), Amount::units(units))]);
                let measured =
                    for_all_nodes(scene, "the query gives no sample whose instance is the node's name", |host| {
                        Some(percent((shares.get(&host.name)? * 100.0) as i128))
                    })?;
                Ok(measured.into_iter().map(|(host, usage)| Level::new(host, percent(100), usage)).collect())
            }
        }
    }

    /// What a pod's eviction takes from its node. `None` if that is unknown.
    pub fn of_pod(&self, scene: &Scene<'_>, pod: &Pod) -> Option<Rc<Amounts>> {
        match self {
            Self::Requests => scene.requests(pod),
            Self::Metrics => {
                let metrics = scene.cluster.get(&POD_METRICS, &pod.metadata.namespace, &pod.metadata.name)?;
                let mut usage = Amounts::default();
                for container in metrics.containers.iter() {
                    usage.add(&cpu_and_memory(&container.usage)?);
                }
                (!metrics.containers.is_empty()).then(|| with_pods(usage, 1).into())
            }
            Self::Prometheus(_) => Some(Rc::default()),
        }
    }
}

fn for_all_nodes<'s>(
    scene: &'s Scene<'_>,
    complaint: &str,
    measure: impl Fn(&Host) -> Option<Amounts>,
) -> Result<Vec<(&'s Host, Amounts)>, String> {
    let measured: Option<Vec<(&Host, Amounts)>> = scene.nodes().map(|host| Some((host, measure(host)?))).collect();
    let unmeasured = scene.nodes().filter(|host| measure(host).is_none()).map(|host| host.name);
    measured.ok_or_else(|| format!("{complaint} for {}", some_of(unmeasured, 3)))
}

/// `None` unless it has both.
fn cpu_and_memory(usage: &Quantities) -> Option<Amounts> {
    ["cpu", "memory"].into_iter().map(|name| Some((name.into(), usage.get(name)?.amount().ok()?))).collect()
}

fn with_pods(mut usage: Amounts, pods: usize) -> Amounts {
    *usage.entry("pods".into()) = Amount::units(pods as i128);
    usage
}

fn shares_by_node(scene: &Scene<'_>, probe: &Probe) -> Result<HashMap<Text, f64>, String> {
    let answer = scene.cluster.get(&MEASUREMENT, "", &probe.read().name.unwrap_or_default());
    let answer = answer.ok_or("Prometheus is not asked when the objects come from files")?;
    if let Some(why) = &answer.failure {
        return Err(why.clone());
    }
    let share = |Sample { instance, value }: &Sample| match value.parse::<f64>() {
        _ if instance.is_empty() => Err("a sample of the query lacks the label instance".to_owned()),
        Ok(share @ 0.0..=1.0) => Ok((*instance, share)),
        _ => Err(format!("the query gives {value:?} for {instance}, which is not between 0 and 1")),
    };
    answer.samples.iter().map(share).collect()
}
