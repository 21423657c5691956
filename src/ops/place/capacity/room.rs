//! What each node, or each pool of them, has and has left.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::CapacityReason;
use crate::model::Text;
use crate::model::node::NODE;
use crate::model::words::{count, some_of};
use crate::ops::place::nodes::{DOMAIN, nodes_by_value};
use crate::ops::place::usage::{Usage, Written};
use crate::plan::{Decision, Facts, Planner, Row};
use crate::scheduling::index::{Index, NodeId, Site};
use crate::scheduling::load::{Load, Resource};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Room {
    #[serde(flatten)]
    usage: Usage,
    /// Of a pool.
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    largest_pod: Option<Largest>,
}

/// What one node has free.
#[derive(Serialize)]
struct Largest {
    node: Text,
    requests: Written,
}

impl Facts for Room {
    fn rows(&self) -> Vec<Row> {
        let row = |(resource, [name, allocatable, requested, free, share]): (Resource, [String; 5])| {
            let largest = self.largest_pod.as_ref().filter(|_| resource != Resource::pods());
            let largest = largest.map(|largest| resource.rounded_down(largest.requests.0.get(resource)));
            let nodes = self.nodes.map(|nodes| nodes.to_string());
            Row::one([
                nodes.unwrap_or_default(),
                name,
                allocatable,
                requested,
                free,
                largest.unwrap_or_default(),
                share,
            ])
        };
        self.usage.rows().flat_map(row).collect()
    }
}

/// `placed` pending pods are counted. Returns the answer.
pub fn decide(index: &Index<'_>, key: Option<Text>, placed: usize, planner: &mut Planner<'_>) -> Result<String> {
    let selector = &planner.scope.selector;
    let is_selected = |node: &NodeId| selector.matches(&index.sites[*node].labels);
    let mut counted: Vec<NodeId> = index.nodes().filter(is_selected).collect();
    ensure!(!counted.is_empty() || selector.is_empty(), "-l {}: no node has such labels", selector.text);
    if let Some(key) = key {
        for (value, mut nodes) in nodes_by_value(index, key)? {
            nodes.retain(is_selected);
            if !nodes.is_empty() {
                planner.push(of_pool(index, value, &nodes));
            }
        }
        let outside: Vec<NodeId> = counted.extract_if(.., |node| index.sites[*node].labels.at(key).is_none()).collect();
        if !outside.is_empty() {
            let names = some_of(outside.iter().map(|node| index.names[*node]), 5);
            planner.warn(format!("nodes without the label {key} are left out: {names}"));
        }
    } else {
        for site in counted.iter().map(|node| &index.sites[*node]) {
            let room = Room { usage: Usage::of([site]), nodes: None, largest_pod: None };
            let message = format!("it has {} free", room.usage.free_in_words());
            planner.push(Decision::new(NODE.handle(&site.node), CapacityReason::Counted, message).with_facts(room));
        }
    }
    Ok(total(&Vec::from_iter(counted.iter().map(|node| &index.sites[*node])), placed))
}

fn total(sites: &[&Site], placed: usize) -> String {
    if sites.is_empty() {
        return "There are no nodes.".to_owned();
    }
    let free = Usage::of(sites.iter().copied()).free_in_words();
    let mut total = format!("In total, on {}: {free} free", count(sites.len(), "node"));
    if placed > 0 {
        total += &format!(", after placing {}", count(placed, "pending pod"));
    }
    match sites.iter().filter(|site| site.offer.is_cordoned).count() {
        0 => total + ".",
        cordoned => format!("{total}. That includes {}.", count(cordoned, "cordoned node")),
    }
}

fn of_pool(index: &Index<'_>, value: Text, nodes: &[NodeId]) -> Decision {
    let sites = || nodes.iter().map(|node| &index.sites[*node]);
    let (usage, largest_pod) = (Usage::of(sites()), largest_pod(&sites().collect::<Vec<_>>()));
    let largest = match &largest_pod {
        Some(Largest { node, requests }) => {
            let [cpu, memory] = [Resource::Cpu, Resource::Memory].map(|it| it.rounded_down(requests.0.get(it)));
            format!("the largest pod that fits has {cpu} cpu and {memory} memory, on {node}")
        }
        None => "no node takes another pod".to_owned(),
    };
    let message = format!("it has {} free; {largest}", usage.free_in_words());
    let room = Room { usage, nodes: Some(nodes.len()), largest_pod };
    Decision::new(DOMAIN.named(Text::default(), &value, ""), CapacityReason::Counted, message).with_facts(room)
}

/// On the open node with the most of whichever of cpu and memory it is shorter of, measured by the pool's largest.
fn largest_pod(sites: &[&Site]) -> Option<Largest> {
    let scales = [Resource::Cpu, Resource::Memory].map(|resource| {
        (resource, sites.iter().map(|site| site.offer.allocatable.get(resource)).max().unwrap_or(0).max(1))
    });
    let size = |site: &Site| {
        let [cpu, memory] = scales.map(|(resource, scale)| site.free(resource).max(0) as f64 / scale as f64);
        (cpu.min(memory), cpu.max(memory))
    };
    let open = sites.iter().filter(|site| !site.offer.is_cordoned && i128::from(site.sums.pods) < site.offer.most_pods);
    let site = open.reduce(|best, other| if size(other) > size(best) { other } else { best })?;
    let mut free = Load::default();
    site.offer.allocatable.iter().for_each(|(resource, _)| free.set(resource, site.free(resource).max(0)));
    Some(Largest { node: site.name, requests: Written(free) })
}
