//! Which nodes have pulled which images.

use std::collections::HashMap;

use super::site::Site;
use crate::model::Text;

pub struct Pulled {
    /// As the first node by name reports it.
    pub size: i64,
    /// In order.
    pub nodes: Vec<u32>,
}

pub struct Images(HashMap<Text, Pulled>);

impl Images {
    pub fn new(sites: &[Site]) -> Self {
        let mut by_name: HashMap<Text, Pulled> = HashMap::new();
        for (site, node) in sites.iter().zip(0..) {
            for image in site.node.status.images.iter() {
                for name in image.names.iter() {
                    let pulled = by_name.entry(*name).or_insert(Pulled { size: image.size_bytes, nodes: Vec::new() });
                    if pulled.nodes.last() != Some(&node) {
                        pulled.nodes.push(node);
                    }
                }
            }
        }
        Self(by_name)
    }

    /// By the name that a container gives.
    pub fn get(&self, image: Text) -> Option<&Pulled> {
        let is_tagged = image.rfind(':') > image.rfind('/');
        self.0.get(&if is_tagged { image } else { format!("{image}:latest").into() })
    }
}
