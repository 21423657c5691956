//! A pod as the scheduler sees it: completed by the API server, with its requests added up.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use super::admission::Admission;
use super::load::Load;
use crate::model::pod::{Container, Pod};
use crate::model::pod_status::{ContainerStatus, PodStatus};
use crate::model::quantity::{Amount, Amounts, Quantities, Resources};
use crate::model::requests::{self, Side};
use crate::model::{List, Text};
use crate::plan::Cluster;

#[derive(Clone)]
pub struct Subject {
    pub pod: Arc<Pod>,
    pub needs: Rc<Needs>,
    /// Why the API server would not create it.
    pub refusal: Option<Text>,
}

#[derive(Clone, Debug, Default)]
pub struct Needs {
    pub requests: Load,
    /// What it adds to its node for scoring, where a container without requests is not taken to be free.
    pub padded: Load,
    /// The same, while it is the one being scored.
    pub padded_as_subject: Load,
    /// Why these are empty.
    pub flaw: Option<String>,
}

/// All that [`Needs`] follow from. Replicas, and many unrelated pods, are equal in it.
#[derive(PartialEq, Eq, Hash)]
struct Asking {
    /// Of containers and of init containers: the name, the requests and the restart policy.
    containers: [Vec<(Text, Quantities, Text)>; 2],
    statuses: [List<ContainerStatus>; 2],
    is_resize_infeasible: bool,
    at_pod_level: Option<Resources>,
    overhead: Quantities,
}

impl Asking {
    fn of(pod: &Pod) -> Self {
        let (spec, status) = (&pod.spec, &pod.status);
        let essence = |it: &Container| (it.name, it.resources.requests.clone(), it.restart_policy);
        Self {
            containers: [&spec.containers, &spec.init_containers].map(|list| list.iter().map(essence).collect()),
            statuses: [status.container_statuses.clone(), status.init_container_statuses.clone()],
            is_resize_infeasible: requests::is_resize_infeasible(pod),
            at_pod_level: spec.resources.clone(),
            overhead: spec.overhead.clone(),
        }
    }
}

/// Makes subjects, doing the work for alike pods once.
pub struct Intake<'a> {
    admission: Admission<'a>,
    needs: RefCell<HashMap<Asking, Rc<Needs>>>,
}

impl<'a> Intake<'a> {
    pub fn new(cluster: Cluster<'a>) -> Self {
        Self { admission: Admission::new(cluster), needs: RefCell::default() }
    }

    pub fn subject(&self, pod: &Arc<Pod>) -> Subject {
        let (mut pod, refusal) = self.admission.admit(pod);
        if !pod.is_bound() && pod.status.container_statuses.len() + pod.status.init_container_statuses.len() > 0 {
            // They are left from the running pod that a manifest was copied from, and hold nothing.
            Arc::make_mut(&mut pod).status.drop_container_statuses();
        }
        let add_up =
            || Needs::of(&pod).unwrap_or_else(|why| Needs { flaw: Some(format!("{why:#}")), ..Needs::default() });
        let needs = self.needs.borrow_mut().entry(Asking::of(&pod)).or_insert_with(|| add_up().into()).clone();
        Subject { pod, needs, refusal }
    }

    /// What its controller would create in a pod's stead.
    pub fn replacement(&self, pod: &Pod) -> Subject {
        let mut copy = pod.reshaped(|shape| {
            shape.node_name = Text::default();
            shape.drop_ephemeral_volumes();
        });
        copy.status = PodStatus::default();
        copy.metadata.edit(|meta| meta.deletion_timestamp = None);
        self.subject(&Arc::new(copy))
    }
}

impl Needs {
    fn of(pod: &Pod) -> Result<Self> {
        let at_pod_level = requests::at_pod_level(pod, Side::Requests)?.in_thousandths();
        let overhead = Amounts::parse(&pod.spec.overhead)?.in_thousandths();
        let total = |padding: &[(Text, Amount)], replacing: &Amounts| -> Result<Amounts> {
            let mut total = requests::of_containers(pod, Side::Requests, |_, mut own| {
                for (name, amount) in padding {
                    if !own.names(*name) {
                        *own.entry(*name) = *amount;
                    }
                }
                own.in_thousandths()
            })?;
            replacing.iter().for_each(|(name, amount)| *total.entry(name) = amount);
            total.add(&overhead);
            Ok(total)
        };
        let requests = total(&[], &at_pod_level)?;
        let mut padding = vec![("cpu".into(), Amount::thousandths(100)), ("memory".into(), Amount::units(200 << 20))];
        let padded_as_subject = Load::from(&total(&padding, &Amounts::default())?);
        if at_pod_level != Amounts::default() {
            padding.retain(|(name, _)| !requests.names(*name));
        }
        let padded = Load::from(&total(&padding, &at_pod_level)?);
        Ok(Self { requests: Load::from(&requests), padded, padded_as_subject, flaw: None })
    }
}

impl Subject {
    pub fn is(&self, other: &Self) -> bool {
        self.pod.metadata.place() == other.pod.metadata.place()
    }
}
