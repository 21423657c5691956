//! What decides which nodes suit a pod, whatever runs on them.

use crate::model::affinity::{NodeSelector, Toleration};
use crate::model::pod::Shape;
use crate::model::{Labels, List};

/// Equal for pods that suit and tolerate the same nodes.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Placement {
    pub wishes: (Labels, Option<NodeSelector>),
    pub tolerations: List<Toleration>,
}

impl Placement {
    pub fn of(shape: &Shape) -> Self {
        let wishes = (shape.node_selector.clone(), shape.affinity.required_nodes().cloned());
        Self { wishes, tolerations: shape.tolerations.clone() }
    }
}
