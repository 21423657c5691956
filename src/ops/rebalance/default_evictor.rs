//! DefaultEvictor: what a profile protects from all its plugins.

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde_json::Value;

use super::arguments::{all_among, not_among, strictly};
use super::fit;
use super::scene::Scene;
use super::selection::owner_among;
use crate::error::{hinted, usage};
use crate::model::node::NAMESPACE;
use crate::model::pod::{
    DESCHEDULER_OPT_IN_ANNOTATION, DESCHEDULER_OPT_OUT_ANNOTATION, MIRROR_ANNOTATION, Pod, SOURCE_ANNOTATION, Volume,
};
use crate::model::policy::PRIORITY_CLASS;
use crate::model::selector::{LabelSelector, Selector};
use crate::model::storage::CLAIM;
use crate::model::{List, Named, Text, Time, duration, slim};
use crate::plan::Cluster;
use crate::scheduling::evictor::Protection;

pub const NAME: &str = "DefaultEvictor";
const CRITICAL_PRIORITY: i32 = 2_000_000_000;

slim! {
    struct Args {
        node_selector: String,
        node_fit: bool,
        namespace_label_selector: LabelSelector,
        label_selector: LabelSelector,
        priority_threshold: PriorityThreshold,
        min_replicas: u64,
        min_pod_age: Option<String>,
        no_eviction_policy: Text,
        pod_protections: PodProtections,
        evict_system_critical_pods: bool,
        evict_local_storage_pods: bool,
        evict_daemon_set_pods: bool,
        evict_failed_bare_pods: bool,
        ignore_pvc_pods: bool,
        ignore_pods_without_pdb as "ignorePodsWithoutPDB": bool,
    }

    struct PriorityThreshold {
        value: Option<i32>,
        name: Text,
    }

    struct PodProtections {
        default_disabled: List<Text>,
        extra_enabled: List<Text>,
        config: ProtectionConfig,
    }

    struct ProtectionConfig {
        pods_with_pvc as "PodsWithPVC": ClaimConfig,
    }

    struct ClaimConfig {
        protected_storage_classes: List<Named>,
    }
}

/// In the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Objection {
    NoEviction,
    Mirror,
    Static,
    Terminating,
    Bare,
    SystemCriticalPods,
    PriorityThreshold,
    PodsWithLocalStorage,
    DaemonSetPods,
    PodsWithPVC,
    PodsWithoutPDB,
    PodsWithResourceClaims,
    LabelSelector,
    MinReplicas,
    MinPodAge,
    NamespaceLabelSelector,
    OptedOut,
}

impl Objection {
    pub fn all_in_words(all: &[Self], pod: &Pod) -> String {
        Vec::from_iter(all.iter().filter_map(|objection| objection.in_words(pod))).join(" and ")
    }

    /// With its name. `None` for `OptedOut` by local data, of which `PodsWithLocalStorage` speaks.
    fn in_words(self, pod: &Pod) -> Option<String> {
        let words = match self {
            Self::NoEviction => "it is annotated prefer-no-eviction, which the policy makes mandatory",
            Self::Mirror => "it mirrors a static pod",
            Self::Static => "it is a static pod",
            Self::Terminating => "it is terminating",
            Self::Bare => "it has no owner",
            Self::SystemCriticalPods => "it has a system-critical priority",
            Self::PriorityThreshold => "its priority reaches priorityThreshold",
            Self::PodsWithLocalStorage => "it has an emptyDir or hostPath volume",
            Self::DaemonSetPods => "a DaemonSet owns it",
            Self::PodsWithPVC => "it has a claim",
            Self::PodsWithoutPDB => "no disruption budget covers it",
            Self::PodsWithResourceClaims => "it has resource claims",
            Self::LabelSelector => "it does not match the evictor's labelSelector",
            Self::MinReplicas => "its owner has fewer pods than minReplicas",
            Self::MinPodAge => "it has not run for minPodAge yet",
            Self::NamespaceLabelSelector => "its Namespace is missing or does not match namespaceLabelSelector",
            Self::OptedOut => &Protection::apart_from_data(pod)?,
        };
        Some(format!("{words} ({self:?})"))
    }
}

/// The protections that a policy can switch, and whether each is on.
struct Switches {
    failed_bare: bool,
    critical: bool,
    local_storage: bool,
    daemon_sets: bool,
    claims: bool,
    without_budget: bool,
    resource_claims: bool,
}

pub struct DefaultEvictor {
    args: Args,
    protects: Switches,
    /// The nodes among which a pod must fit. `None` without `nodeFit`.
    fit_among: Option<Selector>,
    min_age_micros: Option<i128>,
    /// Only in the built-in policy: it also protects what `spread --by-owner` does.
    pub honours_opt_outs: bool,
}

impl Switches {
    fn of(args: &Args) -> Result<Self> {
        let usual = [
            ("FailedBarePods", "evictFailedBarePods", args.evict_failed_bare_pods),
            ("SystemCriticalPods", "evictSystemCriticalPods", args.evict_system_critical_pods),
            ("PodsWithLocalStorage", "evictLocalStoragePods", args.evict_local_storage_pods),
            ("DaemonSetPods", "evictDaemonSetPods", args.evict_daemon_set_pods),
        ];
        let extra = [
            ("PodsWithPVC", "ignorePvcPods", args.ignore_pvc_pods),
            ("PodsWithoutPDB", "ignorePodsWithoutPDB", args.ignore_pods_without_pdb),
            ("PodsWithResourceClaims", "", false),
        ];
        let PodProtections { default_disabled, extra_enabled, .. } = &args.pod_protections;
        check_list("podProtections.defaultDisabled", default_disabled, &usual.map(|(name, ..)| name))?;
        check_list("podProtections.extraEnabled", extra_enabled, &extra.map(|(name, ..)| name))?;
        if let Some((name, old, _)) = usual.iter().chain(&extra).find(|(.., is_set)| *is_set) {
            let has_lists = !default_disabled.is_empty() || !extra_enabled.is_empty();
            ensure!(!has_lists, "{old}: it does not go with podProtections' lists; name {name} there instead");
        }
        let [failed_bare, critical, local_storage, daemon_sets] =
            usual.map(|(name, _, is_set)| !is_set && !default_disabled.contains(&name.into()));
        let [claims, without_budget, resource_claims] =
            extra.map(|(name, _, is_set)| is_set || extra_enabled.contains(&name.into()));
        Ok(Self { failed_bare, critical, local_storage, daemon_sets, claims, without_budget, resource_claims })
    }
}

fn check_list(path: &str, given: &[Text], allowed: &[&str]) -> Result<()> {
    all_among(path, given, allowed)?;
    match (1..given.len()).find(|index| given[..*index].contains(&given[*index])) {
        Some(index) => bail!("{path}[{index}]: {} is listed twice", given[index]),
        None => Ok(()),
    }
}

impl DefaultEvictor {
    pub fn parse(args: &Value) -> Result<Self> {
        let args: Args = strictly(args)?;
        let policies = ["Preferred", "Mandatory"];
        if !args.no_eviction_policy.is_empty() && !policies.contains(&args.no_eviction_policy.as_str()) {
            bail!(not_among("noEvictionPolicy", &args.no_eviction_policy, &policies));
        }
        args.label_selector.validate().context("labelSelector")?;
        args.namespace_label_selector.validate().context("namespaceLabelSelector")?;
        let PriorityThreshold { value, name } = args.priority_threshold;
        ensure!(value.is_none() || name.is_empty(), "priorityThreshold: give value or name, not both");
        ensure!(value <= Some(CRITICAL_PRIORITY), "priorityThreshold.value: it is above {CRITICAL_PRIORITY}");
        let PodProtections { extra_enabled, config, .. } = &args.pod_protections;
        if extra_enabled.contains(&"PodsWithPVC".into())
            && let Some(index) = config.pods_with_pvc.protected_storage_classes.iter().position(|it| it.name.is_empty())
        {
            bail!("podProtections.config.PodsWithPVC.protectedStorageClasses[{index}].name: it is empty");
        }
        Ok(Self {
            protects: Switches::of(&args)?,
            fit_among: args.node_fit.then(|| args.node_selector.parse()).transpose().context("nodeSelector")?,
            min_age_micros: args.min_pod_age.as_deref().map(signed_micros).transpose().context("minPodAge")?,
            honours_opt_outs: false,
            args,
        })
    }

    pub fn reads_namespaces(&self) -> bool {
        !self.args.namespace_label_selector.is_empty()
    }

    pub fn reads_claims(&self) -> bool {
        self.protects.claims && !self.protected_classes().is_empty()
    }

    pub fn reads_priority_classes(&self) -> bool {
        !self.args.priority_threshold.name.is_empty()
    }

    fn protected_classes(&self) -> &[Named] {
        &self.args.pod_protections.config.pods_with_pvc.protected_storage_classes
    }

    /// An error if the cluster lacks the class that it names, or that class is too high.
    pub fn priority_threshold(&self, cluster: Cluster<'_>) -> Result<Option<i32>> {
        let PriorityThreshold { value, name } = self.args.priority_threshold;
        if name.is_empty() {
            return Ok(value);
        }
        let complaint = |flaw: &str| format!("the policy's priorityThreshold.name is {name:?}, {flaw}");
        match cluster.get(&PRIORITY_CLASS, "", &name) {
            Some(class) if class.value <= CRITICAL_PRIORITY => Ok(Some(class.value)),
            Some(class) => Err(usage(complaint(&format!("whose value {} is above {CRITICAL_PRIORITY}", class.value)))),
            None => Err(hinted(
                complaint("but there is no such PriorityClass"),
                "`kubectl get priorityclasses` lists them; or give priorityThreshold.value",
            )),
        }
    }

    pub fn objections(&self, scene: &Scene<'_>, pod: &Pod, now: Time) -> Vec<Objection> {
        let is_opted_in = pod.metadata.annotations.get(DESCHEDULER_OPT_IN_ANNOTATION).is_some();
        let mut all = if is_opted_in { Vec::new() } else { self.liftable_objections(scene, pod, now) };
        if self.reads_namespaces() && !self.takes_namespace(scene.cluster, pod.metadata.namespace) {
            all.push(Objection::NamespaceLabelSelector);
        }
        if self.honours_opt_outs && Protection::Wide.covers(pod) {
            all.push(Objection::OptedOut);
        }
        all
    }

    fn liftable_objections(&self, scene: &Scene<'_>, pod: &Pod, now: Time) -> Vec<Objection> {
        let (Self { args, protects, .. }, Pod { metadata: meta, spec, status }) = (self, pod);
        let annotation = |key: &str| meta.annotations.get(key);
        let reaches = |threshold: Option<i32>| protects.critical && threshold.is_some() && spec.priority >= threshold;
        let is_local = |volume: &Volume| volume.empty_dir.is_some() || volume.host_path.is_some();
        let is_scarce = match &*meta.owner_references {
            [only] if args.min_replicas > 1 => scene.replicas_of(meta.namespace, only) < args.min_replicas,
            _ => false,
        };
        let is_young = |least: i128| status.start_time().is_none_or(|start| now.micros() - start.micros() < least);
        let all = [
            (
                Objection::NoEviction,
                args.no_eviction_policy == "Mandatory" && annotation(DESCHEDULER_OPT_OUT_ANNOTATION).is_some(),
            ),
            (Objection::Mirror, annotation(MIRROR_ANNOTATION).is_some()),
            (Objection::Static, annotation(SOURCE_ANNOTATION).is_some_and(|source| source != "api")),
            (Objection::Terminating, meta.is_deleting()),
            (Objection::Bare, meta.owner_references.is_empty() && (protects.failed_bare || status.phase != "Failed")),
            (Objection::SystemCriticalPods, reaches(Some(CRITICAL_PRIORITY))),
            (Objection::PriorityThreshold, reaches(self.priority_threshold(scene.cluster).unwrap_or(Some(i32::MIN)))),
            (Objection::PodsWithLocalStorage, protects.local_storage && spec.volumes.iter().any(is_local)),
            (Objection::DaemonSetPods, protects.daemon_sets && owner_among(pod, &["DaemonSet".into()]).is_some()),
            (Objection::PodsWithPVC, protects.claims && self.has_protected_claim(scene.cluster, pod)),
            (Objection::PodsWithoutPDB, protects.without_budget && !scene.has_budget(pod)),
            (Objection::PodsWithResourceClaims, protects.resource_claims && !spec.resource_claims.is_empty()),
            (Objection::LabelSelector, !args.label_selector.matches(&meta.labels)),
            (Objection::MinReplicas, is_scarce),
            (Objection::MinPodAge, self.min_age_micros.is_some_and(is_young)),
        ];
        all.into_iter().filter(|(_, applies)| *applies).map(|(objection, _)| objection).collect()
    }

    fn has_protected_claim(&self, cluster: Cluster<'_>, pod: &Pod) -> bool {
        let classes = self.protected_classes();
        pod.spec.claim_names().any(|name| {
            let claim = cluster.get(&CLAIM, &pod.metadata.namespace, &name);
            let class = claim.and_then(|claim| claim.spec.storage_class_name).unwrap_or_default();
            classes.is_empty() || class.is_empty() || classes.iter().any(|listed| listed.name == class)
        })
    }

    fn takes_namespace(&self, cluster: Cluster<'_>, name: Text) -> bool {
        let namespace = cluster.get(&NAMESPACE, "", &name);
        namespace.is_some_and(|namespace| self.args.namespace_label_selector.matches(&namespace.labels()))
    }

    /// Why `nodeFit` stops a pod.
    pub fn lack_of_room(&self, scene: &Scene<'_>, pod: &Pod) -> Option<String> {
        let among = self.fit_among.as_ref()?;
        let others = scene.hosts.iter().filter(|host| host.name != pod.spec.node_name && among.matches(host.labels()));
        Some(format!("nodeFit finds no other node ({})", fit::lack_of_room(scene, pod, others)?))
    }
}

/// Go takes a negative duration too.
fn signed_micros(text: &str) -> Result<i128> {
    let (sign, length) = text.strip_prefix('-').map_or((1, text), |length| (-1, length));
    Ok(sign * duration(length)?.as_micros() as i128)
}
