//! Pod templates. One holds environment values and commands that must not reach a snapshot, so it is reduced: to a
//! digest for rules that ask whether two are equal, and to a slim pod for the model of kube-scheduler.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::pod::{GROUP_SIZE_ANNOTATION, Pod};
use super::quantity::Amount;
use super::{Fields, Kept, Shared, Text, detail, from_value};

/// How a snapshot writes a digest.
const DIGEST_FIELD: &str = "kubectl-sched/digest";
/// Marks a template that a snapshot holds as a slim pod, of which no digest can be taken.
pub const SLIM_FIELD: &str = "kubectl-sched/slim";
/// Maps whose keys users choose, so that a key such as `divisor` means nothing there.
const FREE_FORM: [&str; 6] = ["labels", "annotations", "nodeSelector", "matchLabels", "volumeAttributes", "options"];
const ABSENT_WHEN_EMPTY: [&str; 7] =
    ["labels", "annotations", "nodeSelector", "matchLabels", "resources", "limits", "requests"];

/// The first 128 bits of the SHA-256 of the template's normal form. Snapshots store it, so that
/// form cannot change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TemplateDigest([u8; 16]);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Template {
    /// Certain only for a pass that requests it.
    pub digest: Option<TemplateDigest>,
    /// Detail.
    pub pod: Option<Shared<Pod>>,
    /// Where all its pods go, without the scheduler.
    pub node_name: Text,
}

impl Fields for Template {
    fn paths(path: &str, all: &mut Vec<String>) {
        all.extend([path.to_owned(), format!("{path}.spec.nodeName")]);
        if detail::is_wanted() {
            Pod::paths(path, all);
        }
    }
}

impl Serialize for Template {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut saved = match (&self.pod, self.digest) {
            (Some(pod), _) => json!({SLIM_FIELD: true, "metadata": pod.metadata, "spec": pod.spec}),
            (None, Some(digest)) => json!(digest),
            (None, None) => json!({SLIM_FIELD: true}),
        };
        if !self.node_name.is_empty() {
            saved["spec"]["nodeName"] = json!(self.node_name);
        }
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Template {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let template = Value::deserialize(deserializer)?;
        let mut pod = None;
        if detail::is_wanted() && template.get("spec").is_some() {
            let kept = Kept::only(&[GROUP_SIZE_ANNOTATION]);
            let slim: Pod = kept.during(|| from_value(template.clone())).map_err(serde::de::Error::custom)?;
            pod = Some(slim.into());
        }
        let node_name = template["spec"]["nodeName"].as_str().unwrap_or_default().into();
        let is_whole = !template.is_null() && template.get(SLIM_FIELD).is_none();
        Ok(Self { digest: is_whole.then(|| TemplateDigest::saved_in_or_of(template)), pod, node_name })
    }
}

impl TemplateDigest {
    fn saved_in_or_of(template: Value) -> Self {
        let saved = template[DIGEST_FIELD].as_str().and_then(|hex| u128::from_str_radix(hex, 16).ok());
        saved.map_or_else(|| Self::of(template), |digest| Self(digest.to_be_bytes()))
    }

    fn of(mut template: Value) -> Self {
        if let Some(Value::Object(labels)) = template.pointer_mut("/metadata/labels") {
            labels.remove("pod-template-hash");
        }
        normalize(&mut template);
        let hash = Sha256::digest(serde_json::to_vec(&template).unwrap_or_default());
        Self(std::array::from_fn(|index| hash[index]))
    }
}

fn normalize(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(normalize),
        Value::Object(fields) => fields.retain(|name, field| {
            match (name.as_str(), &mut *field) {
                ("limits" | "requests" | "overhead", Value::Object(quantities)) => {
                    quantities.retain(|_, quantity| !quantity.is_null());
                    quantities.values_mut().for_each(by_value);
                }
                ("sizeLimit" | "divisor", quantity) => by_value(quantity),
                (name, Value::Object(entries)) if FREE_FORM.contains(&name) => {
                    entries.retain(|_, entry| !entry.is_null())
                }
                (_, inner) => normalize(inner),
            }
            match field {
                Value::Null => false,
                Value::Array(items) => !items.is_empty(),
                Value::Object(inner) => !(inner.is_empty() && ABSENT_WHEN_EMPTY.contains(&name.as_str())),
                _ => true,
            }
        }),
        _ => {}
    }
}

fn by_value(quantity: &mut Value) {
    let text = quantity.as_str().map_or_else(|| quantity.to_string(), str::to_owned);
    if let Ok(amount) = text.parse::<Amount>() {
        *quantity = amount.to_string().into();
    }
}

impl Serialize for TemplateDigest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json!({DIGEST_FIELD: format!("{:032x}", u128::from_be_bytes(self.0))}).serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::from_json;

    fn same(a: Value, b: Value) -> bool {
        TemplateDigest::of(a) == TemplateDigest::of(b)
    }

    #[test]
    fn ignores_the_hash_label_spelling_and_emptiness() {
        assert!(same(
            json!({"metadata": {"labels": {"a": "b", "pod-template-hash": "x"}, "creationTimestamp": null},
                "spec": {"volumes": [], "containers": [{"resources": {"limits": {}}}, {"resources": {"requests": {"cpu": 0.5}}}]}}),
            json!({"metadata": {"labels": {"a": "b"}},
                "spec": {"containers": [{}, {"resources": {"requests": {"cpu": "500m"}}}]}}),
        ));
    }

    #[test]
    fn other_differences_count() {
        assert!(!same(json!({"spec": {"namespaceSelector": {}}}), json!({"spec": {}})));
        assert!(!same(json!({"args": ["a", "b"]}), json!({"args": ["b", "a"]})));
        assert!(!same(json!({"annotations": {"divisor": "1k"}}), json!({"annotations": {"divisor": "1000"}})));
    }

    #[test]
    fn a_saved_digest_reads_back() {
        let digest = TemplateDigest::of(json!({"spec": {"containers": [{"image": "a"}]}}));
        assert_eq!(from_json::<Template>(json!(digest)).digest, Some(digest));
    }

    #[test]
    fn a_node_name_reads_back_with_or_without_a_digest() {
        for digest in [Some(TemplateDigest::of(json!({}))), None] {
            let template = Template { digest, pod: None, node_name: "n1".into() };
            assert_eq!(detail::wanting(detail::Depth::Plain, || from_json::<Template>(json!(template))), template);
        }
    }
}
