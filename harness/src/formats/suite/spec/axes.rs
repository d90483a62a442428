//! The axes over which one file expands.

use super::{Layer, Spec};
use crate::support::yaml::Map;
use schemars::JsonSchema;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Axes(pub Map<Axis>);

/// Each value with what it lays over the case. A list of names gives values that only define their
/// macro.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub(crate) struct Axis(pub Map<Spec>);

impl Layer for Axes {
    /// An axis that is named again keeps only the values named, and comes before those that are
    /// not.
    fn overlay(&mut self, over: &Self) {
        let mut axes = over.0.0.clone();
        for (name, axis) in &mut axes {
            let Some(index) = self.0.position(name) else {
                continue;
            };
            let (_, Axis(inherited)) = self.0.0.remove(index);
            for (value, layer) in &mut axis.0.0 {
                let mut merged = inherited.get(value).cloned().unwrap_or_default();
                merged.overlay(layer);
                *layer = merged;
            }
        }
        self.0.0.splice(0..0, axes);
    }

    fn is_unset(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'de> Deserialize<'de> for Axis {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListOrMap)
    }
}

struct ListOrMap;

impl<'de> Visitor<'de> for ListOrMap {
    type Value = Axis;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a list of names, or a map from each name to the keys that it sets")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Axis, A::Error> {
        let names = std::iter::from_fn(|| access.next_element::<String>().transpose());
        Ok(Axis(Map(names
            .map(|name| name.map(|name| (name, Spec::default())))
            .collect::<Result<_, _>>()?)))
    }

    fn visit_map<A: MapAccess<'de>>(self, access: A) -> Result<Axis, A::Error> {
        Map::from_access(access).map(Axis)
    }
}
