//! Charges a virtual machine once, even while a migration gives it two pods.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::kinds::Calculator;
use super::kubevirt::{KUBEVIRT, KubeVirt, MIGRATION, Machine, Migration, Size, VMI};
use super::usage::{self, MACHINE_KEYS};
use crate::model::pod::{MIGRATION_ANNOTATION, POD, Pod};
use crate::model::quantity::{Amount, Amounts};
use crate::model::requests::{self, Side};
use crate::model::{Meta, Text, Time};
use crate::plan::Cluster;

/// The machine that the pod's first owner names, if the pod looks like a launcher.
fn machine_name(pod: &Pod) -> Option<Text> {
    let owner = pod.metadata.owner_references.first()?;
    (owner.kind == VMI.name && is_labelled_launcher(pod)).then_some(owner.name)
}

pub fn may_be_launcher(pod: &Pod) -> bool {
    machine_name(pod).is_some()
}

fn is_labelled_launcher(pod: &Pod) -> bool {
    !pod.has_ended() && pod.metadata.labels.has("kubevirt.io", "virt-launcher")
}

/// Sorts the newest last and, of equally new ones, the lowest name.
fn recency(meta: &Meta) -> (Option<Time>, Reverse<&str>) {
    (meta.creation_timestamp, Reverse(&meta.name))
}

struct Running {
    machine: Arc<Machine>,
    launchers: Vec<Arc<Pod>>,
    migration: Option<Arc<Migration>>,
}

pub struct Machines {
    calculator: Calculator,
    kubevirt: Option<Arc<KubeVirt>>,
    /// By namespace and name.
    running: HashMap<(Text, Text), Running>,
    /// By namespace: why any machine there may be migrating unnoticed.
    unreadable_migrations: HashMap<Text, String>,
}

impl Machines {
    pub fn new(cluster: Cluster<'_>, calculator: Calculator) -> Self {
        let mut running: HashMap<(Text, Text), Running> = HashMap::new();
        let machines = if calculator == Calculator::Ignore { Vec::new() } else { cluster.all(&VMI).collect() };
        for machine in machines {
            let place = (machine.metadata.namespace, machine.metadata.name.as_str().into());
            running.insert(place, Running { machine, launchers: Vec::new(), migration: None });
        }
        for pod in cluster.all(&POD).filter(|pod| is_labelled_launcher(pod)) {
            for owner in pod.metadata.owner_references.iter() {
                if let Some(found) = running
                    .get_mut(&(pod.metadata.namespace, owner.name))
                    .filter(|r| owner.refers_to(&r.machine.metadata))
                {
                    found.launchers.push(pod.clone());
                }
            }
        }
        for migration in cluster.all(&MIGRATION).filter(|migration| migration.status.phase != "Failed") {
            if let Some(found) =
                running.get_mut(&(migration.metadata.namespace, migration.spec.vmi_name.as_str().into()))
                && found.migration.as_ref().is_none_or(|known| recency(&known.metadata) < recency(&migration.metadata))
            {
                found.migration = Some(migration);
            }
        }
        let flaw = |migration: Arc<Migration>| {
            Some((migration.metadata.namespace, MIGRATION.handle(&migration).flaw_in_words()?))
        };
        let unreadable_migrations = cluster.all(&MIGRATION).filter_map(flaw).collect();
        let kubevirt = cluster.all(&KUBEVIRT).find(|kubevirt| !kubevirt.metadata.is_deleting());
        Self { calculator, kubevirt, running, unreadable_migrations }
    }

    /// `None` where the pod's ordinary usage applies.
    pub fn usage(&self, pod: &Pod, now: Time) -> Result<Option<Amounts>> {
        let is_this = |launcher: &Arc<Pod>| launcher.metadata.name == pod.metadata.name;
        let running = machine_name(pod).and_then(|name| self.running.get(&(pod.metadata.namespace, name)));
        let Some(Running { machine, launchers, migration }) =
            running.filter(|running| running.launchers.iter().any(is_this))
        else {
            return Ok(None);
        };
        if let Some(why) = VMI.handle(machine).flaw_in_words() {
            bail!(why);
        }
        if launchers.len() > 1
            && let Some(why) = self.unreadable_migrations.get(&pod.metadata.namespace)
        {
            bail!(why.clone());
        }
        let sized = |size: Size| {
            self.sized(machine, pod, size, now).with_context(|| format!("virtual machine {}", machine.metadata.path()))
        };
        let node = machine.status.node_name;
        let on_its_node = launchers.iter().filter(|launcher| node.is_empty() || launcher.spec.node_name == node);
        if on_its_node.max_by(|a, b| recency(&a.metadata).cmp(&recency(&b.metadata))).is_none_or(is_this) {
            return sized(Size::Present);
        }
        let is_target = |launcher: &&Arc<Pod>| {
            migration.as_ref().is_some_and(|migration| {
                launcher.metadata.labels.has("kubevirt.io/migrationJobUID", &migration.metadata.uid.text())
                    && launcher.metadata.annotations.get(MIGRATION_ANNOTATION) == Some(&migration.metadata.name)
            })
        };
        if !launchers.iter().find(is_target).is_some_and(is_this) {
            return Ok(Some(Amounts::default()));
        }
        let (source, target) = (sized(Size::Present)?.unwrap_or_default(), sized(Size::Specified)?.unwrap_or_default());
        Ok(Some(target.iter().map(|(key, amount)| (key, (amount - source.get(key)).max(Amount::ZERO))).collect()))
    }

    fn sized(&self, machine: &Machine, pod: &Pod, size: Size, now: Time) -> Result<Option<Amounts>> {
        Ok(Some(match self.calculator {
            Calculator::VmiPodUsage | Calculator::Ignore => return Ok(None),
            Calculator::VirtualResources => {
                let guest = [("cpu".into(), machine.guest_cpu(size)?), ("memory".into(), machine.guest_memory(size)?)]
                    .into_iter()
                    .collect();
                usage::keyed(&guest, &guest)
            }
            Calculator::DedicatedVirtualResources => {
                let amounts =
                    MACHINE_KEYS.into_iter().zip([Amount::ONE, machine.guest_cpu(size)?, machine.guest_memory(size)?]);
                amounts
                    .flat_map(|(key, amount)| [(key.into(), amount), (format!("requests.{key}").into(), amount)])
                    .collect()
            }
            Calculator::GuestEffectiveResources if usage::is_finished(pod, now) => usage::of_finished(),
            Calculator::GuestEffectiveResources => {
                let stored = usage::as_stored(pod);
                let compute = |side: Side| requests::of_container(&stored, side, "compute");
                let mut usage = usage::keyed(&compute(Side::Requests)?, &compute(Side::Limits)?);
                let overhead = match &self.kubevirt {
                    Some(kubevirt) => match KUBEVIRT.handle(kubevirt).flaw_in_words() {
                        Some(why) => bail!(why),
                        None => machine.memory_overhead(kubevirt)?,
                    },
                    None => Amount::ZERO,
                };
                for key in ["requests.memory", "limits.memory"].map(Text::from) {
                    *usage.entry(key) = (usage.get(key) - overhead).max(Amount::ZERO);
                }
                usage
            }
        }))
    }
}
