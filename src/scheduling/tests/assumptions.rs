//! What an answer says that it takes for granted.

use super::*;
use crate::scheduling::{MODELLED_VERSION, assumptions};

fn assumed(objects: Objects, version: Option<&str>) -> Vec<String> {
    let (mut snapshot, profiles) = read(objects);
    snapshot.server_version = version.map(Into::into);
    assumptions::of(&snapshot, &profiles)
}

fn known() -> Objects {
    cluster(usual()).and([configured(usual())])
}

#[test]
fn the_default_profile_is_an_assumption_until_one_is_given() {
    assert_eq!(assumed(cluster(usual()), None), ["the default scheduler profile (see --scheduler-config)"]);
    assert_eq!(assumed(known(), None), [""; 0]);
}

#[test]
fn another_server_version_is_named() {
    assert_eq!(assumed(known(), Some(MODELLED_VERSION)), [""; 0]);
    assert_eq!(assumed(known(), Some("1.29")), ["the rules of Kubernetes 1.34, although the server is 1.29"]);
}

#[test]
fn an_autoscaler_is_known_by_its_marks_on_any_node() {
    for (mark, autoscaler) in [
        (label("karpenter.sh/nodepool", "spot"), "Karpenter"),
        (tainted("karpenter.sh/disrupted", "NoSchedule"), "Karpenter"),
        (tainted("ToBeDeletedByClusterAutoscaler", "NoSchedule"), "the cluster autoscaler"),
        (annotated("cluster-autoscaler.kubernetes.io/scale-down-disabled", "true"), "the cluster autoscaler"),
    ] {
        let expected = format!("only today's nodes, although {autoscaler} may add more");
        assert_eq!(assumed(known().set("b1", mark), None), [expected]);
    }
}
