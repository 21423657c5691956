//! How slim types are declared.

/// Declares slim types, which round-trip in Kubernetes' own JSON shape. Every field is optional
/// on the way in, unknown ones are skipped, and defaults are left out on the way back.
/// `field as "name"` gives a JSON name that is not the camel case of the field's; `"*"` marks a flattened rest.
/// `field: Type = detail` is kept only of a [`Kind::detailed`](super::Kind::detailed).
macro_rules! slim {
    ($($(#[$about:meta])* $vis:vis struct $name:ident {
        $($(#[$field_about:meta])* $field:ident $(as $json:literal)?: $type:ty $(= $detail:ident)?),* $(,)?
    })*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object")]
        $(#[$about])*
        $vis struct $name {$(
            $(#[$field_about])*
            #[serde(skip_serializing_if = "crate::model::is_default")]
            $(#[serde(rename = $json)])?
            $(#[doc = stringify!($detail)] #[serde(deserialize_with = "crate::model::detail::detail")])?
            pub $field: $type,
        )*}

        impl $crate::model::Fields for $name {
            fn paths(path: &str, all: &mut Vec<String>) {
                let before = all.len();
                $(
                    let child = $crate::model::fields::child_path(path, stringify!($field), None$(.or(Some($json)))?);
                    if true $(&& $crate::model::$detail::is_wanted())? {
                        <$type as $crate::model::Fields>::paths(&child, all);
                    }
                )*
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
