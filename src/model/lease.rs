//! Leases: a worker's heartbeat, and the lock that keeps two passes apart.

use super::{Meta, Time, Typed, objects, slim};

pub static LEASE: Typed<Lease> = Typed::new("coordination.k8s.io", "v1", "Lease", "leases");

slim! {
    pub struct Lease {
        metadata: Meta,
        spec: LeaseSpec,
    }

    pub struct LeaseSpec {
        holder_identity: String,
        renew_time: Option<Time>,
        lease_duration_seconds: Option<i64>,
        lease_transitions: i32,
    }
}

objects!(Lease);

impl Lease {
    /// `None` if it was never renewed.
    pub fn expires(&self, default_seconds: i64) -> Option<Time> {
        Some(self.spec.renew_time?.plus_seconds(self.spec.lease_duration_seconds.unwrap_or(default_seconds)))
    }
}
