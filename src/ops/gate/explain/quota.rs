//! A quota: how full it is, who holds it, and who waits for it.

use anyhow::Result;

use super::{Explainer, MOST_NAMED};
use crate::model::Handle;
use crate::model::words::some_of;
use crate::ops::gate::ledger::Account;
use crate::ops::gate::view::Fullness;
use crate::plan::{Decision, Explanation};

impl Explainer<'_> {
    pub fn quota(&mut self, quota: Handle) -> Result<Explanation> {
        let (mut explanation, decision) = self.question.begin(quota.clone());
        let account = self.books.ledger.accounts.iter().position(|account| account.quota.key() == quota.key());
        match account.map(|index| &self.books.ledger.accounts[index]) {
            Some(Account { invalid: Some(_), .. }) if decision.is_some() => {
                return Ok(explanation.ending(decision, "correcting its spec"));
            }
            Some(Account { unknown: Some(why), .. }) => {
                explanation.say(format!("No decision: its usage is unknown because of {why}"));
                return Ok(explanation.ending(None, "correcting or deleting that object"));
            }
            _ => {}
        }
        let Some((account, fullness)) = account.zip(decision.and_then(Decision::facts::<Fullness>)) else {
            explanation.say("No decision: it covers no active namespace in scope, or AAQ has sidecar evaluators");
            return Ok(explanation.ending(None, "a scope (-n or -A) with one of its namespaces"));
        };
        for level in &fullness.resources {
            let holders = self.holders(account, level.resource, None)?.in_words();
            explanation.say(format!(
                "{}: {} of {} now, {} after the pass; by: {holders}",
                level.resource, level.before, level.hard, level.after
            ));
        }
        let held = self.queue.iter().filter(|entry| {
            entry.standing.exceeded.iter().any(|excess| excess.account == account)
                || entry.standing.behind.as_ref().is_some_and(|blocker| blocker.quota.key() == quota.key())
        });
        let names = some_of(held.map(|entry| entry.pod.metadata.path()), MOST_NAMED);
        explanation.say(format!("Pods that wait for it: {names}"));
        Ok(explanation.ending(decision, "pods starting or finishing, or other limits in its spec"))
    }
}
