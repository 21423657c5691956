//! How slim types are declared.

/// Declares slim types, which round-trip in Kubernetes' own JSON shape. Every field is optional
/// on the way in, unknown ones are skipped, and defaults are left out on the way back.
macro_rules! slim {
    ($($(#[$about:meta])* $vis:vis struct $name:ident {
        $($(#[$field_about:meta])* $field:ident: $type:ty),* $(,)?
    })*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object")]
        $(#[$about])*
        $vis struct $name {$(
            $(#[$field_about])*
            #[serde(skip_serializing_if = "crate::model::is_default")]
            pub $field: $type,
        )*}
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
