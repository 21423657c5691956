//! Every writing pass under every fault: it ends, tells the truth, makes no change twice, and
//! leaves a state from which one clean pass reaches what an undisturbed one would have.

use std::collections::BTreeSet;

use std::time::{Duration, Instant};

use rustix::process::Signal;

use crate::support::proxy::Seen;
use crate::support::run::{signal, wait_for_log};
use crate::support::*;

struct Trial {
    lab: Lab,
    example: &'static Example,
    undisturbed: Vec<String>,
}

impl Trial {
    fn of(pass: &str) -> Self {
        let (example, lab) = (Example::of(pass), Example::of(pass).lab());
        let before = lab.state();
        let tried = lab.sched(&example.line("--dry-run=server")).ok();
        assert!(
            tried.results().contains(&"Applied".to_owned()) && lab.state() == before && lab.events().is_empty(),
            "{tried:?}"
        );
        lab.sched(&example.line("")).ok();
        assert_ne!(lab.state(), before);
        Self { undisturbed: lab.state(), lab, example }
    }

    /// Loads the example again, and injects `fault` at the first request that `matches`.
    fn run(&self, matches: fn(&Seen) -> bool, fault: Fault, flags: &str) -> Ran {
        self.example.load(&self.lab);
        self.lab.proxy.once(matches, move |_| Some(fault));
        self.lab.sched(&self.example.line(flags))
    }

    /// The report must count the writes that the server really took.
    fn assert_truthful(&self, ran: &Ran) {
        let taken = self.lab.proxy.actions().into_iter().filter(|seen| (200..300).contains(&seen.status));
        let is_create = |seen: &Seen| seen.method == "POST" && !seen.path.contains("/eviction");
        // The server accepts a repeated eviction, to no further effect.
        let taken: BTreeSet<_> =
            taken.enumerate().map(|(index, seen)| (is_create(&seen).then_some(index), seen.path, seen.body)).collect();
        let count = |holds: fn(&Value) -> bool| ran.actions().iter().filter(|action| holds(action)).count();
        let applied = count(|action| action["result"] == "Applied");
        let unknown = count(|action| action["error"].as_str().is_some_and(|error| error.contains("may or may not")));
        assert!((applied..=applied + unknown).contains(&taken.len()), "{taken:?}\n{ran:?}");
        assert_eq!(
            ran.code,
            i32::from(count(|action| action["result"] == "Failed") > 0 || ran.err.contains("was stopped")),
            "{ran:?}"
        );
    }

    fn assert_recovers(&self, from: &str) {
        self.lab.proxy.calm();
        self.lab.sched(&self.example.line("")).ok();
        assert_eq!(self.lab.state(), self.undisturbed, "after {from}");
    }

    fn write_faults(&self) {
        let is_repeatable: fn(&Seen) -> bool =
            |seen| seen.is_action() && (seen.method != "POST" || seen.path.contains("/eviction"));
        let faults = [
            Fault::status(409),
            Fault::Busy(0),
            Fault::status(500),
            Fault::status(503),
            Fault::Drop,
            Fault::LoseReply,
            Fault::Hang,
        ];
        let begins_with_create = matches!(self.example.pass, "gate" | "problems");
        for fault in faults {
            let flags = if matches!(fault, Fault::Hang) { "--request-timeout 2s" } else { "" };
            let ran = self.run(is_repeatable, fault.clone(), flags).ok();
            self.assert_truthful(&ran);
            self.assert_recovers(&format!("{fault:?}"));
            if begins_with_create {
                self.assert_truthful(&self.run(Seen::is_action, fault.clone(), flags));
                self.assert_recovers(&format!("{fault:?} on a create"));
            }
        }
        self.example.load(&self.lab);
        self.lab.proxy.on(|seen| seen.is_action().then(|| Fault::status(403)));
        self.assert_truthful(&self.lab.sched(&self.example.line("")).exits(1));
        self.assert_recovers("every write was forbidden");
    }

    fn read_faults(&self) {
        for fault in [Fault::status(410), Fault::status(503), Fault::Drop, Fault::Truncate] {
            self.run(|seen| seen.path.contains("continue="), fault.clone(), "--chunk-size 2 --disable-compression")
                .ok();
            assert!(self.lab.proxy.seen().iter().any(|seen| seen.path.contains("continue=")));
            assert_eq!(self.lab.state(), self.undisturbed, "after {fault:?} between pages");
        }
        self.example.load(&self.lab);
        self.lab.proxy.on(|seen| seen.path.contains("continue=").then(|| Fault::status(410)));
        self.lab.sched(&self.example.line("--chunk-size 2")).exits(1).says("cannot list");
        assert!(self.lab.proxy.saw_only_reads());
        self.run(|_| true, Fault::Hang, "--timeout 300ms").exits(1).says("deadline");
        assert!(self.lab.proxy.saw_only_reads());
    }

    fn signals(&self) {
        for sent in [Signal::TERM, Signal::KILL] {
            self.example.load(&self.lab);
            let held = self.lab.proxy.hold(Seen::is_action);
            let mut child = self.lab.command(&self.example.line("--concurrency 1 -v")).spawn().unwrap();
            held.wait();
            signal(&child, sent);
            if sent == Signal::TERM {
                wait_for_log(&mut child, "stopping");
            } else {
                child.wait().unwrap();
            }
            drop(held);
            let ran = Ran::after(child);
            eventually("the write in flight", || !self.lab.proxy.actions().is_empty());
            if sent == Signal::TERM {
                let results = ran.results();
                assert!(results[0] == "Applied" && results[1..].iter().all(|result| result == "NotTried"), "{ran:?}");
                self.assert_truthful(&ran.says("SIGTERM"));
            }
            self.assert_recovers(&format!("{sent:?}"));
        }
    }

    fn two_at_once(&self) {
        // Nothing conditional can stop two passes from each filling a pool; the lease does.
        for flags in ["--lease default/pass", ""]
            .into_iter()
            .filter(|flags| !flags.is_empty() || self.example.pass != "problems")
        {
            self.example.load(&self.lab);
            let children = [(); 2].map(|()| self.lab.command(&self.example.line(flags)).spawn().unwrap());
            children.into_iter().for_each(|child| drop(Ran::after(child).ok()));
            assert_eq!(self.lab.state(), self.undisturbed, "after two passes at once with {flags:?}");
        }
    }
}

macro_rules! trials {
    ($($name:ident: $pass:literal,)*) => {$(
        #[test]
        fn $name() {
            let trial = Trial::of($pass);
            trial.write_faults();
            trial.read_faults();
            trial.signals();
            trial.two_at_once();
        }
    )*};
}

trials! {
    deschedule: "deschedule",
    gate: "gate",
    assign_seed: "assign-seed",
    spread: "spread",
    scores: "scores",
    problems: "problems",
    workers: "workers",
}

#[test]
fn retries_obey_retry_after_and_are_bounded() {
    let (lab, line) = (Example::of("workers").lab(), Example::of("workers").line(""));
    lab.proxy.on(|seen| seen.is_action().then_some(Fault::Busy(3600)));
    lab.sched(&line).exits(1);
    assert_eq!(lab.proxy.actions().len(), 1);

    lab.proxy.on(|seen| seen.is_action().then_some(Fault::Busy(0)));
    assert_eq!((lab.sched(&line).exits(1).results(), lab.proxy.actions().len()), (vec!["Failed".to_owned()], 5));

    let started = Instant::now();
    lab.proxy.once(Seen::is_action, |_| Some(Fault::Busy(2)));
    lab.sched(&line).ok();
    assert!(started.elapsed() >= Duration::from_secs(2));
}

#[test]
fn a_write_that_hangs_past_the_deadline_is_reported_as_unknown() {
    let lab = Example::of("scores").lab();
    lab.proxy.on(|seen| seen.is_action().then_some(Fault::Hang));
    let ran = lab
        .sched(&Example::of("scores").line("--timeout 2s --concurrency 1"))
        .exits(1)
        .says("deadline")
        .says("may or may not");
    assert_eq!(ran.results(), ["Failed", "NotTried", "NotTried"]);
}

#[test]
fn writes_run_side_by_side_up_to_the_limit_and_fewer_after_a_429() {
    use std::sync::{Arc, Mutex};
    let lab = Lab::new();
    let worker = |index| json!({"kind": "Worker", "metadata": {"name": format!("w{index}")}, "status": {"conditions": [{"type": "Ready", "status": "True"}]}});
    let lease = |index| json!({"kind": "Lease", "metadata": {"name": format!("w{index}"), "namespace": "netcon"}});
    lab.store((0..10).flat_map(|index| [worker(index), lease(index)]));
    // How many writes are in flight, and that number as each one arrived.
    let flight = Arc::new(Mutex::new((0, Vec::new())));
    let watched = flight.clone();
    lab.proxy.on(move |seen| {
        seen.is_action().then_some(())?;
        let arrival = {
            let (count, history) = &mut *watched.lock().unwrap();
            *count += 1;
            history.push(*count);
            history.len()
        };
        // The first four wait for each other, and the rest for a second.
        let company = if arrival <= 4 { 4 } else { arrival.next_multiple_of(2) };
        eventually("writes side by side", || watched.lock().unwrap().1.len() >= company);
        watched.lock().unwrap().0 -= 1;
        (arrival <= 4).then_some(Fault::Busy(1))
    });
    lab.sched("workers --concurrency 4").ok();
    let history = &flight.lock().unwrap().1;
    assert_eq!((history[..4].iter().max(), history[4..].iter().max()), (Some(&4), Some(&2)), "{history:?}");
}
