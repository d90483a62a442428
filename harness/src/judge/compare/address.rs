//! Device addresses, which cases and goldens write as `$address(name)` or `$address(name) + 16`.

use super::Value;
use crate::model::plan::Buffer;
use crate::model::values::Addresses;
use regex::Regex;
use std::sync::LazyLock;

const PREFIX: &str = "$address";

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\$address\(\s*(.*?)\s*\)(?:\s*\+\s*([0-9]{1,10}))?$").expect("it is valid")
});

impl Value {
    /// The name of the buffer, if this value spells one address.
    pub fn addressed_buffer(&self) -> Option<&str> {
        match self {
            Value::Word(word) => Some(ADDRESS.captures(word)?.get(1)?.as_str()),
            _ => None,
        }
    }

    /// This value with a [`Value::Address`] for each address that it spells. `buffers` are the
    /// names of the plan's buffers, in order.
    pub fn with_addresses(&self, buffers: &[String]) -> Result<Value, String> {
        self.map_leaves(&|leaf| match leaf {
            Value::Word(word) if word.starts_with(PREFIX) => parse(word, buffers),
            other => Ok(other.clone()),
        })
    }

    /// Refuses an address past the end of its buffer. The end itself is allowed.
    pub fn check_address_offsets(&self, buffers: &[Buffer]) -> Result<(), String> {
        match self {
            Value::List(items) => items
                .iter()
                .try_for_each(|it| it.check_address_offsets(buffers)),
            Value::Map(map) => map
                .iter()
                .try_for_each(|(_, it)| it.check_address_offsets(buffers)),
            Value::Word(word) => {
                if let Some(parts) = ADDRESS.captures(word)
                    && let Some(buffer) = buffers.iter().find(|it| it.name == parts[1])
                    && offset(&parts) > buffer.data.len() as u64
                {
                    return Err(format!(
                        "`{word}` lies past the end of `{}`, which has {} bytes",
                        buffer.name,
                        buffer.data.len()
                    ));
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    pub fn spells_an_address(&self) -> bool {
        match self {
            Value::Word(word) => word.starts_with(PREFIX),
            Value::List(items) => items.iter().any(Value::spells_an_address),
            Value::Map(map) => map.iter().any(|(_, value)| value.spells_an_address()),
            _ => false,
        }
    }
}

fn parse(word: &str, buffers: &[String]) -> Result<Value, String> {
    let Some(parts) = ADDRESS.captures(word) else {
        return Err(format!(
            "`{word}` is not an address: write `{PREFIX}(NAME)` or `{PREFIX}(NAME) + BYTES`"
        ));
    };
    let Some(index) = buffers.iter().position(|name| *name == parts[1]) else {
        return Err(format!("`{word}` names no buffer of the case"));
    };
    Ok(Value::Address(Buffer::address(index) + offset(&parts)))
}

fn offset(parts: &regex::Captures) -> u64 {
    let digits = parts.get(2).map(|digits| digits.as_str());
    digits.and_then(|it| it.parse().ok()).unwrap_or(0)
}

/// The address at byte `at`, as a golden spells it.
pub(super) fn spelling(addresses: &Addresses, bytes: &[u8], at: usize) -> Option<String> {
    Some(match addresses.target(bytes, at)? {
        (name, 0) => format!("{PREFIX}({name})"),
        (name, offset) => format!("{PREFIX}({name}) + {offset}"),
    })
}

/// The offsets at which `write` puts the addresses of `value` into `size` bytes. They are where
/// the bytes change when every bit of every address does.
pub(crate) fn address_places(
    value: &Value,
    size: usize,
    write: impl Fn(&Value, &mut [u8]) -> Result<(), String>,
) -> Result<Vec<usize>, String> {
    let inverted = value.map_leaves(&|leaf| match leaf {
        Value::Address(address) => Ok::<_, String>(Value::Address(!address)),
        other => Ok(other.clone()),
    })?;
    if inverted == *value {
        return Ok(Vec::new());
    }
    let (mut first, mut second) = (vec![0; size], vec![0; size]);
    write(value, &mut first)?;
    write(&inverted, &mut second)?;
    let changed = (0..size).filter(|&at| first[at] != second[at]);
    Ok(changed.step_by(8).collect())
}
