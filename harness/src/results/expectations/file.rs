//! `expectations.yaml`: known failures, each with its reason and the devices and compilers that it
//! applies to.

use crate::model::device::DeviceInfo;
use crate::model::outcome::Kind;
use crate::results::stored;
use crate::support::yaml;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{Error as _, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize};
use std::borrow::Cow;
use std::path::{Path, PathBuf};

pub(crate) const FILE_NAME: &str = crate::model::file_names::EXPECTATIONS;
pub(crate) const VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    version: u32,
    #[serde(default)]
    pub expectations: Vec<Entry>,
}

impl Default for File {
    fn default() -> File {
        File {
            version: VERSION,
            expectations: Vec::new(),
        }
    }
}

impl File {
    pub fn read(path: &Path) -> Result<File, yaml::Error> {
        let file = yaml::parse_versioned(
            path,
            &yaml::read_text(path)?,
            ("version", VERSION),
            |it: &File| it.version,
        )?;
        for (index, entry) in file.expectations.iter().enumerate() {
            if entry.reason.trim().is_empty() {
                let message = format!("expectations[{index}]: the reason is empty");
                return Err(yaml::Error::new(path, None, message));
            }
        }
        // `expect` may add what only the current version has, and writes the file back.
        Ok(File {
            version: VERSION,
            ..file
        })
    }

    /// The file that lies beside the `suites` folder that holds `path`.
    pub fn beside_suites(path: &Path) -> Option<PathBuf> {
        let path = path.canonicalize().ok()?;
        let suites = path
            .ancestors()
            .find(|folder| folder.ends_with("suites"))
            .unwrap_or(&path.join("suites"))
            .to_owned();
        Some(suites.with_file_name(FILE_NAME)).filter(|file| file.is_file())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub reason: String,
    #[serde(default)]
    pub when: Condition,
    pub expect: Expect,
    /// Names, in which `*` stands for any text.
    pub cases: Vec<String>,
}

impl Entry {
    pub fn covers(&self, name: &str) -> bool {
        self.cases.iter().any(|pattern| matches(pattern, name))
    }
}

pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    wildmatch::WildMatch::new(pattern).matches(name)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) enum Expect {
    Failure(Kind),
    Flake,
    Skip,
}

impl TryFrom<String> for Expect {
    type Error = String;

    fn try_from(text: String) -> Result<Expect, String> {
        let kind: Result<_, serde::de::value::Error> =
            stored::Kind::deserialize(text.as_str().into_deserializer()).map(Kind::from);
        match kind {
            Err(_) if text == "flake" => Ok(Expect::Flake),
            Ok(Kind::Skip) => Ok(Expect::Skip),
            Ok(kind) if kind.is_tested_failure() => Ok(Expect::Failure(kind)),
            _ => Err(format!(
                "`{text}` is not `flake`, `skip` or a kind of failure, such as `mismatch` or \
                 `crash`"
            )),
        }
    }
}

impl JsonSchema for Expect {
    fn schema_name() -> Cow<'static, str> {
        "Expect".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [generator.subschema_for::<stored::Kind>(), { "const": "flake" }] })
    }
}

impl std::fmt::Display for Expect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Expect::Failure(kind) => kind.name(),
            Expect::Flake => "flake",
            Expect::Skip => "skip",
        })
    }
}

impl From<Expect> for String {
    fn from(expect: Expect) -> String {
        expect.to_string()
    }
}

/// Every key that is given must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Condition {
    /// A name from [`DeviceInfo::vendor`], or the id as `0x10de`.
    #[serde(
        default,
        deserialize_with = "vendor",
        skip_serializing_if = "Option::is_none"
    )]
    pub vendor: Option<String>,
    /// Part of the device's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    /// Part of the driver's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub driver: Option<String>,
    /// The first driver version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Version>,
    /// The first driver version that it no longer applies to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub below: Option<Version>,
    /// A route's name, or an executable's without its folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiler: Option<String>,
}

impl Condition {
    pub fn holds(&self, device: &DeviceInfo, compiler: &str) -> bool {
        let within = |part: &Option<String>, whole: &str| {
            part.as_ref()
                .is_none_or(|part| whole.to_lowercase().contains(&part.to_lowercase()))
        };
        let version = Version::try_from(device.driver_version.clone()).ok();
        let id = format!("{:#x}", device.vendor_id);
        let is_vendor = |vendor: &String| vendor == device.vendor() || *vendor == id;
        // A driver whose version cannot be read lies within no bound.
        let is_from = |from: &Version| version.as_ref().is_some_and(|it| it >= from);
        let is_below = |below: &Version| version.as_ref().is_some_and(|it| it < below);
        self.vendor.as_ref().is_none_or(is_vendor)
            && within(&self.device, &device.name)
            && within(&self.driver, &device.driver)
            && self.from.as_ref().is_none_or(is_from)
            && self.below.as_ref().is_none_or(is_below)
            && self.compiler.as_ref().is_none_or(|name| name == compiler)
    }
}

const VENDORS: [(&str, u32); 11] = [
    ("amd", 0x1002),
    ("apple", 0x106b),
    ("arm", 0x13b5),
    ("broadcom", 0x14e4),
    ("google", 0x1ae0),
    ("imagination", 0x1010),
    ("intel", 0x8086),
    ("mesa", 0x10005),
    ("microsoft", 0x1414),
    ("nvidia", 0x10de),
    ("qualcomm", 0x5143),
];
const OTHER_VENDOR: &str = "other";

impl DeviceInfo {
    pub(crate) fn vendor(&self) -> &'static str {
        VENDORS
            .iter()
            .find(|(_, id)| *id == self.vendor_id)
            .map_or(OTHER_VENDOR, |(name, _)| name)
    }
}

/// Reads a vendor in the form that [`Condition::holds`] compares. A misspelt one would otherwise
/// match no device, and say nothing.
fn vendor<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let Some(text) = Option::<String>::deserialize(deserializer)? else {
        return Ok(None);
    };
    let (name, names) = (text.to_lowercase(), VENDORS.map(|(name, _)| name));
    match name
        .strip_prefix("0x")
        .map(|digits| u32::from_str_radix(digits, 16))
    {
        Some(Ok(id)) => Ok(Some(format!("{id:#x}"))),
        _ if name == OTHER_VENDOR || names.contains(&name.as_str()) => Ok(Some(name)),
        _ => Err(D::Error::custom(format!(
            "the vendor `{text}` is not an id such as 0x10de, nor one of {}",
            names.join(", ")
        ))),
    }
}

/// Dotted numbers, without trailing zeros so that 23 equals 23.0.0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Version(Vec<u32>);

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Version, String> {
        let numbers: Result<Vec<u32>, _> = text.split('.').map(str::parse).collect();
        let mut numbers =
            numbers.map_err(|_| format!("`{text}` is not a version, such as 26.1"))?;
        while numbers.len() > 1 && numbers.ends_with(&[0]) {
            numbers.pop();
        }
        Ok(Version(numbers))
    }
}

impl From<Version> for String {
    fn from(version: Version) -> String {
        version
            .0
            .iter()
            .map(u32::to_string)
            .collect::<Vec<_>>()
            .join(".")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_picks_its_devices_and_compilers() {
        let device = DeviceInfo {
            name: "NVIDIA H200".into(),
            vendor_id: 0x10de,
            driver: "NVIDIA".into(),
            driver_version: "580.10.0".into(),
            ..Default::default()
        };
        for (text, holds) in [
            ("{}", true),
            (
                "{ vendor: NVIDIA, device: h200, driver: nvidia, compiler: hlslc }",
                true,
            ),
            ("{ vendor: 0x000010DE }", true),
            ("{ vendor: amd }", false),
            ("{ compiler: shaderc }", false),
            ("{ from: 580.10, below: 581 }", true),
            ("{ from: 580.9 }", true),
            ("{ from: 580.10.1 }", false),
            ("{ below: 580.10 }", false),
        ] {
            let condition: Condition = yaml::parse(Path::new("e.yaml"), text).unwrap();
            assert_eq!(condition.holds(&device, "hlslc"), holds, "{text}");
        }
        let misspelt = yaml::parse::<Condition>(Path::new("e.yaml"), "vendor: nvida").unwrap_err();
        assert!(
            misspelt.message.starts_with("the vendor `nvida` is not"),
            "{misspelt}"
        );
    }
}
