//! Where an unquoted `yes` or `no` in an object is a boolean. kubectl takes it for one anywhere, and then fails on a
//! label or a name that is spelt so.

/// The boolean fields of slim types. A test keeps the list complete.
const FIELDS: [&str; 17] = [
    "allowApplicationAwareClusterResourceQuota",
    "autoattachGraphicsDevice",
    "controller",
    "controllerLock",
    "dedicatedCpuPlacement",
    "disableSchedule",
    "dispatching",
    "enabled",
    "globalDefault",
    "hostNetwork",
    "ignorePreferredTermsOfExistingPods",
    "readOnly",
    "ready",
    "scheduling",
    "storageCapacity",
    "unschedulable",
    "visible",
];

pub const OF_KUBECONFIGS: [&str; 4] =
    ["colors", "disable-compression", "insecure-skip-tls-verify", "provideClusterInfo"];

/// The mappings whose keys are the user's own.
const OF_TEXTS: [&str; 6] = ["annotations", "data", "labels", "matchLabels", "nodeSelector", "selector"];

/// `text` is the value of `field` in the mapping `parent`.
pub fn in_field(parent: &str, field: &str, text: &str) -> Option<bool> {
    word(text).filter(|_| (FIELDS.contains(&field) || OF_KUBECONFIGS.contains(&field)) && !OF_TEXTS.contains(&parent))
}

/// YAML 1.1's other words for true and false.
pub fn word(word: &str) -> Option<bool> {
    match word {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use heck::ToLowerCamelCase;

    use super::*;

    #[test]
    fn the_list_has_the_boolean_fields_of_all_slim_types() {
        // These are of policies, in which every such word is a boolean, and of the tool's own files.
        let is_of_objects =
            |path: &str| !["src/ops/rebalance", "src/source", "src/plan"].iter().any(|it| path.starts_with(it));
        let mut found = BTreeSet::new();
        for file in walkdir::WalkDir::new("src").into_iter().flatten().filter(|it| it.file_type().is_file()) {
            let text = std::fs::read_to_string(file.path()).unwrap();
            let blocks = ["\nslim! {", "\nwritten! {"].into_iter().flat_map(|start| text.split(start).skip(1));
            let lines = blocks.flat_map(|block| block.split("\n}").next().unwrap().lines());
            let fields =
                lines.filter_map(|line| line.trim().split_once(": ")).filter(|(_, rest)| rest.contains("bool"));
            let fields = fields.filter(|(name, _)| !name.contains(' ') && is_of_objects(file.path().to_str().unwrap()));
            found.extend(fields.map(|(name, _)| name.to_lower_camel_case()));
        }
        assert_eq!(Vec::from_iter(found), FIELDS);
    }
}
