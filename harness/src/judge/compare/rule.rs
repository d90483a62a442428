//! How close a number must be to the golden's.

use super::Value;
use super::value::{numeric, poison_bits};
use crate::spirv::reflect::{Number, Scalar};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub(crate) struct Rule {
    pub tolerance: Tolerance,
    /// Whether the written elements are compared in any order.
    pub as_set: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Tolerance {
    #[default]
    Exact,
    Ulp(u64),
    /// For each component of a vector. The last also serves those after it.
    Absolute(Vec<f64>),
}

impl Tolerance {
    /// Under every tolerance a NaN matches any NaN, and poison and infinities only themselves.
    pub(super) fn allows(
        &self,
        expected: u64,
        actual: u64,
        scalar: Scalar,
        component: usize,
    ) -> bool {
        let (wanted, got) = (numeric(expected, scalar), numeric(actual, scalar));
        if expected == actual || (wanted.is_nan() && got.is_nan()) {
            return true;
        }
        let is_poison = scalar.bits >= 16 && [expected, actual].contains(&poison_bits(scalar));
        if is_poison || !wanted.is_finite() || !got.is_finite() {
            return false;
        }
        let sign = 1u64 << (scalar.bits - 1);
        let rank = |bits: u64| match scalar.number {
            Number::Float if bits & sign != 0 => -i128::from(bits ^ sign),
            Number::Sint if bits & sign != 0 => i128::from(bits) - 2 * i128::from(sign),
            _ => i128::from(bits),
        };
        let steps = rank(expected).abs_diff(rank(actual));
        match self {
            Tolerance::Exact => false,
            Tolerance::Ulp(limit) => scalar.number == Number::Float && steps <= u128::from(*limit),
            Tolerance::Absolute(limits) => {
                let distance = if scalar.number == Number::Float {
                    (wanted - got).abs()
                } else {
                    steps as f64
                };
                limits
                    .get(component)
                    .or(limits.last())
                    .is_some_and(|limit| distance <= *limit)
            }
        }
    }
}

impl TryFrom<Value> for Rule {
    type Error = String;

    fn try_from(value: Value) -> Result<Rule, String> {
        let problem = || {
            let forms = "`exact`, `set`, `{ ulp: N }` or `{ absolute: X }`, the last two with an \
             optional `set: true`";
            format!("{} is not a rule: write {forms}", value.abridged())
        };
        let limit = |value: &Value| match *value {
            Value::Int(limit @ 0..) => Ok(limit as f64),
            Value::Float(limit) if limit >= 0.0 && limit.is_finite() => Ok(limit),
            _ => Err(problem()),
        };
        let mut rule = Rule::default();
        match &value {
            Value::Word(word) if word == "exact" || word == "set" => rule.as_set = word == "set",
            Value::Map(map) => {
                for entry in map.iter() {
                    match entry {
                        ("set", Value::Int(flag @ (0 | 1))) => rule.as_set = *flag == 1,
                        _ if rule.tolerance != Tolerance::Exact => return Err(problem()),
                        ("ulp", Value::Int(steps @ 0..)) => {
                            rule.tolerance = Tolerance::Ulp(*steps as u64)
                        }
                        ("absolute", Value::List(limits)) if !limits.is_empty() => {
                            rule.tolerance = Tolerance::Absolute(
                                limits.iter().map(limit).collect::<Result<_, _>>()?,
                            );
                        }
                        ("absolute", one) => {
                            rule.tolerance = Tolerance::Absolute(vec![limit(one)?])
                        }
                        _ => return Err(problem()),
                    }
                }
            }
            _ => return Err(problem()),
        }
        Ok(rule)
    }
}

impl From<Rule> for Value {
    fn from(rule: Rule) -> Value {
        let mut entries = match rule.tolerance {
            Tolerance::Exact => {
                return Value::Word(if rule.as_set { "set" } else { "exact" }.into());
            }
            Tolerance::Ulp(steps) => vec![("ulp".into(), Value::Int(steps.into()))],
            Tolerance::Absolute(limits) => vec![match limits[..] {
                [limit] => ("absolute".into(), Value::Float(limit)),
                _ => (
                    "absolute".into(),
                    Value::List(limits.into_iter().map(Value::Float).collect()),
                ),
            }],
        };
        entries.extend(rule.as_set.then(|| ("set".into(), Value::Int(1))));
        Value::Map(crate::support::yaml::Map(entries))
    }
}

impl std::fmt::Display for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.tolerance {
            Tolerance::Exact => f.write_str("exact"),
            Tolerance::Ulp(steps) => write!(f, "within {steps} ULP"),
            Tolerance::Absolute(limits) => {
                write!(
                    f,
                    "within {}",
                    limits
                        .iter()
                        .map(f64::to_string)
                        .collect::<Vec<_>>()
                        .join(" / ")
                )
            }
        }?;
        f.write_str(if self.as_set { ", as a set" } else { "" })
    }
}
