//! Numbers as cases and goldens write them, before a [`Layout`](crate::spirv::reflect::Layout)
//! gives them a type.

use crate::spirv::reflect::{Number, Scalar};
use crate::support::yaml::Map;
use half::f16;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;

/// Every byte of an output before the shaders run.
pub(crate) const POISON: u8 = 0xCD;
pub(super) const POISON_WORD: &str = "poison";

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Value {
    Int(i128),
    Float(f64),
    Word(String),
    /// What `$address(name)` stands for in a plan. No file holds one.
    Address(u64),
    List(Vec<Value>),
    Map(Map<Value>),
}

impl Value {
    pub fn poison() -> Value {
        Value::Word(POISON_WORD.into())
    }

    pub fn single(key: &str, value: Value) -> Value {
        Value::Map(Map(vec![(key.into(), value)]))
    }

    /// The value of a map whose only key is `key`.
    pub fn only(&self, key: &str) -> Option<&Value> {
        match self {
            Value::Map(map) if map.0.len() == 1 => map.get(key),
            _ => None,
        }
    }

    /// This value with `change` applied to all that is no list or map.
    pub fn map_leaves<E>(&self, change: &impl Fn(&Value) -> Result<Value, E>) -> Result<Value, E> {
        match self {
            Value::List(items) => {
                let items = items.iter().map(|item| item.map_leaves(change));
                Ok(Value::List(items.collect::<Result<_, _>>()?))
            }
            Value::Map(map) => {
                let mut entries = Vec::new();
                for (key, value) in map.iter() {
                    entries.push((key.to_owned(), value.map_leaves(change)?));
                }
                Ok(Value::Map(Map(entries)))
            }
            leaf => change(leaf),
        }
    }

    /// The shortest spelling that [`Value::to_bits`] turns back into `bits`, a NaN's payload aside.
    pub fn from_bits(bits: u64, scalar: Scalar) -> Value {
        let unused = 64 - u32::from(scalar.bits);
        match scalar.number {
            _ if scalar.bits >= 16 && bits == poison_bits(scalar) => Value::poison(),
            Number::Uint => Value::Int(bits.into()),
            Number::Sint => Value::Int(((bits << unused) as i64 >> unused).into()),
            Number::Float => {
                let exact = numeric(bits, scalar);
                let short = (exact as f32).to_string().parse().map(Value::Float);
                short
                    .ok()
                    .filter(|short| short.to_bits(scalar) == Ok(bits))
                    .unwrap_or(Value::Float(exact))
            }
        }
    }

    pub fn to_bits(&self, scalar: Scalar) -> Result<u64, String> {
        // A finite number that rounds to an infinity is out of the type's range.
        let float = |value: f64| {
            let bits = match scalar.bits {
                16 => f16::from_f64(value).to_bits().into(),
                32 => (value as f32).to_bits().into(),
                _ => value.to_bits(),
            };
            (numeric(bits, scalar).is_finite() == value.is_finite()).then_some(bits)
        };
        let spells_a_number = |word: &str| word.contains(|letter: char| letter.is_ascii_digit());
        let span = 1i128 << scalar.bits;
        let bits = match (self, scalar.number) {
            (Value::Word(word), _) if word == POISON_WORD => Some(poison_bits(scalar)),
            (Value::Word(word), Number::Float) => match word.parse::<f64>() {
                Ok(value) if value.is_finite() == spells_a_number(word) => float(value),
                _ => None,
            },
            (Value::Int(value), Number::Float) => float(*value as f64),
            (Value::Float(value), Number::Float) => float(*value),
            (Value::Float(value), _) if value.fract() == 0.0 => {
                Value::Int(*value as i128).to_bits(scalar).ok()
            }
            (Value::Int(value), Number::Uint) => (0..span).contains(value).then_some(*value as u64),
            (Value::Int(value), Number::Sint) => (-span / 2..span / 2)
                .contains(value)
                .then_some(value.rem_euclid(span) as u64),
            _ => None,
        };
        let kind = match scalar.number {
            Number::Uint => "unsigned integer",
            Number::Sint => "signed integer",
            Number::Float => "float",
        };
        bits.ok_or_else(|| format!("{} is not a {}-bit {kind}", self.abridged(), scalar.bits))
    }

    pub fn abridged(&self) -> String {
        let text = self.to_string();
        match text.char_indices().nth(120) {
            Some((end, _)) => format!("`{}…`", &text[..end]),
            None => format!("`{text}`"),
        }
    }
}

pub(super) fn poison_bits(scalar: Scalar) -> u64 {
    u64::from_le_bytes([POISON; 8]) >> (64 - scalar.bits)
}

pub(crate) fn numeric(bits: u64, scalar: Scalar) -> f64 {
    let unused = 64 - u32::from(scalar.bits);
    match (scalar.number, scalar.bits) {
        (Number::Uint, _) => bits as f64,
        (Number::Sint, _) => ((bits << unused) as i64 >> unused) as f64,
        (Number::Float, 16) => f16::from_bits(bits as u16).into(),
        (Number::Float, 32) => f32::from_bits(bits as u32).into(),
        (Number::Float, _) => f64::from_bits(bits),
    }
}

/// Text that YAML reads back as the same string, in a flow or a block.
pub(crate) fn quoted(text: &str) -> String {
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "_.-".contains(letter));
    if is_plain {
        text.to_owned()
    } else {
        serde_json::Value::from(text).to_string()
    }
}

/// YAML's flow style.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Int(value) => write!(f, "{value}"),
            Value::Float(value) if value.is_nan() => f.write_str(".nan"),
            Value::Float(value) if value.is_infinite() => {
                f.write_str(if *value < 0.0 { "-.inf" } else { ".inf" })
            }
            Value::Float(value) => write!(f, "{value:?}"),
            Value::Address(_) => f.write_str("$address"),
            Value::Word(word) => f.write_str(&quoted(word)),
            Value::List(items) => write!(
                f,
                "[{}]",
                items
                    .iter()
                    .map(Value::to_string)
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
            Value::Map(map) => {
                let entries: Vec<_> = map
                    .iter()
                    .map(|(key, value)| format!("{}: {value}", quoted(key)))
                    .collect();
                write!(f, "{{ {} }}", entries.join(", "))
            }
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, or a list or map of numbers")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Int(value.into()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Int(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Int(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Float(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Word(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| access.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, access: A) -> Result<Value, A::Error> {
        Map::from_access(access).map(Value::Map)
    }
}
