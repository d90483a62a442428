//! The JSON Schema of a case, for editors. It is derived from the types, apart from those that
//! parse themselves.

use super::axes::Axis;
use super::{DrawSpec, Draws, FormatName, Spec};
use crate::judge::compare::{Rule, Value};
use crate::support::yaml::Map;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::json;
use std::borrow::Cow;

pub(crate) fn json_schema() -> serde_json::Value {
    let settings =
        SchemaSettings::draft07().with_transform(RecursiveTransform(let_any_scalar_be_text));
    let mut schema = settings.into_generator().into_root_schema_for::<Spec>();
    schema.insert("title".into(), "shaderproof case".into());
    schema.to_value()
}

/// The reader takes `defines: { N: 3 }` and `vulkan: 1.2` as they were typed.
fn let_any_scalar_be_text(schema: &mut Schema) {
    let is_open = schema.get("enum").is_none() && schema.get("const").is_none();
    if is_open
        && schema
            .get("type")
            .is_some_and(|kind| *kind == "string" || *kind == json!(["string", "null"]))
    {
        schema.insert(
            "type".into(),
            json!(["string", "number", "boolean", "null"]),
        );
    }
}

impl<T: JsonSchema> JsonSchema for Map<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Map_of_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "object", "additionalProperties": generator.subschema_for::<T>() })
    }
}

macro_rules! described {
    ($($name:ident => |$generator:pat_param| $schema:tt,)*) => {$(
        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

described! {
    Value => |_| { "description": "A number, a list, a map of fields, or `{ all: X }`, as the shader's type has it." },
    FormatName => |_| {
        "description": "A format, such as `rgba8_unorm`.",
        "type": "string",
        "examples": FormatName::all().map(String::from).collect::<Vec<_>>()
    },
    Draws => |generator| {
        "anyOf": [generator.subschema_for::<DrawSpec>(), generator.subschema_for::<Vec<DrawSpec>>()]
    },
    Axis => |generator| {
        "anyOf": [generator.subschema_for::<Vec<String>>(), generator.subschema_for::<Map<Option<Spec>>>()]
    },
    Rule => |_| {
        "anyOf": [
            { "enum": ["exact", "set"] },
            {
                "type": "object",
                "additionalProperties": false,
                "properties": {
                    "ulp": { "type": "integer", "minimum": 0 },
                    "absolute": { "type": ["number", "array"], "minimum": 0, "items": { "type": "number", "minimum": 0 } },
                    "set": { "enum": [true, false, 0, 1] }
                }
            }
        ]
    },
}
