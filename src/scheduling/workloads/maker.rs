//! Makes the pods that a workload's controller would, as manifests named `NAME-new-0`, `NAME-new-1` and so on.

use std::collections::HashSet;
use std::sync::Arc;

use crate::model::affinity::{NodeSelector, NodeTerm, Toleration};
use crate::model::node::{CORDON_TAINT, NODE, NOT_READY_TAINT, UNREACHABLE_TAINT};
use crate::model::pod::{ClaimSource, Pod, Shape, Volume};
use crate::model::selector::Requirement;
use crate::model::storage::{CLAIM, Claim, ClaimTemplate, STORAGE_CLASS};
use crate::model::workload::{CRON_JOB, DAEMON_SET, DEPLOYMENT, JOB, REPLICA_SET, STATEFUL_SET, Workload};
use crate::model::{Kind, Labels, List, Meta, Owner, Text, Time, WrittenMeta};
use crate::plan::Cluster;
use crate::scheduling::turn::{repelling, wants};

const TEMPLATE_HASH: &str = "pod-template-hash";
const REVISION_HASH: &str = "controller-revision-hash";
/// Stands for the hash of a template that has no pods yet.
const NEW: &str = "new";

pub struct Made {
    pub pod: Pod,
    /// Those of its claims that do not exist yet.
    pub claims: Vec<Claim>,
}

pub struct Maker<'a> {
    cluster: Cluster<'a>,
    kind: &'static Kind,
    workload: &'a Workload,
    live: &'a [Arc<Pod>],
    /// What all its pods have in common.
    model: Pod,
    /// What its pods' names begin with.
    pub stem: String,
    /// The one that a Deployment would create first.
    pub replica_set: Option<Workload>,
}

fn owner(kind: &Kind, name: &str, uid: &str) -> List<Owner> {
    let (api_version, kind) = (kind.api_version().into(), kind.name.into());
    List::from_iter([Owner { api_version, kind, name: name.into(), uid: uid.into(), controller: true }])
}

fn labelled(labels: &Labels, more: &[(&str, &str)]) -> Labels {
    Labels::from_iter(more.iter().map(|(key, value)| (Text::from(*key), Text::from(*value)))).or(labels)
}

impl<'a> Maker<'a> {
    /// `live` are the pods that it keeps. `None` if it has no template.
    pub fn new(
        cluster: Cluster<'a>,
        kind: &'static Kind,
        workload: &'a Workload,
        live: &'a [Arc<Pod>],
        now: Time,
    ) -> Option<Self> {
        let (meta, spec) = (&workload.metadata, &workload.spec);
        let template = spec.job_template.as_ref().map_or(&spec.template, |job| &job.spec.template);
        let template = template.pod.as_ref().filter(|pod| !pod.spec.containers.is_empty())?;
        let mut model = template.reshaped(Shape::drop_ephemeral_volumes);
        model.metadata = Meta::from(WrittenMeta {
            namespace: meta.namespace,
            creation_timestamp: Some(now),
            labels: template.metadata.labels.clone(),
            annotations: template.metadata.annotations.clone(),
            owner_references: owner(kind, &meta.name, &meta.uid.text()),
            ..WrittenMeta::default()
        });
        let mut maker = Self { cluster, kind, workload, live, model, stem: meta.name.to_string(), replica_set: None };
        maker.mark_as_owned();
        Some(maker)
    }

    /// Adds the owner and the labels that the controller gives, which spreading and `matchLabelKeys` go by.
    fn mark_as_owned(&mut self) {
        let (name, mut meta) = (self.workload.metadata.name.as_str(), WrittenMeta::from(self.model.metadata.clone()));
        let newest = self.live.iter().map(|pod| &pod.metadata).max_by(|a, b| a.age_order().cmp(&b.age_order()));
        let inherited = |key: &'static str| match newest {
            Some(newest) => Vec::from_iter(newest.labels.get(key).map(|hash| (key, hash.as_str()))),
            None => vec![(key, NEW)],
        };
        let new_name = format!("{name}-{NEW}");
        if self.kind == DEPLOYMENT.kind() {
            meta.labels = labelled(&meta.labels, &inherited(TEMPLATE_HASH));
            meta.owner_references = match newest {
                Some(newest) => newest.owner_references.clone(),
                None => {
                    let metadata = WrittenMeta { name: new_name.as_str().into(), ..meta.clone() }.into();
                    let mut set = Workload { metadata, ..Workload::default() };
                    let selector = self.workload.spec.selector.clone().unwrap_or_default();
                    set.spec.selector = Some(selector.narrowed(&[TEMPLATE_HASH.into()], "In", &meta.labels));
                    self.replica_set = Some(set);
                    owner(&REPLICA_SET, &new_name, "")
                }
            };
        } else if self.kind == STATEFUL_SET.kind() || self.kind == DAEMON_SET.kind() {
            meta.labels = labelled(&meta.labels, &inherited(REVISION_HASH));
        } else if self.kind == JOB.kind() || self.kind == CRON_JOB.kind() {
            let job = if self.kind == JOB.kind() { name } else { &new_name };
            meta.labels = labelled(&meta.labels, &[("job-name", job), ("batch.kubernetes.io/job-name", job)]);
            if self.kind == CRON_JOB.kind() {
                meta.owner_references = owner(&JOB, job, "");
            }
        }
        self.model.metadata = meta.into();
    }

    /// The node that its template names, past the scheduler.
    pub fn fixed_node(&self) -> Option<Text> {
        self.model.is_bound().then_some(self.model.spec.node_name)
    }

    /// How many pods it lacks; negative if it has too many.
    pub fn shortfall(&self) -> i64 {
        let spec = &self.workload.spec;
        let at_once = |parallelism: Option<i32>, completions: Option<i32>| {
            parallelism.unwrap_or(1).min(completions.unwrap_or(i32::MAX))
        };
        let wanted = match &spec.job_template {
            _ if self.kind == DAEMON_SET.kind() => return self.nodes_without_its_daemon().len() as i64,
            Some(job) => at_once(job.spec.parallelism, job.spec.completions),
            None if self.kind == JOB.kind() => at_once(spec.parallelism, spec.completions),
            None => spec.replicas.unwrap_or(1),
        };
        i64::from(wanted.max(0)) - self.live.len() as i64
    }

    /// Without end, but for a DaemonSet.
    pub fn pods(&self) -> Box<dyn Iterator<Item = Made> + '_> {
        let named = |number: usize, mut pod: Pod| {
            pod.metadata.name = format!("{}-{NEW}-{number}", self.stem).into();
            pod
        };
        if self.kind == DAEMON_SET.kind() {
            let daemons = self.nodes_without_its_daemon().into_iter().map(|node| self.daemon_on(node)).enumerate();
            Box::new(daemons.map(move |(number, pod)| Made { pod: named(number, pod), claims: Vec::new() }))
        } else if self.kind == STATEFUL_SET.kind() {
            let taken: HashSet<&str> = self.live.iter().map(|pod| pod.metadata.name.as_str()).collect();
            let (name, first) = (&self.workload.metadata.name, i64::from(self.workload.spec.ordinals.start));
            let ordinals = (first..).filter(move |ordinal| !taken.contains(format!("{name}-{ordinal}").as_str()));
            Box::new(
                ordinals.enumerate().map(move |(number, it)| self.with_identity(named(number, self.model.clone()), it)),
            )
        } else {
            Box::new((0..).map(move |number| Made { pod: named(number, self.model.clone()), claims: Vec::new() }))
        }
    }

    /// A StatefulSet's pod with this ordinal. It gets the claims that an earlier one left, or new ones.
    fn with_identity(&self, pod: Pod, ordinal: i64) -> Made {
        let (namespace, identity) = (pod.metadata.namespace, format!("{}-{ordinal}", self.workload.metadata.name));
        let (mut volumes, mut claims) = (pod.spec.volumes.to_vec(), Vec::new());
        for ClaimTemplate(template) in self.workload.spec.volume_claim_templates.iter() {
            let name = format!("{}-{identity}", template.metadata.name);
            let source = ClaimSource { claim_name: name.as_str().into() };
            volumes.retain(|volume| *volume.name != *template.metadata.name);
            volumes.push(Volume { persistent_volume_claim: Some(source), ..Volume::default() });
            if self.cluster.get(&CLAIM, &namespace, &name).is_none() {
                let metadata = Meta::named(namespace, name);
                let mut claim = Claim { metadata, spec: template.spec.clone(), ..Claim::default() };
                claim.spec.storage_class_name = template.class().or_else(|| self.default_class());
                claims.push(claim);
            }
        }
        let mut pod = pod.reshaped(|shape| shape.volumes = volumes.into_iter().collect());
        let index = ordinal.to_string();
        let own = [("statefulset.kubernetes.io/pod-name", identity.as_str()), ("apps.kubernetes.io/pod-index", &index)];
        pod.metadata.edit(|meta| meta.labels = labelled(&meta.labels, &own));
        Made { pod, claims }
    }

    /// Of several, the newest counts.
    fn default_class(&self) -> Option<Text> {
        let defaults = self.cluster.all(&STORAGE_CLASS).filter(|class| class.is_default());
        let newest = defaults.min_by_key(|class| std::cmp::Reverse(class.metadata.creation_timestamp))?;
        Some(newest.metadata.name.as_str().into())
    }

    fn nodes_without_its_daemon(&self) -> Vec<Text> {
        let shape = self.model.reshaped(tolerate_as_a_daemon).spec;
        let served: HashSet<Text> = self.live.iter().filter_map(|pod| node_of_daemon(pod)).collect();
        let suitable = self.cluster.all(&NODE).filter(|node| {
            wants(&shape, &node.metadata.name, &node.metadata.labels) && repelling(&shape, &node.spec.taints).is_none()
        });
        suitable.map(|node| node.metadata.name.as_str().into()).filter(|name| !served.contains(name)).collect()
    }

    fn daemon_on(&self, node: Text) -> Pod {
        self.model.reshaped(|shape| {
            tolerate_as_a_daemon(shape);
            let match_fields = List::from_iter([Requirement::new("metadata.name".into(), "In", node)]);
            let node_selector_terms = List::from_iter([NodeTerm { match_fields, ..NodeTerm::default() }]);
            shape.affinity.node_affinity.get_or_insert_default().required = Some(NodeSelector { node_selector_terms });
        })
    }
}

/// One that is still pending names its node in its affinity.
fn node_of_daemon(pod: &Pod) -> Option<Text> {
    if pod.is_bound() {
        return Some(pod.spec.node_name);
    }
    let term = pod.spec.affinity.required_nodes()?.node_selector_terms.first()?;
    term.match_fields.first()?.values.first().copied()
}

fn tolerate_as_a_daemon(shape: &mut Shape) {
    let mut added = vec![
        Toleration::of(NOT_READY_TAINT, "NoExecute"),
        Toleration::of(UNREACHABLE_TAINT, "NoExecute"),
        Toleration::of(CORDON_TAINT, "NoSchedule"),
    ];
    let conditions = ["disk-pressure", "memory-pressure", "pid-pressure"];
    let conditions = conditions.into_iter().chain(shape.host_network.then_some("network-unavailable"));
    added.extend(conditions.map(|name| Toleration::of(&format!("node.kubernetes.io/{name}"), "NoSchedule")));
    shape.tolerations = shape.tolerations.iter().cloned().chain(added).collect();
}
