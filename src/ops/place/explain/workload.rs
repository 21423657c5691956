//! A workload: the answers of its pods, alike ones folded together.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::{Explainer, pending};
use crate::model::pod::{POD, Pod};
use crate::model::words::{count, some_of};
use crate::model::workload::Workload;
use crate::model::{Key, Typed};
use crate::ops::place::placement;
use crate::plan::Explanation;
use crate::scheduling::workloads::Members;
use crate::scheduling::{Others, Ruling, Scheduler};

/// Of pods that fit nowhere for different reasons.
const MOST_DIAGNOSES: usize = 3;
const MOST_ANSWERS: usize = 8;
/// Each runs the model.
const MOST_REPLACEMENTS: usize = 100;

/// The pods' names by their answer, in the order in which the answers came.
#[derive(Default)]
struct Folded(Vec<(String, Vec<String>)>);

impl Folded {
    /// Returns whether the answer is new.
    fn add(&mut self, answer: String, name: String) -> bool {
        let known = self.0.iter_mut().find(|(known, _)| *known == answer);
        let is_new = known.is_none();
        match known {
            Some((_, names)) => names.push(name),
            None => self.0.push((answer, vec![name])),
        }
        is_new
    }
}

pub fn explain(explainer: &Explainer<'_>, kind: &'static Typed<Workload>, workload: &Arc<Workload>) -> Explanation {
    let (question, members) = (explainer.question, Members::new(explainer.question.snapshot.cluster()));
    let (pods, mut explanation) = (members.of(kind, &workload.metadata), Explanation::of(kind.handle(workload)));
    let mut scheduler = explainer.scheduler();
    if scheduler.unread.lacks(&POD, workload.metadata.namespace) {
        explanation.say("No answer: its pods could not be listed");
        return explanation.ending(None, "the permission to list them");
    }
    if pods.is_empty() {
        explanation.say("It has no live pods");
        return explanation.ending(None, "its controller creating some; if it cannot, its events say why").minor();
    }
    let waiting: HashSet<Key> = pods.iter().filter(|pod| !pod.is_bound()).map(|pod| POD.key(&pod.metadata)).collect();
    let decisions = question.decisions.iter().enumerate();
    explanation.decisions = decisions.filter(|(_, it)| waiting.contains(&it.subject.key())).map(|(at, _)| at).collect();
    explanation.say(format!(
        "{}: {} placed, {} pending",
        count(pods.len(), "pod"),
        pods.len() - waiting.len(),
        waiting.len()
    ));
    explanation.remedy = "other pods coming or going first; `explain pod/NAME` says more of each".to_owned();

    explain_pending(explainer, &mut scheduler, &waiting, &mut explanation);
    let placed: Vec<&Arc<Pod>> = pods.iter().filter(|pod| pod.is_bound()).collect();
    explain_placed(&mut scheduler, &placed, &mut explanation);
    let gated = pods.iter().filter(|pod| pod.is_gated()).count();
    if explainer.has_a_say(gated > 0 && gated == waiting.len()) { explanation } else { explanation.minor() }
}

fn explain_pending<'a>(
    explainer: &Explainer<'a>,
    scheduler: &mut Scheduler<'a>,
    waiting: &HashSet<Key>,
    explanation: &mut Explanation,
) {
    let (mut folded, mut landings, mut diagnoses) = (Folded::default(), Vec::new(), BTreeMap::new());
    let is_its = |pod: &Pod| waiting.contains(&POD.key(&pod.metadata));
    explainer.walk_queue(scheduler, is_its, |scheduler, subject, ahead| {
        let (ruling, name) = (scheduler.judge(subject), subject.pod.metadata.name.to_string());
        if let Some(node) = ruling.node() {
            return landings.push(format!("{name} on {}", scheduler.index.names[node]));
        }
        let is_new = folded.add(placement::in_words(&scheduler.index, subject, &ruling).1, name);
        if is_new && diagnoses.len() < MOST_DIAGNOSES {
            let mut whole = Explanation::of(POD.handle(&subject.pod));
            pending::explain(scheduler, subject, ahead, explainer.place.per_node, &mut whole);
            diagnoses.insert(folded.0.len() - 1, whole);
        }
    });
    for (position, (answer, names)) in folded.0.iter().enumerate().take(MOST_ANSWERS) {
        let Some(mut whole) = diagnoses.remove(&position) else {
            explanation.say(format!("{}: {answer}", some_of(names, 2)));
            continue;
        };
        whole.lines[0] = format!("{}: {}", some_of(names, 2), whole.lines[0]);
        let offset = explanation.lines.len();
        explanation.tables.extend(whole.tables.into_iter().map(|(after, grid)| (after + offset, grid)));
        explanation.lines.extend(whole.lines);
        if position == 0 {
            explanation.remedy = whole.remedy;
        }
    }
    if !landings.is_empty() {
        explanation.say(format!("Pending, but fitting now: {}", some_of(landings, 4)));
    }
}

fn explain_placed(scheduler: &mut Scheduler<'_>, pods: &[&Arc<Pod>], explanation: &mut Explanation) {
    let mut folded = Folded::default();
    for pod in pods.iter().take(MOST_REPLACEMENTS) {
        let answer = scheduler.with_replacement(pod, Others::Stay, |scheduler, replacement, ruling| {
            match (ruling.node(), &ruling) {
                (Some(node), _) if scheduler.index.names[node] == pod.spec.node_name => {
                    "would return to the same node".to_owned()
                }
                (Some(node), _) => format!("would go to {}", scheduler.index.names[node]),
                (None, Ruling::Judged(judgement)) => format!("would fit nowhere ({})", judgement.tally()),
                (None, _) => {
                    format!("cannot be judged: {}", placement::in_words(&scheduler.index, replacement, &ruling).1)
                }
            }
        });
        folded.add(answer, format!("{} ({})", pod.metadata.name, pod.spec.node_name));
    }
    folded.0.sort_by_key(|(_, names)| std::cmp::Reverse(names.len()));
    for (answer, names) in folded.0.iter().take(MOST_ANSWERS) {
        explanation.say(format!("{}: a replacement {answer}", some_of(names, 2)));
    }
    let shown: usize = folded.0.iter().take(MOST_ANSWERS).map(|(_, names)| names.len()).sum();
    if shown < pods.len() {
        explanation.say(format!("Not shown: {}", count(pods.len() - shown, "more placed pod")));
    }
}
