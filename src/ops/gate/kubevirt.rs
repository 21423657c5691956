//! KubeVirt's kinds, and the guest's size and memory overhead that follow from them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::model::node::Phase;
use crate::model::quantity::{Amount, Quantity, Resources};
use crate::model::{List, Meta, Named, Present, Text, Typed, objects, slim};

pub static VMI: Typed<Machine> = Typed::new("kubevirt.io", "v1", "VirtualMachineInstance", "virtualmachineinstances")
    .short(&["vmi", "vmis"])
    .salvageable();
pub static MIGRATION: Typed<Migration> =
    Typed::new("kubevirt.io", "v1", "VirtualMachineInstanceMigration", "virtualmachineinstancemigrations")
        .short(&["vmim", "vmims"])
        .salvageable();
pub static KUBEVIRT: Typed<KubeVirt> =
    Typed::new("kubevirt.io", "v1", "KubeVirt", "kubevirts").short(&["kv", "kvs"]).salvageable();

const MIB: i128 = 1 << 20;

slim! {
    pub struct Machine {
        metadata: Meta,
        spec: MachineSpec,
        status: MachineStatus,
    }

    pub struct MachineSpec {
        architecture: Text,
        domain: Domain,
        volumes: List<MachineVolume>,
        liveness_probe: Probe,
        readiness_probe: Probe,
    }

    pub struct Domain {
        cpu: Option<Topology>,
        memory: GuestMemory,
        resources: Resources,
        devices: Devices,
        launch_security: LaunchSecurity,
    }

    pub struct Topology {
        cores: u32,
        sockets: u32,
        threads: u32,
        dedicated_cpu_placement: bool,
    }

    pub struct GuestMemory {
        guest: Option<Quantity>,
        guest_requested: Option<Quantity>,
    }

    pub struct Devices {
        autoattach_graphics_device: Option<bool>,
        gpus: List<Present>,
        host_devices: List<Present>,
        interfaces: List<Interface>,
        tpm: Option<Tpm>,
    }

    pub struct Interface {
        sriov: Option<Present>,
        binding: Option<Named>,
    }

    pub struct Tpm {
        enabled: Option<bool>,
    }

    pub struct LaunchSecurity {
        sev: Option<Present>,
        snp: Option<Present>,
    }

    pub struct MachineVolume {
        downward_metrics: Option<Present>,
    }

    pub struct Probe {
        exec: Option<Present>,
    }

    pub struct MachineStatus {
        node_name: Text,
        memory: GuestMemory,
        current_cpu_topology as "currentCPUTopology": Option<Topology>,
    }

    pub struct Migration {
        metadata: Meta,
        spec: MigrationSpec,
        status: Phase,
    }

    pub struct MigrationSpec {
        vmi_name: String,
    }

    pub struct KubeVirt {
        metadata: Meta,
        spec: KubeVirtSpec,
    }

    pub struct KubeVirtSpec {
        configuration: KubeVirtConfiguration,
    }

    pub struct KubeVirtConfiguration {
        additional_guest_memory_overhead_ratio: String,
        network: Network,
    }

    pub struct Network {
        binding: BTreeMap<Text, BindingPlugin>,
    }

    pub struct BindingPlugin {
        compute_resource_overhead: Resources,
    }
}

objects!(Machine, Migration, KubeVirt);

/// A hot-plugged guest has its present size where it runs, and its new size where it migrates to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Present,
    Specified,
}

fn amount(quantity: Option<&Quantity>) -> Result<Amount> {
    Ok(quantity.map(|quantity| quantity.amount()).transpose()?.unwrap_or_default().max(Amount::ZERO))
}

impl Topology {
    fn vcpus(&self) -> i128 {
        [self.cores, self.sockets, self.threads]
            .into_iter()
            .filter(|n| *n > 0)
            .map(i128::from)
            .reduce(|a, b| a * b)
            .unwrap_or(0)
    }
}

impl Machine {
    fn request_or_limit(&self, resource: &str) -> Option<&Quantity> {
        let resources = &self.spec.domain.resources;
        resources.requests.get(resource).or(resources.limits.get(resource))
    }

    pub fn guest_memory(&self, size: Size) -> Result<Amount> {
        let present = if size == Size::Present { self.status.memory.guest_requested.as_ref() } else { None };
        amount(present.or(self.spec.domain.memory.guest.as_ref()).or(self.request_or_limit("memory")))
    }

    pub fn guest_cpu(&self, size: Size) -> Result<Amount> {
        let present = if size == Size::Present { self.status.current_cpu_topology.as_ref() } else { None };
        match present.or(self.spec.domain.cpu.as_ref()) {
            Some(topology) => Ok(Amount::units(topology.vcpus())),
            None => amount(self.request_or_limit("cpu")),
        }
    }

    /// The memory that KubeVirt adds to the launcher pod beyond the guest's own.
    pub fn memory_overhead(&self, kubevirt: &KubeVirt) -> Result<Amount> {
        let configuration = &kubevirt.spec.configuration;
        let mut bytes = self.base_overhead()?;
        if let Some(ratio) =
            configuration.additional_guest_memory_overhead_ratio.parse::<f64>().ok().filter(|ratio| ratio.is_finite())
        {
            // In floats and kilobytes, to the byte as KubeVirt does it.
            bytes += 1000 * i128::from((thousands(bytes) as f64 * (ratio - 1.0)) as i64);
        }
        let interfaces = self.spec.domain.devices.interfaces.iter();
        let plugins: BTreeSet<Text> =
            interfaces.filter_map(|interface| Some(interface.binding.as_ref()?.name)).collect();
        let mut total = Amount::units(bytes);
        for plugin in plugins.iter().filter_map(|name| configuration.network.binding.get(name)) {
            total += amount(plugin.compute_resource_overhead.requests.get("memory"))?;
        }
        Ok(total)
    }

    fn base_overhead(&self) -> Result<i128> {
        let (spec, domain, devices) = (&self.spec, &self.spec.domain, &self.spec.domain.devices);
        let Resources { requests, limits } = &domain.resources;
        let (cpu_request, cpu_limit) = (amount(requests.get("cpu"))?, amount(limits.get("cpu"))?);
        let (memory_request, memory_limit) = (amount(requests.get("memory"))?, amount(limits.get("memory"))?);

        let by_resources = if limits.get("cpu").is_some() { cpu_limit } else { cpu_request };
        let vcpus = domain.cpu.as_ref().map_or(by_resources.ceil(), Topology::vcpus).max(1);
        let is_guaranteed = cpu_request == cpu_limit
            && cpu_limit > Amount::ZERO
            && memory_limit > Amount::ZERO
            && (memory_request == memory_limit || memory_request == Amount::ZERO);
        let has_passthrough = !devices.gpus.is_empty()
            || !devices.host_devices.is_empty()
            || devices.interfaces.iter().any(|i| i.sriov.is_some());
        let exec_probes =
            [&spec.liveness_probe, &spec.readiness_probe].iter().filter(|probe| probe.exec.is_some()).count();
        let extras = [
            (32, devices.autoattach_graphics_device != Some(false)),
            (1024, has_passthrough),
            (53, devices.tpm.as_ref().is_some_and(|tpm| tpm.enabled != Some(false))),
            (256, domain.launch_security.sev.is_some() || domain.launch_security.snp.is_some()),
            (128, spec.architecture == "arm64"),
            (1, spec.volumes.iter().any(|volume| volume.downward_metrics.is_some())),
            (110, exec_probes == 1),
            (120, exec_probes == 2),
            (100, is_guaranteed || domain.cpu.as_ref().is_some_and(|cpu| cpu.dedicated_cpu_placement)),
        ];
        let page_tables = thousands(memory_request.ceil()) * 1000 / 512;
        let mebibytes =
            228 + 8 * vcpus + extras.iter().filter(|(_, applies)| *applies).map(|(size, _)| size).sum::<i128>();
        Ok(mebibytes * MIB + page_tables)
    }
}

/// Rounded up.
fn thousands(bytes: i128) -> i128 {
    (bytes + 999) / 1000
}
