//! The pods that are never evicted, however much that would help.

use crate::model::pod::{
    DESCHEDULER_OPT_IN_ANNOTATION, DESCHEDULER_OPT_OUT_ANNOTATION, DO_NOT_DISRUPT_ANNOTATION, EVICT_ANNOTATION,
    MIRROR_ANNOTATION, Pod, SAFE_TO_EVICT_ANNOTATION,
};

/// A key, and the value that it must have, if it matters.
type Mark = (&'static str, Option<&'static str>);

const OWN_OPT_OUT: Mark = (EVICT_ANNOTATION, Some("false"));
const OTHER_OPT_OUTS: [Mark; 3] = [
    (SAFE_TO_EVICT_ANNOTATION, Some("false")),
    (DO_NOT_DISRUPT_ANNOTATION, Some("true")),
    (DESCHEDULER_OPT_OUT_ANNOTATION, None),
];
/// They give up the pod's local data, and lift no other protection.
const OPT_INS: [Mark; 3] =
    [(EVICT_ANNOTATION, Some("true")), (SAFE_TO_EVICT_ANNOTATION, Some("true")), (DESCHEDULER_OPT_IN_ANNOTATION, None)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protection {
    Off,
    /// For pods that the user named.
    Narrow,
    /// For pods that nobody named.
    Wide,
}

impl Protection {
    pub fn covers(self, pod: &Pod) -> bool {
        self.of(pod, false).is_some()
    }

    /// What [`Self::Wide`] finds in a pod other than its local data, in words.
    pub fn apart_from_data(pod: &Pod) -> Option<String> {
        annotated(pod, OWN_OPT_OUT).or_else(|| by_nature(pod)).or_else(|| first_of(pod, OTHER_OPT_OUTS))
    }

    /// What protects a pod, in words. `must_be_replaced` where the eviction is a bet on its replacement.
    pub(super) fn of(self, pod: &Pod, must_be_replaced: bool) -> Option<String> {
        if self == Self::Off {
            return None;
        }
        let is_mirror = pod.metadata.annotations.get(MIRROR_ANNOTATION).is_some();
        if let Some(why) = annotated(pod, OWN_OPT_OUT) {
            Some(why)
        } else if must_be_replaced && is_mirror {
            Some("it mirrors a static pod, which an eviction does not move".to_owned())
        } else if must_be_replaced && pod.metadata.controller().is_none() {
            Some("it has no controller, so nothing would replace it".to_owned())
        } else if self == Self::Wide {
            Self::apart_from_data(pod).or_else(|| by_local_data(pod))
        } else {
            None
        }
    }
}

/// A value that was perhaps meant to protect the pod, in words.
pub(super) fn misspelt_opt_out(pod: &Pod) -> Option<String> {
    let value = pod.metadata.annotations.get(EVICT_ANNOTATION).filter(|value| !matches!(*value, "true" | "false"))?;
    Some(format!("is annotated {EVICT_ANNOTATION}: {value:?}, but only \"false\" protects a pod"))
}

fn annotated(pod: &Pod, (key, wanted): Mark) -> Option<String> {
    let value = pod.metadata.annotations.get(key)?;
    match wanted {
        Some(wanted) => (value == wanted).then(|| format!("it is annotated {key}: \"{wanted}\"")),
        None => Some(format!("it is annotated {key}")),
    }
}

fn first_of(pod: &Pod, marks: [Mark; 3]) -> Option<String> {
    marks.into_iter().find_map(|mark| annotated(pod, mark))
}

fn by_nature(pod: &Pod) -> Option<String> {
    match (pod.spec.priority_class_name.as_str(), pod.spec.restart_policy.as_str()) {
        (class @ ("system-cluster-critical" | "system-node-critical"), _) => Some(format!("it is {class}")),
        (_, policy @ ("Never" | "OnFailure")) => Some(format!("it runs to completion (restartPolicy {policy})")),
        _ => None,
    }
}

fn by_local_data(pod: &Pod) -> Option<String> {
    let loss = match pod.spec.written_host_path() {
        _ if first_of(pod, OPT_INS).is_some() => return None,
        _ if pod.spec.has_local_data() => "lose the data in its emptyDir volume".to_owned(),
        Some(volume) => format!("leave the data in its hostPath volume {volume} behind"),
        None => return None,
    };
    Some(format!("it would {loss} (the annotation {EVICT_ANNOTATION}: \"true\" accepts that)"))
}
