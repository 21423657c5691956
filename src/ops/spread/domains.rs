//! The nodes, or the values of a node label, over which a group is spread.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::model::node::{NODE, Node};
use crate::model::pod::Pod;
use crate::model::{Labels, Text};
use crate::plan::Cluster;

pub struct Domains<'a> {
    cluster: Cluster<'a>,
    key: Option<Text>,
    pub nodes: BTreeMap<Text, Vec<Arc<Node>>>,
}

impl<'a> Domains<'a> {
    pub fn new(cluster: Cluster<'a>, key: Option<Text>) -> Self {
        let mut domains = Self { cluster, key, nodes: BTreeMap::new() };
        for node in cluster.all(&NODE) {
            if let Some(domain) = domains.of_labelled(node.metadata.name.as_str().into(), &node.metadata.labels) {
                domains.nodes.entry(domain).or_default().push(node);
            }
        }
        domains
    }

    pub fn of_labelled(&self, node: Text, labels: &Labels) -> Option<Text> {
        self.key.map_or(Some(node), |key| labels.at(key).copied())
    }

    /// Without a key, even a node that is unknown is a domain.
    pub fn of_node(&self, node: Text) -> Option<Text> {
        self.key.map_or(Some(node), |key| self.cluster.get(&NODE, "", &node)?.metadata.labels.at(key).copied())
    }

    pub fn of(&self, pod: &Pod) -> Option<Text> {
        pod.is_bound().then(|| self.of_node(pod.spec.node_name)).flatten()
    }
}
