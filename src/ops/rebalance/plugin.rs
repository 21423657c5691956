//! What a pass asks of a plugin.

use super::turn::Turn;
use crate::plan::Probe;

pub trait Plugin: Send + Sync {
    /// Selects pods, and offers them one by one.
    fn run(&self, turn: &mut Turn<'_, '_, '_>);

    fn add_needs(&self, _needs: &mut Needs) {}
}

/// What only some policies read.
#[derive(Default)]
pub struct Needs {
    pub namespaces: bool,
    pub claims: bool,
    pub priority_classes: bool,
    pub metrics: bool,
    pub all_conditions: bool,
    pub probes: Vec<Probe>,
}
