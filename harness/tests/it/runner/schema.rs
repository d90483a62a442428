//! The JSON Schema for editors accepts every case of the suite, and refuses what the reader
//! refuses.

use super::Project;
use serde_json::Value;
use std::path::Path;

/// The part of draft 7 that the schema uses. Any other keyword fails the test.
fn allows(root: &Value, schema: &Value, value: &Value) -> bool {
    let Some(keywords) = schema.as_object() else {
        return *schema == true;
    };
    let fits = |schema: &Value| allows(root, schema, value);
    let has_type = |name: &Value| match name.as_str().unwrap() {
        "object" => value.is_object(),
        "array" => value.is_array(),
        "string" => value.is_string(),
        "number" => value.is_number(),
        "integer" => value.is_i64() || value.is_u64(),
        "boolean" => value.is_boolean(),
        _ => value.is_null(),
    };
    let (items, fields) = (
        || value.as_array().into_iter().flatten(),
        || value.as_object().into_iter().flatten(),
    );
    keywords.iter().all(|(keyword, rule)| {
        let list = || {
            rule.as_array()
                .map_or(std::slice::from_ref(rule), Vec::as_slice)
                .iter()
        };
        match keyword.as_str() {
            "$ref" => fits(root.pointer(&rule.as_str().unwrap()[1..]).unwrap()),
            "type" => list().any(has_type),
            "enum" | "const" => list().any(|allowed| allowed == value),
            "allOf" => list().all(fits),
            "anyOf" => list().any(fits),
            "oneOf" => list().filter(|schema| fits(schema)).count() == 1,
            "minimum" => !value.is_number() || value.as_f64() >= rule.as_f64(),
            "maximum" => !value.is_number() || value.as_f64() <= rule.as_f64(),
            "minItems" => !value.is_array() || items().count() as u64 >= rule.as_u64().unwrap(),
            "maxItems" => items().count() as u64 <= rule.as_u64().unwrap(),
            "items" => items().all(|item| allows(root, rule, item)),
            "required" => {
                !value.is_object() || list().all(|name| value.get(name.as_str().unwrap()).is_some())
            }
            "properties" => fields()
                .all(|(name, field)| rule.get(name).is_none_or(|rule| allows(root, rule, field))),
            "additionalProperties" => fields().all(|(name, field)| {
                schema["properties"].get(name).is_some() || allows(root, rule, field)
            }),
            "$schema" | "definitions" | "title" | "description" | "default" | "examples"
            | "format" => true,
            other => panic!("`{other}` is not checked"),
        }
    })
}

#[test]
fn the_schema_agrees_with_the_reader() {
    let project = Project::new();
    project.run("init .").exits(0);
    assert_eq!(
        project.run("schema").exits(0).text,
        project.read("case.schema.json")
    );
    let schema: Value = serde_json::from_str(&project.read("case.schema.json")).unwrap();
    let is_valid = |path: &Path| allows(&schema, &schema, &shaderproof::yaml::read(path).unwrap());

    let files =
        walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../suites")).into_iter();
    let mut cases: Vec<_> = files.map(|entry| entry.unwrap().into_path()).collect();
    cases.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "yaml")
    });
    assert!(cases.len() > 50);
    cases.push(project.path("suites/squares.yaml"));
    cases
        .iter()
        .for_each(|path| assert!(is_valid(path), "{}", path.display()));

    let mistakes = [
        "bufers: {}",
        "cull: sideways",
        "draw: [{ vertexes: 3 }]",
        "expect: { a: close }",
        "dispatch: { groups: [1] }",
    ];
    for mistake in mistakes {
        project.write("wrong.yaml", mistake);
        assert!(!is_valid(&project.path("wrong.yaml")), "{mistake}");
    }
}
