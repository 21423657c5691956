//! Fills in what an old snapshot did not keep, where "unset" would be the wrong guess and its other fields tell.

use std::sync::Arc;

use super::Header;
use crate::model::fields::annotation_path;
use crate::model::storage::{BIND_COMPLETED, CLAIM, Claim};
use crate::model::{AnyObject, Handle, Kind};

pub fn fills_in(kind: &Kind, path: &str) -> bool {
    kind == CLAIM.kind() && path == annotation_path(BIND_COMPLETED)
}

pub fn migrate(header: &Header, kind: &'static Kind, objects: &mut [AnyObject]) {
    if kind != CLAIM.kind() || header.kept_paths(kind).contains(&annotation_path(BIND_COMPLETED)) {
        return;
    }
    // Without the annotation, the model would take every claim for unbound, and no pod with one could move.
    for object in objects {
        let claim = Handle { kind, object: object.clone() }.downcast::<Claim>();
        if let Some(mut claim) = claim.filter(|claim| !claim.spec.volume_name.is_empty()) {
            Arc::make_mut(&mut claim).metadata.annotate(BIND_COMPLETED, Some("yes"));
            *object = claim;
        }
    }
}
