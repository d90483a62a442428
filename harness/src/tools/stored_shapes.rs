//! Holds each stored format to the shape that its version has. `docs/formats.md` has the rules.
//!
//! A shape is the JSON Schema of the format's type, without what only describes it. A released one
//! lies in `tests/released/schemas`, where these tests never write. One that is not released yet
//! lies in `tests/schemas`, where `UPDATE_EXPECT=1` writes it.

use super::{coverage, explore, triage};
use crate::formats::{reduced, replay, suite::spec};
use crate::judge::golden;
use crate::results::{self, expectations};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

struct StoredFormat {
    name: &'static str,
    version: u32,
    shape: Value,
}

fn stored_formats() -> [StoredFormat; 11] {
    [
        StoredFormat::of::<spec::Spec>("case", spec::VERSION),
        StoredFormat::of::<golden::Golden>("golden", golden::VERSION),
        StoredFormat::of::<expectations::file::File>("expectations", expectations::file::VERSION),
        StoredFormat::of::<results::stored::Event>("results", results::stored::VERSION),
        StoredFormat::of::<coverage::stored::File>("coverage", coverage::stored::VERSION),
        StoredFormat::of::<triage::stored::File>("verdict", triage::stored::VERSION),
        StoredFormat::of::<reduced::File>("reduced", reduced::VERSION),
        StoredFormat::of::<reduced::stored_plan::File>("plan", reduced::VERSION),
        StoredFormat::of::<replay::File>("replay", replay::VERSION),
        StoredFormat::of::<explore::stored::State>("explore", explore::stored::VERSION),
        StoredFormat::of::<explore::stored::Finding>("finding", explore::stored::VERSION),
    ]
}

impl StoredFormat {
    fn of<T: JsonSchema>(name: &'static str, version: u32) -> StoredFormat {
        // Inlined, the schema does not depend on the names of Rust's types.
        let generator = SchemaSettings::draft07()
            .with(|settings| settings.inline_subschemas = true)
            .with_transform(RecursiveTransform(keep_only_the_shape))
            .into_generator();
        let mut shape = generator.into_root_schema_for::<T>().to_value();
        shape.sort_all_objects();
        StoredFormat {
            name,
            version,
            shape,
        }
    }

    fn snapshot(&self, folder: &str, version: u32) -> PathBuf {
        let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
        tests
            .join(folder)
            .join(format!("{}-{version}.json", self.name))
    }

    /// Says what to do, if the shape is not that of its snapshot.
    fn check(&self, may_update: bool) -> Result<(), String> {
        let (name, version) = (self.name, self.version);
        let released = self.snapshot("released/schemas", version);
        let unreleased = self.snapshot("schemas", version);
        let today = format!("{:#}\n", self.shape);
        let (snapshot, advice) = if released.exists() {
            (released, "That version is released, so raise VERSION")
        } else {
            if may_update {
                crate::support::files::write(&unreleased, &today).unwrap();
            }
            (unreleased, "UPDATE_EXPECT=1 accepts that")
        };
        let stored = crate::support::yaml::read_text(&snapshot).unwrap_or_default();
        if stored == today {
            return Ok(());
        }
        let difference = similar::TextDiff::from_lines(&stored, &today);
        Err(format!(
            "version {version} of `{name}` has changed shape. {advice}: see docs/formats.md\n{}",
            difference.unified_diff()
        ))
    }
}

/// Removes what a comment, or the order of fields and variants, would change.
fn keep_only_the_shape(schema: &mut Schema) {
    schema.remove("title");
    schema.remove("description");

    // schemars puts an enum's words in one list, but gives a word with a comment its own branch.
    if let Some(Value::Array(branches)) = schema.remove("oneOf") {
        let (mut words, mut others) = (Vec::new(), Vec::new());
        for branch in branches {
            match (&branch["const"], &branch["enum"]) {
                (word @ Value::String(_), _) => words.push(word.clone()),
                (_, Value::Array(list)) => words.extend(list.clone()),
                _ => others.push(branch),
            }
        }
        if others.is_empty() {
            schema.insert("type".into(), "string".into());
            schema.insert("enum".into(), words.into());
        } else {
            if !words.is_empty() {
                others.insert(0, json!({ "type": "string", "enum": words }));
            }
            schema.insert("oneOf".into(), others.into());
        }
    }
    for set in ["enum", "required"] {
        if let Some(Value::Array(items)) = schema.get_mut(set) {
            items.sort_by_key(Value::to_string);
        }
    }
}

#[test]
fn no_format_changes_shape_without_a_new_version() {
    let may_update = std::env::var_os("UPDATE_EXPECT").is_some();
    let faults: Vec<_> = stored_formats()
        .iter()
        .filter_map(|format| format.check(may_update).err())
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// A version that no user has needs no successor, and none may be passed over or taken back.
#[test]
fn each_version_follows_the_last_released_one() {
    for format in stored_formats() {
        let is_released = |version| format.snapshot("released/schemas", version).exists();
        assert!((1..format.version).all(is_released), "{}", format.name);
        assert!(!is_released(format.version + 1), "{}", format.name);
    }
}

#[test]
fn a_released_shape_cannot_be_updated() {
    #[derive(JsonSchema)]
    struct Changed {
        _new_field: u32,
    }
    let fault = StoredFormat::of::<Changed>("replay", 1)
        .check(true)
        .unwrap_err();
    assert!(
        fault.contains("raise VERSION") && fault.contains("_new_field"),
        "{fault}"
    );
}
