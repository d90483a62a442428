//! A YAML mapping that keeps its order and refuses a repeated key.

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::HashSet;
use std::marker::PhantomData;

/// A map must stay small, since its keys are found by a scan.
const MAX_KEYS: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Map<T>(pub Vec<(String, T)>);

impl<T> Default for Map<T> {
    fn default() -> Self {
        Map(Vec::new())
    }
}

impl<T> Map<T> {
    pub fn position(&self, key: &str) -> Option<usize> {
        self.keys().position(|other| other == key)
    }

    pub fn get(&self, key: &str) -> Option<&T> {
        self.position(key).map(|index| &self.0[index].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|entry| entry.0)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().map(|entry| &mut entry.1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'de, T: Deserialize<'de>> Map<T> {
    pub fn from_access<A: MapAccess<'de>>(mut access: A) -> Result<Self, A::Error> {
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        while let Some(key) = access.next_key::<String>()? {
            if !seen.insert(key.clone()) {
                return Err(A::Error::custom(format!("duplicate key `{key}`")));
            }
            if entries.len() == MAX_KEYS {
                return Err(A::Error::custom(format!(
                    "the map has more keys than the limit of {MAX_KEYS}"
                )));
            }
            entries.push((key, access.next_value()?));
        }
        Ok(Map(entries))
    }
}

impl<T: Serialize> Serialize for Map<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Map<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
            type Value = Map<T>;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a map")
            }

            fn visit_map<A: MapAccess<'de>>(self, access: A) -> Result<Map<T>, A::Error> {
                Map::from_access(access)
            }
        }

        deserializer.deserialize_map(Entries(PhantomData))
    }
}
