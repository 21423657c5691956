//! How far a seed's region is from a shoot's: by an operator's table, or by their names.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde_yaml::Value;

use crate::model::Text;
use crate::model::config_map::{CLOUD_PROFILES_ANNOTATION, CONFIG_MAP, ConfigMap};
use crate::plan::Cluster;

pub const REGION_CONFIG: &str = "scheduling.gardener.cloud/purpose=region-config";

pub struct RegionTable {
    /// The ConfigMap's namespace and name.
    pub source: String,
    pub distances: BTreeMap<Text, i64>,
}

impl RegionTable {
    /// Only the region ConfigMaps are ever read, so all in `cluster` are such.
    pub fn find(cluster: Cluster<'_>, profile: Text, region: Text) -> Result<Option<Self>> {
        let serves = |map: &ConfigMap| {
            map.metadata
                .annotations
                .get(CLOUD_PROFILES_ANNOTATION)
                .is_some_and(|list| list.split(',').any(|name| profile == name.trim()))
        };
        let Some(map) = cluster.all(&CONFIG_MAP).find(|map| serves(map)) else { return Ok(None) };
        let Some(entry) = map.data.get(region.as_str()).filter(|entry| !entry.is_empty()) else { return Ok(None) };
        let source = map.metadata.path();
        let mut distances =
            parse(entry).with_context(|| format!("the entry for {region} in ConfigMap {source} is malformed"))?;
        distances.entry(region).or_insert(0);
        Ok(Some(Self { source, distances }))
    }
}

fn parse(entry: &str) -> Result<BTreeMap<Text, i64>> {
    let mut document: Value = serde_yaml::from_str(entry)?;
    document.apply_merge()?;
    let entries = match document {
        Value::Null => return Ok(BTreeMap::new()),
        Value::Mapping(entries) => entries,
        _ => bail!("it is not a map from region to distance"),
    };
    let read = |(region, distance): (Value, Value)| {
        let region: Text = match region {
            Value::String(name) => name.into(),
            Value::Number(number) => number.to_string().into(),
            _ => bail!("a key is not a region's name"),
        };
        let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < i64::MAX as f64;
        let whole = distance
            .as_i64()
            .or(distance.as_f64().filter(is_whole).map(|number| number as i64))
            .or(distance.as_null().map(|()| 0));
        Ok((region, whole.with_context(|| format!("the distance to {region} is not a whole number"))?))
    };
    entries.into_iter().map(read).collect()
}

/// Without the 2 that another provider adds.
pub fn between_names(a: &str, b: &str) -> i64 {
    let ((base_a, facing_a), (base_b, facing_b)) = (orient(a), orient(b));
    let turn = match (facing_a, facing_b) {
        _ if facing_a == facing_b => 0,
        (Some(_), Some(_)) => 2,
        _ => 1,
    };
    2 * strsim::levenshtein(&base_a, &base_b) as i64 + turn
}

fn orient(region: &str) -> (String, Option<&'static str>) {
    let facing = ["north", "south", "east", "west", "central"].into_iter().find(|word| region.contains(word));
    (facing.map_or_else(|| region.to_owned(), |word| region.replacen(word, ":", 1)), facing)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn names_that_differ_only_in_orientation_are_near() {
        assert_eq!(between_names("us-east-2", "us-west-2"), 2);
        assert_eq!(between_names("us-east-2", "eu-north-1"), 8);
        assert_eq!(orient("ap-northeast-3"), ("ap-:east-3".to_owned(), Some("north")));
    }

    #[test]
    fn a_table_holds_whole_numbers_only() {
        assert_eq!(Vec::from_iter(parse("a: -1\nb: 10.0\nc:\n").unwrap().into_values()), [-1, 10, 0]);
        assert!(parse("# nothing\n").unwrap().is_empty());
        for bad in ["a: 1.5", "a: '1'", "- a", "a: .inf", "a: 1e30", "a: ["] {
            assert!(parse(bad).is_err(), "{bad}");
        }
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn name_distance_is_symmetric(a in "(eu|us|é|-|east|west|1){0,5}", b in "(eu|us|é|-|east|west|1){0,5}") {
            prop_assert_eq!(between_names(&a, &b), between_names(&b, &a));
            prop_assert_eq!(between_names(&a, &b) == 0, a == b);
        }

        #[test]
        fn a_table_never_panics(entry in r#"[-a1.e: \n\[\]{}&*<!"]{0,30}"#) {
            let _ = parse(&entry);
        }
    }
}
