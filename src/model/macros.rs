//! How slim types are declared.

/// Declares slim types, which round-trip in Kubernetes' own JSON shape. Every field is optional
/// on the way in, unknown ones are skipped, and defaults are left out on the way back.
/// `field as "name"` gives a JSON name that is not the camel case of the field's.
/// `field: Type = detail` is kept only of a [`Kind::detailed`](super::Kind::detailed).
/// `field: Type where reduce` is a list of which only what that function returns is kept.
/// `..rest` keeps the unknown fields.
macro_rules! slim {
    ($($(#[$about:meta])* $vis:vis struct $name:ident {
        $($(#[$field_about:meta])* $field:ident $(as $json:literal)?: $type:ty $(= $detail:ident)? $(where $reduce:path)?,)*
        $(..$rest:ident)?
    })*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
        #[serde(rename_all = "camelCase")]
        $(#[$about])*
        $vis struct $name {
            $(
                $(#[$field_about])*
                #[serde(skip_serializing_if = "crate::model::is_default")]
                $(#[serde(rename = $json)])?
                pub $field: $type,
            )*
            $(
                #[serde(flatten)]
                pub $rest: serde_json::Map<String, serde_json::Value>,
            )?
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::model::fields::reading::object(deserializer)
            }
        }

        impl $crate::model::fields::reading::Slim for $name {
            #[allow(unused, unreachable_code, reason = "a type may have no fields, or keep the rest")]
            fn read_field<'de, A: serde::de::MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<(), A::Error> {
                static NAMES: std::sync::LazyLock<Vec<String>> = std::sync::LazyLock::new(|| {
                    vec![$($crate::model::fields::child_path("", stringify!($field), None$(.or(Some($json)))?)),*]
                });
                let mut names = NAMES.iter();
                $(
                    if names.next().is_some_and(|name| name == key) $(&& $crate::model::$detail::is_wanted())? {
                        self.$field = $crate::model::fields::reading::value(map)$(.map(|all: Vec<_>| $reduce(all)))??;
                        return Ok(());
                    }
                )*
                $(return map.next_value().map(|value| drop(self.$rest.insert(key.to_owned(), value)));)?
                map.next_value::<serde::de::IgnoredAny>().map(drop)
            }
        }

        impl $crate::model::Fields for $name {
            fn paths(path: &str, all: &mut Vec<String>) {
                let before = all.len();
                $(
                    let child = $crate::model::fields::child_path(path, stringify!($field), None$(.or(Some($json)))?);
                    if true $(&& $crate::model::$detail::is_wanted())? {
                        <$type as $crate::model::Fields>::paths(&child, all);
                    }
                )*
                $(all.push($crate::model::fields::child_path(path, stringify!($rest), Some("*")));)?
                if all.len() == before {
                    all.push(path.to_owned());
                }
            }
        }
    )*};
}

/// Marks slim types with a `metadata` field as whole API objects.
macro_rules! objects {
    ($($name:ty),*) => {$(
        impl $crate::model::Object for $name {
            fn meta(&self) -> &$crate::model::Meta {
                &self.metadata
            }

            fn meta_mut(&mut self) -> &mut $crate::model::Meta {
                &mut self.metadata
            }
        }
    )*};
}

pub(crate) use {objects, slim};
