//! What the stored formats share: the rule on versions, and conversions to and from the types that
//! the program works with. `docs/formats.md` lists the formats.

/// Accepts every version from 1 to `current`.
pub(crate) fn check_version(found: u64, current: u32) -> Result<(), String> {
    if (1..=u64::from(current)).contains(&found) {
        return Ok(());
    }
    let known = match current {
        1 => "version 1".to_owned(),
        _ => format!("versions 1 to {current}"),
    };
    Err(format!(
        "the file has version {found}, and this program reads {known}"
    ))
}

/// Checks the `version` key of a JSON object, before anything else of it is read.
pub(crate) fn check_json_version(object: &serde_json::Value, current: u32) -> Result<(), String> {
    match object["version"].as_u64() {
        Some(found) => check_version(found, current),
        None => Err("the file has no version, so shaderproof did not write it".to_owned()),
    }
}

pub(crate) fn convert_all<A, B: From<A>>(items: Vec<A>) -> Vec<B> {
    items.into_iter().map(B::from).collect()
}

/// Implements `From` each way between two enums without data. A variant that is added to one of
/// them alone fails the build.
macro_rules! same_variants {
    ($stored:ty, $internal:ty: $($variant:ident),+ $(,)?) => {
        impl From<$internal> for $stored {
            fn from(value: $internal) -> Self {
                match value {
                    $(<$internal>::$variant => Self::$variant,)+
                }
            }
        }

        impl From<$stored> for $internal {
            fn from(value: $stored) -> Self {
                match value {
                    $(<$stored>::$variant => Self::$variant,)+
                }
            }
        }
    };
}
pub(crate) use same_variants;

/// Implements `From` each way between two structs whose fields convert by `From`.
macro_rules! same_fields {
    ($stored:ty, $internal:ty: $($field:ident),+ $(,)?) => {
        impl From<$internal> for $stored {
            fn from(value: $internal) -> Self {
                Self { $($field: value.$field.into(),)+ }
            }
        }

        impl From<$stored> for $internal {
            fn from(value: $stored) -> Self {
                Self { $($field: value.$field.into(),)+ }
            }
        }
    };
}
pub(crate) use same_fields;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_version_up_to_the_current_one_is_read() {
        let accepted = [0, 1, 2, 3, 4].map(|found| check_version(found, 3).is_ok());
        assert_eq!(accepted, [false, true, true, true, false]);
        assert_eq!(
            check_version(4, 3).unwrap_err(),
            "the file has version 4, and this program reads versions 1 to 3"
        );
    }
}
