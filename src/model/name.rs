//! What no two objects share: names and UIDs, kept without an allocation each.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use bumpalo::Bump;
use compact_str::CompactString;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use uuid::Uuid;
use uuid::fmt::Hyphenated;

use super::{Fields, Text};

thread_local! {
    static ARENA: &'static Bump = Box::leak(Box::default());
}

/// Names lie end to end in an arena, which lives until the process ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Name(&'static str);

impl Name {
    pub fn as_str(&self) -> &'static str {
        self.0
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(ARENA.with(|arena| arena.alloc_str(text)))
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Text> for Name {
    fn from(text: Text) -> Self {
        Self(text.as_str())
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.0
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(CompactString::deserialize(deserializer)?.as_str().into())
    }
}

impl Fields for Name {}

/// Empty for a manifest that no server has stored.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Uid {
    /// Only one that is spelt as an API server does, so that every UID comes back as it was written.
    Packed(Uuid),
    Verbatim(CompactString),
}

fn packed(text: &str) -> Option<Uuid> {
    let is_plain = text.len() == Hyphenated::LENGTH && !text.bytes().any(|byte| byte.is_ascii_uppercase());
    is_plain.then(|| Uuid::try_parse(text).ok())?
}

impl Uid {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Packed(uuid) => uuid.to_string().into(),
            Self::Verbatim(text) => text.as_str().into(),
        }
    }
}

impl Default for Uid {
    fn default() -> Self {
        Self::Verbatim(CompactString::default())
    }
}

impl From<&str> for Uid {
    fn from(text: &str) -> Self {
        packed(text).map_or_else(|| Self::Verbatim(text.into()), Self::Packed)
    }
}

impl Serialize for Uid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text())
    }
}

impl<'de> Deserialize<'de> for Uid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(CompactString::deserialize(deserializer)?.as_str().into())
    }
}

impl Fields for Uid {}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const UUID: &str = "6f1c2a90-3b7e-4d05-9a1f-0c8e5d2b7a44";

    #[test]
    fn only_a_servers_spelling_is_packed() {
        assert!(matches!(Uid::from(UUID), Uid::Packed(_)));
        for other in [UUID.to_uppercase(), UUID.replace('-', ""), format!("{{{UUID}}}"), format!("urn:uuid:{UUID}")] {
            assert!(matches!(Uid::from(other.as_str()), Uid::Verbatim(_)), "{other}");
            assert_ne!(Uid::from(other.as_str()), Uid::from(UUID));
        }
        assert!(Uid::from("").is_empty());
        assert!(!Uid::from("00000000-0000-0000-0000-000000000000").is_empty());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_uid_comes_back_as_it_was_written(text in "[0-9a-f]{7}[0-9a-gA-F](-[0-9a-f]{4}){3}-[0-9a-f]{11,13}|.{0,40}") {
            let uid = Uid::from(text.as_str());
            prop_assert_eq!(uid.text(), text.as_str());
        }
    }
}
