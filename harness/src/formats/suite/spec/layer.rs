//! A case is built from layers: folder defaults, includes, the file itself, and one value of each
//! axis.

use crate::judge::compare::{Rule, Value};
use crate::support::yaml::Map;

pub(crate) trait Layer {
    /// Lays `over` on top: single values replace, lists grow, and maps merge by key.
    fn overlay(&mut self, over: &Self);

    fn is_unset(&self) -> bool {
        false
    }
}

impl<T: Clone> Layer for Option<T> {
    fn overlay(&mut self, over: &Self) {
        if over.is_some() {
            self.clone_from(over);
        }
    }

    fn is_unset(&self) -> bool {
        self.is_none()
    }
}

impl<T: Clone> Layer for Vec<T> {
    fn overlay(&mut self, over: &Self) {
        self.extend_from_slice(over);
    }

    fn is_unset(&self) -> bool {
        self.is_empty()
    }
}

impl<T: Layer + Clone> Layer for Map<T> {
    fn overlay(&mut self, over: &Self) {
        for (key, value) in over.iter() {
            match self.position(key) {
                Some(index) => self.0[index].1.overlay(value),
                None => self.0.push((key.to_owned(), value.clone())),
            }
        }
    }

    fn is_unset(&self) -> bool {
        self.is_empty()
    }
}

macro_rules! replaced_whole {
    ($($name:ty),*) => {$(
        impl Layer for $name {
            fn overlay(&mut self, over: &Self) {
                self.clone_from(over);
            }
        }
    )*};
}

replaced_whole!(String, Rule, Value);

/// Declares a struct whose keys are all optional, and that overlays key by key.
macro_rules! layered {
    ($(#[$doc:meta])* struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct $name {
            $($(#[$field_doc])* #[serde(skip_serializing_if = "Layer::is_unset")] pub $field: $type,)*
        }

        impl Layer for $name {
            fn overlay(&mut self, over: &Self) {
                $(self.$field.overlay(&over.$field);)*
            }
        }
    };
}

pub(super) use layered;
