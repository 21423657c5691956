//! The change that a binding's members call for.

use super::binding::{Binding, Share};
use super::state::Figures;
use crate::model::Text;

pub struct Cut<'a> {
    pub binding: &'a Binding,
    /// The whole of `spec.clusters` afterwards.
    pub shares: Vec<Share>,
    pub lowered: Vec<Text>,
}

impl<'a> Cut<'a> {
    /// `None` if no member gives anything up.
    pub fn of(binding: &'a Binding, figures: &[Figures]) -> Option<Self> {
        let (mut shares, mut lowered) = (binding.spec.clusters.to_vec(), Vec::new());
        for member in figures.iter().filter(|member| member.is_lowered()) {
            shares[member.index].replicas = Some(member.target as i32);
            lowered.push(member.name);
        }
        (!lowered.is_empty()).then_some(Self { binding, shares, lowered })
    }

    /// The members that keep a share.
    pub fn keepers(&self) -> impl Iterator<Item = Text> {
        self.shares.iter().filter(|share| share.size() > 0).map(|share| share.name)
    }

    pub fn share_of(&self, member: Text) -> Option<i64> {
        self.shares.iter().find(|share| share.name == member).map(Share::size)
    }

    /// How many replicas karmada-scheduler would then place.
    pub fn need(&self) -> i64 {
        self.binding.left_over_by(&self.shares)
    }
}
