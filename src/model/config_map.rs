//! ConfigMaps. Only those that configure a pass are read.

use std::collections::BTreeMap;

use serde::Serializer;

use super::{Keep, Meta, Typed, objects, slim};

pub const CLOUD_PROFILES_ANNOTATION: &str = "scheduling.gardener.cloud/cloudprofiles";

pub static CONFIG_MAP: Typed<ConfigMap> = Typed::new("", "v1", "ConfigMap", "configmaps")
    .short(&["cm"])
    .annotations(Keep::Only(&[CLOUD_PROFILES_ANNOTATION]));

slim! {
    pub struct ConfigMap {
        metadata: Meta,
        #[serde(serialize_with = "save_data")]
        data: BTreeMap<String, String>,
    }
}

objects!(ConfigMap);

/// The text without the `user:password@` of any URL in it.
pub fn without_logins(text: &str) -> String {
    let mut parts = text.split("://");
    let mut clean = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let authority = part.split(|c: char| c.is_whitespace() || c == '/' || c == '"').next().unwrap_or_default();
        clean += "://";
        clean += &part[authority.rfind('@').map_or(0, |at| at + 1)..];
    }
    clean
}

fn save_data<S: Serializer>(data: &BTreeMap<String, String>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(data.iter().map(|(key, text)| (key, without_logins(text))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_is_dropped_and_all_else_stays() {
        for (given, expected) in [
            ("url: https://me:p@ss@host:9090/a@b # c@d", "url: https://host:9090/a@b # c@d"),
            (r#"{"a":"http://host","b":"x@y","c":"http://t@é"}"#, r#"{"a":"http://host","b":"x@y","c":"http://é"}"#),
            ("a@b ://", "a@b ://"),
        ] {
            assert_eq!(without_logins(given), expected);
        }
    }
}
