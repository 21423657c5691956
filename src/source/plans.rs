//! Reads a saved plan one decision at a time, since their facts, which nothing here keeps, can be gigabytes.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::input::Input;
use super::json;
use crate::model::yaml;
use crate::plan::saved::{SavedDecision, SavedPlan};
use crate::plan::view::View;

const DECISIONS: &str = "decisions";
const VIEWS: &str = "views";

pub type Opened<Views> = (SavedPlan<Views>, Vec<SavedDecision>);

pub fn for_approval(path: &Path) -> Result<Opened<IgnoredAny>> {
    read(path, Some(VIEWS))
}

pub fn with_views(path: &Path) -> Result<Opened<Vec<View>>> {
    read(path, None)
}

/// `unread` is a list that is not kept.
fn read<Views: DeserializeOwned>(path: &Path, unread: Option<&str>) -> Result<Opened<Views>> {
    let (mut input, mut taken) = (Input::open_plan(path)?, Taken(Ok(Vec::new())));
    let plan = match input.is_at_json()? {
        true => from_json(input, unread, &mut taken),
        false => from_yaml(input, unread, &mut taken),
    };
    let mut plan: SavedPlan<Views> = plan.context("it is damaged, cut off or no plan")?;
    let decisions = plan.take_decisions(taken.0)?;
    Ok((plan, decisions))
}

/// The decisions so far, or the first one's fault. That must wait until the plan is known to be whole, and of our format.
struct Taken(Result<Vec<SavedDecision>>);

impl Taken {
    fn add<'de>(&mut self, decision: impl Deserializer<'de, Error = serde_json::Error>) {
        let Ok(decisions) = &mut self.0 else { return };
        match by_path(decision) {
            Ok(decision) => decisions.push(decision),
            Err(fault) => self.0 = Err(fault.context(format!("decisions[{}] is damaged", decisions.len()))),
        }
    }
}

/// A fault is named by its path alone. The parser's line would count from the beginning of this part.
fn by_path<'de, T: Deserialize<'de>>(part: impl Deserializer<'de, Error = serde_json::Error>) -> Result<T> {
    serde_path_to_error::deserialize(part).map_err(|fault| {
        let (inner, why) = (fault.inner(), fault.to_string());
        let place = format!(" at line {} column {}", inner.line(), inner.column());
        anyhow!("{}", why.strip_suffix(&place).unwrap_or(&why))
    })
}

fn from_json<Views: DeserializeOwned>(
    mut input: Input,
    unread: Option<&str>,
    taken: &mut Taken,
) -> Result<SavedPlan<Views>> {
    let mut take = |decision: &str, _: &json::Fields| {
        taken.add(&mut serde_json::Deserializer::from_str(decision));
        Ok(())
    };
    let plan = json::document(&mut input, json::Stream { field: DECISIONS, take: &mut take, unread })?;
    ensure!(plan.count == plan.by_name.len(), "a key is repeated at its top level");
    ensure!(input.is_blank_from_here()?, "more text follows its end at line {}", input.line());
    by_path(&mut serde_json::Deserializer::from_str(&plan.text()))
}

fn from_yaml<Views: DeserializeOwned>(
    input: Input,
    unread: Option<&str>,
    taken: &mut Taken,
) -> Result<SavedPlan<Views>> {
    let (meter, mut reader) = (input.meter.clone(), input.into_yaml());
    let mut take = |decision: Value, _: &Map<String, Value>| {
        meter.object_ended();
        taken.add(decision);
        Ok(())
    };
    let plan = reader.document(Some(yaml::Stream { field: DECISIONS, take: &mut take, unread }))?.unwrap_or_default();
    ensure!(reader.document(None)?.is_none_or(|more| more.is_null()), "it holds several documents");
    by_path(plan)
}
