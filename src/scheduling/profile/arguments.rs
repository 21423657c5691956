//! The plugins' arguments. Errors begin with a path below `args`.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::plugin::Plugin;
use crate::model::affinity::{NodeAffinity, NodeSelector, Preference, SpreadConstraint};
use crate::model::selector::validate_label;
use crate::model::{Text, from_value};
use crate::scheduling::load::Resource;

#[derive(Clone)]
pub struct Arguments {
    pub added_affinity: NodeAffinity,
    pub strategy: Strategy,
    /// With their weights.
    pub scored_resources: Vec<(Resource, i64)>,
    pub balanced_resources: Vec<Resource>,
    /// `None` for the built-in ones.
    pub default_constraints: Option<Vec<SpreadConstraint>>,
    pub hard_pod_affinity_weight: i64,
    pub ignores_preferences_of_others: bool,
    ignored_resources: Vec<Text>,
    ignored_groups: Vec<Text>,
}

#[derive(Clone)]
pub enum Strategy {
    LeastAllocated,
    MostAllocated,
    /// Points of utilization and score, both from 0 to 100.
    Ratio(Vec<(i64, i64)>),
}

impl Default for Arguments {
    fn default() -> Self {
        Self {
            added_affinity: NodeAffinity::default(),
            strategy: Strategy::LeastAllocated,
            scored_resources: vec![(Resource::Cpu, 1), (Resource::Memory, 1)],
            balanced_resources: vec![Resource::Cpu, Resource::Memory],
            default_constraints: None,
            hard_pod_affinity_weight: 1,
            ignores_preferences_of_others: false,
            ignored_resources: Vec::new(),
            ignored_groups: Vec::new(),
        }
    }
}

/// Declares arguments as they are written.
macro_rules! written {
    ($(struct $name:ident { $($(#[$about:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
        struct $name { $($(#[$about])* $field: $type),* }
    )*};
}

written! {
    struct FitArgs {
        ignored_resources: Vec<Text>,
        ignored_resource_groups: Vec<Text>,
        scoring_strategy: ScoringStrategy,
    }

    struct ScoringStrategy {
        r#type: String,
        resources: Vec<Weight>,
        requested_to_capacity_ratio: Ratio,
    }

    struct Weight {
        name: Text,
        weight: i64,
    }

    struct Ratio {
        shape: Vec<ShapePoint>,
    }

    struct ShapePoint {
        utilization: i64,
        score: i64,
    }

    struct BalanceArgs {
        resources: Vec<Weight>,
    }

    struct SpreadArgs {
        defaulting_type: String,
        default_constraints: Vec<DefaultConstraint>,
    }

    struct DefaultConstraint {
        max_skew: i32,
        topology_key: Text,
        when_unsatisfiable: Text,
        min_domains: Option<i32>,
        node_affinity_policy: Text,
        node_taints_policy: Text,
        #[serde(rename = "matchLabelKeys")]
        _match_label_keys: Vec<Text>,
    }

    struct PodAffinityArgs {
        hard_pod_affinity_weight: Option<i64>,
        ignore_preferred_terms_of_existing_pods: bool,
    }

    struct NodeAffinityArgs {
        added_affinity: AddedAffinity,
    }

    struct AddedAffinity {
        required_during_scheduling_ignored_during_execution: Option<NodeSelector>,
        preferred_during_scheduling_ignored_during_execution: Vec<Preference>,
    }
}

impl Arguments {
    /// Whether the filter leaves this resource to someone else.
    pub fn ignores(&self, resource: Resource) -> bool {
        let (name, group) = (resource.name(), resource.name().split('/').next().unwrap_or_default());
        resource.is_extended()
            && (self.ignored_resources.iter().any(|it| *it == name)
                || self.ignored_groups.iter().any(|it| *it == group))
    }

    pub(super) fn take(&mut self, plugin: &str, mut args: Map<String, Value>) -> Result<()> {
        args.retain(|name, _| name != "apiVersion" && name != "kind");
        match Plugin::named(plugin) {
            Some(Plugin::NodeResourcesFit) => self.take_fit(from_value(args.into())?),
            Some(Plugin::NodeResourcesBalancedAllocation) => self.take_balance(from_value(args.into())?),
            Some(Plugin::PodTopologySpread) => self.take_spread(from_value(args.into())?),
            Some(Plugin::InterPodAffinity) => self.take_pod_affinity(from_value(args.into())?),
            Some(Plugin::NodeAffinity) => self.take_node_affinity(from_value(args.into())?),
            _ => Ok(()),
        }
    }

    fn take_fit(&mut self, args: FitArgs) -> Result<()> {
        let strategy = args.scoring_strategy;
        self.strategy = match strategy.r#type.as_str() {
            "" | "LeastAllocated" => Strategy::LeastAllocated,
            "MostAllocated" => Strategy::MostAllocated,
            "RequestedToCapacityRatio" => Strategy::Ratio(shape_of(&strategy.requested_to_capacity_ratio.shape)?),
            other => bail!(
                "scoringStrategy.type: {other:?} is not LeastAllocated, MostAllocated or RequestedToCapacityRatio"
            ),
        };
        if !strategy.resources.is_empty() {
            self.scored_resources = weights_of(&strategy.resources, "scoringStrategy.resources", 100)?;
        }
        (self.ignored_resources, self.ignored_groups) = (args.ignored_resources, args.ignored_resource_groups);
        Ok(())
    }

    fn take_balance(&mut self, args: BalanceArgs) -> Result<()> {
        if !args.resources.is_empty() {
            self.balanced_resources = weights_of(&args.resources, "resources", 1)?.iter().map(|(it, _)| *it).collect();
        }
        Ok(())
    }

    fn take_spread(&mut self, args: SpreadArgs) -> Result<()> {
        match args.defaulting_type.as_str() {
            "List" => {}
            "" | "System" if args.default_constraints.is_empty() => return Ok(()),
            "" | "System" => bail!("defaultingType: it must be List where there are defaultConstraints"),
            other => bail!("defaultingType: {other:?} is neither System nor List"),
        }
        let mut constraints = Vec::new();
        for (position, written) in args.default_constraints.into_iter().enumerate() {
            let path = format!("defaultConstraints[{position}]");
            ensure!(written.max_skew > 0, "{path}.maxSkew: it must be above 0");
            ensure!(validate_label(&written.topology_key, &[]).is_ok(), "{path}.topologyKey: it must be a label key");
            ensure!(
                matches!(written.when_unsatisfiable.as_str(), "DoNotSchedule" | "ScheduleAnyway"),
                "{path}.whenUnsatisfiable: it must be DoNotSchedule or ScheduleAnyway"
            );
            constraints.push(SpreadConstraint {
                max_skew: written.max_skew,
                topology_key: written.topology_key,
                when_unsatisfiable: written.when_unsatisfiable,
                min_domains: written.min_domains,
                node_affinity_policy: written.node_affinity_policy,
                node_taints_policy: written.node_taints_policy,
                ..SpreadConstraint::default()
            });
        }
        self.default_constraints = Some(constraints);
        Ok(())
    }

    fn take_pod_affinity(&mut self, args: PodAffinityArgs) -> Result<()> {
        self.hard_pod_affinity_weight = args.hard_pod_affinity_weight.unwrap_or(1);
        ensure!((0..=100).contains(&self.hard_pod_affinity_weight), "hardPodAffinityWeight: it must be from 0 to 100");
        self.ignores_preferences_of_others = args.ignore_preferred_terms_of_existing_pods;
        Ok(())
    }

    fn take_node_affinity(&mut self, NodeAffinityArgs { added_affinity: added }: NodeAffinityArgs) -> Result<()> {
        let required = added.required_during_scheduling_ignored_during_execution;
        let preferred = added.preferred_during_scheduling_ignored_during_execution;
        let terms = required.iter().flat_map(|selector| selector.node_selector_terms.iter());
        for term in terms.chain(preferred.iter().map(|preferred| &preferred.preference)) {
            for rule in term.match_expressions.iter().chain(term.match_fields.iter()) {
                ensure!(
                    ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"].contains(&rule.operator.as_str()),
                    "addedAffinity: the operator {:?} on {:?} is unknown",
                    rule.operator,
                    rule.key
                );
            }
        }
        self.added_affinity = NodeAffinity { required, preferred: preferred.into_iter().collect() };
        Ok(())
    }
}

fn weights_of(written: &[Weight], path: &str, most: i64) -> Result<Vec<(Resource, i64)>> {
    let checked = |(position, Weight { name, weight }): (usize, &Weight)| {
        ensure!(!name.is_empty(), "{path}[{position}].name: it is missing");
        ensure!((0..=most).contains(weight), "{path}[{position}].weight: it must be from 0 to {most}");
        Ok((name.as_str().into(), (*weight).max(1)))
    };
    written.iter().enumerate().map(checked).collect()
}

fn shape_of(points: &[ShapePoint]) -> Result<Vec<(i64, i64)>> {
    let path = "scoringStrategy.requestedToCapacityRatio.shape";
    ensure!(!points.is_empty(), "{path}: it needs at least one point");
    let mut least = 0;
    for (position, ShapePoint { utilization, score }) in points.iter().enumerate() {
        ensure!((least..=100).contains(utilization), "{path}[{position}].utilization: they must rise from 0 to 100");
        ensure!((0..=10).contains(score), "{path}[{position}].score: it must be from 0 to 10");
        least = utilization + 1;
    }
    Ok(points.iter().map(|point| (point.utilization, point.score * 10)).collect())
}
