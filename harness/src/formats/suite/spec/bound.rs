//! The entries of `bind`.

use serde::de::value::SeqAccessDeserializer;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// The names of the case's resources that one resource of the shaders gets.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum Bound {
    One(String),
    List(Vec<String>),
}

impl Bound {
    pub fn names(&self) -> &[String] {
        match self {
            Bound::One(name) => std::slice::from_ref(name),
            Bound::List(names) => names,
        }
    }
}

/// The set and the binding that a key such as `0:1` stands for. Any other key is a name.
pub(crate) fn slot(key: &str) -> Option<(u32, u32)> {
    let (set, binding) = key.split_once(':')?;
    Some((set.trim().parse().ok()?, binding.trim().parse().ok()?))
}

impl<'de> Deserialize<'de> for Bound {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrList)
    }
}

struct OneOrList;

impl<'de> Visitor<'de> for OneOrList {
    type Value = Bound;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a resource's name, or a list of names")
    }

    fn visit_str<E>(self, name: &str) -> Result<Bound, E> {
        Ok(Bound::One(name.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, access: A) -> Result<Bound, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(access)).map(Bound::List)
    }
}
