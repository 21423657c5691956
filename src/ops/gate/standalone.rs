//! What a cluster without AAQ needs for `gate`: the files of `manifests/gate-standalone`, for any server and gate.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use super::DEFAULT_GATE;
use crate::model::Text;

const FILES: [&str; 4] = [
    include_str!("../../../manifests/gate-standalone/crds.yaml"),
    include_str!("../../../manifests/gate-standalone/gate-new-pods.yaml"),
    include_str!("../../../manifests/gate-standalone/protect-the-gate.yaml"),
    include_str!("../../../manifests/gate-standalone/viewer.yaml"),
];
const OLDEST_MINOR: u32 = 33;

/// The API version in which a server has MutatingAdmissionPolicy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PolicyVersion {
    Alpha,
    Beta,
    Stable,
}

/// From a Kubernetes version, however its provider spells the rest: `1.34`, `v1.34.3-gke.1`, `1.34+`.
impl FromStr for PolicyVersion {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let rest = text.strip_prefix('v').unwrap_or(text).strip_prefix("1.");
        let minor = rest.and_then(|rest| rest.split(['.', '-', '+']).next()?.parse::<u32>().ok());
        let minor = minor.context("expected a version such as 1.34 or v1.36.2")?;
        ensure!(minor >= OLDEST_MINOR, "the oldest Kubernetes that is supported is 1.{OLDEST_MINOR}");
        Ok(match minor {
            ..=33 => Self::Alpha,
            34 | 35 => Self::Beta,
            36.. => Self::Stable,
        })
    }
}

impl PolicyVersion {
    fn api_version(self) -> &'static str {
        match self {
            Self::Alpha => "admissionregistration.k8s.io/v1alpha1",
            Self::Beta => "admissionregistration.k8s.io/v1beta1",
            Self::Stable => "admissionregistration.k8s.io/v1",
        }
    }

    /// The flags without which kube-apiserver does not serve it.
    pub fn server_flags(self) -> Option<String> {
        (self != Self::Stable).then(|| {
            format!("--feature-gates=MutatingAdmissionPolicy=true --runtime-config={}=true", self.api_version())
        })
    }
}

/// As text, so that the comments stay. A gate's name is a label key, which needs no quoting in YAML or in CEL.
pub fn manifests(gate_name: Text, version: PolicyVersion) -> String {
    let files = FILES.join("---\n").replace(PolicyVersion::Beta.api_version(), version.api_version());
    files.replace(DEFAULT_GATE, &gate_name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_policies_come_in_the_version_that_the_server_has() {
        for (kubernetes, expected) in [
            ("1.33", "v1alpha1"),
            ("v1.34.3", "v1beta1"),
            ("1.35+", "v1beta1"),
            ("v1.36.0-gke.12", "v1"),
            ("1.40", "v1"),
        ] {
            let text = manifests("example.com/queue".into(), kubernetes.parse().unwrap());
            let of = |version: &str, kind: &str| {
                text.matches(&format!("k8s.io/{version}\nkind: {kind}AdmissionPolicy")).count()
            };
            assert_eq!([of(expected, "Mutating"), of("v1", "Validating")], [2, 2], "{kubernetes}");
            assert!(text.contains("'example.com/queue'") && !text.contains(DEFAULT_GATE));
        }
        for bad in ["", "1", "1.", "1.x", "2.34", "1.32", "1.34x", "1.99999999999", "latest"] {
            assert!(bad.parse::<PolicyVersion>().is_err(), "{bad}");
        }
    }
}
