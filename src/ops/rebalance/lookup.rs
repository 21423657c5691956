//! Finds the pods that a selector matches, among those that a plugin sees.

use std::sync::Arc;

use super::scene::Host;
use crate::model::Text;
use crate::model::pod::Pod;
use crate::model::selector::LabelSelector;
use crate::scheduling::index::Crowds;

pub type Placed<'s> = (&'s Arc<Pod>, &'s Host);

pub struct Lookup<'s> {
    pods: Vec<Placed<'s>>,
    crowds: Crowds,
}

impl<'s> Lookup<'s> {
    pub fn new(pods: Vec<Placed<'s>>) -> Self {
        let mut crowds = Crowds::default();
        pods.iter().zip(0..).for_each(|((pod, _), id)| crowds.push(pod, id));
        Self { pods, crowds }
    }

    pub fn all(&self) -> &[Placed<'s>] {
        &self.pods
    }

    pub fn matching(
        &self,
        selector: &LabelSelector,
        namespace: Text,
    ) -> impl Iterator<Item = Placed<'s>> + use<'_, 's> {
        self.crowds.matching(selector, Some(namespace)).into_iter().flatten().map(|id| self.pods[*id as usize])
    }
}
