//! Scenes and shader binding tables.

use super::{Fault, fault, index_of};
use crate::formats::suite::spec::{
    GeometrySpec, HitGroupSpec, InstanceSpec, SceneSpec, Spec, TraceSpec, TransformRows,
};
use crate::judge::compare::Value;
use crate::model::plan::{
    AccelerationStructure, Geometry, HitGroup, Instance, Primitives, RayTracing, Record, Transform,
};
use crate::spirv::reflect::{Number, Scalar};
use hlslc::builtins::Stage;

const IDENTITY: TransformRows = [
    [1.0, 0.0, 0.0, 0.0],
    [0.0, 1.0, 0.0, 0.0],
    [0.0, 0.0, 1.0, 0.0],
];

fn flat(rows: TransformRows) -> Transform {
    std::array::from_fn(|index| rows[index / 4][index % 4])
}

pub(super) fn scene((name, spec): (&str, &SceneSpec)) -> Result<AccelerationStructure, Fault> {
    let model = |(name, parts): (&str, &Option<Vec<GeometrySpec>>)| {
        let parts = parts
            .iter()
            .flatten()
            .map(geometry)
            .collect::<Option<Vec<_>>>()
            .unwrap_or_default();
        let kind = |part: &Geometry| std::mem::discriminant(&part.primitives);
        match parts
            .first()
            .is_some_and(|first| parts.iter().all(|part| kind(part) == kind(first)))
        {
            true => Ok(parts),
            false => Err(fault(
                name,
                format!("the model `{name}` must be all `boxes`, or all whole `triangles`"),
            )),
        }
    };
    let instance = |instance: &InstanceSpec| {
        let (custom_index, hit_group_offset) = (
            instance.custom_index.unwrap_or(0),
            instance.hit_group_offset.unwrap_or(0),
        );
        if custom_index.max(hit_group_offset) >> 24 != 0 {
            return Err(fault(
                "instances",
                "`custom_index` and `hit_group_offset` have 24 bits",
            ));
        }
        let model = instance
            .model
            .as_ref()
            .ok_or_else(|| fault("instances", "an instance needs a `model`"))?;
        Ok(Instance {
            bottom_level: index_of(&spec.models, "model", model)?,
            transform: flat(instance.transform.unwrap_or(IDENTITY)),
            custom_index,
            mask: instance.mask.unwrap_or(0xFF),
            hit_group_offset,
            flags: instance
                .flags
                .iter()
                .fold(0, |flags, flag| flags | *flag as u8),
        })
    };
    let one_of_each = || {
        spec.models.keys().map(|name| InstanceSpec {
            model: Some(name.into()),
            ..Default::default()
        })
    };
    let instances = spec
        .instances
        .clone()
        .unwrap_or_else(|| one_of_each().collect());
    Ok(AccelerationStructure {
        name: name.to_owned(),
        bottom_levels: spec.models.iter().map(model).collect::<Result<_, _>>()?,
        instances: instances.iter().map(instance).collect::<Result<_, _>>()?,
    })
}

fn geometry(spec: &GeometrySpec) -> Option<Geometry> {
    let primitives = match (&spec.triangles, &spec.boxes) {
        (Some(vertices), None) => {
            let corners = spec.indices.as_ref().map_or(vertices.len(), Vec::len);
            let is_whole = corners.is_multiple_of(3)
                && spec
                    .indices
                    .iter()
                    .flatten()
                    .all(|at| (*at as usize) < vertices.len());
            let (vertices, indices) = (vertices.clone(), spec.indices.clone());
            is_whole.then(|| Primitives::Triangles {
                vertices,
                indices,
                transform: spec.transform.map(flat),
            })?
        }
        (None, Some(boxes)) if spec.indices.is_none() && spec.transform.is_none() => {
            Primitives::Boxes(boxes.clone())
        }
        _ => return None,
    };
    Some(Geometry {
        may_repeat_any_hit: false,
        primitives,
        opaque: spec.opaque.unwrap_or(true),
    })
}

pub(super) fn tracing(pass: &Spec, spec: &TraceSpec) -> Result<RayTracing, Fault> {
    let shaders: Vec<_> = pass
        .each_shader()
        .map(|(name, shader)| (name, shader.stage().ok()))
        .collect();
    let of_stage = |stage| {
        shaders
            .iter()
            .filter(move |shader| shader.1 == Some(stage))
            .map(|shader| shader.0.to_owned())
    };
    let find = |name: &String, stage: Stage| {
        let index = shaders
            .iter()
            .position(|shader| *shader == (name.as_str(), Some(stage)));
        index.ok_or_else(|| {
            fault(
                name,
                format!("the pass has no {} shader named `{name}`", stage.name()),
            )
        })
    };
    let table = |listed: &Option<Vec<String>>, stage| {
        let record = |name: &String| {
            Ok(Record {
                shader: find(name, stage)?,
                data: record_data(spec.records.get(name).map_or(&[], Vec::as_slice))?,
            })
        };
        listed
            .clone()
            .unwrap_or_else(|| of_stage(stage).collect())
            .iter()
            .map(record)
            .collect::<Result<Vec<_>, Fault>>()
    };
    let hit_group = |group: &HitGroupSpec| {
        let find =
            |name: &Option<String>, stage| name.as_ref().map(|name| find(name, stage)).transpose();
        let shader = HitGroup {
            closest_hit: find(&group.closesthit, Stage::ClosestHit)?,
            any_hit: find(&group.anyhit, Stage::AnyHit)?,
            intersection: find(&group.intersection, Stage::Intersection)?,
        };
        Ok(Record {
            shader,
            data: record_data(&group.record)?,
        })
    };
    let only_group = HitGroupSpec {
        closesthit: of_stage(Stage::ClosestHit).next(),
        anyhit: of_stage(Stage::AnyHit).next(),
        intersection: of_stage(Stage::Intersection).next(),
        record: Vec::new(),
    };
    let groups = spec.hit_groups.clone().unwrap_or_else(|| vec![only_group]);
    spec.records
        .keys()
        .try_for_each(|name| index_of(&pass.shaders, "shader", name).map(drop))?;
    Ok(RayTracing {
        libraries: None,
        size: spec.size.unwrap_or([1; 3]),
        max_recursion: spec.max_recursion.unwrap_or(1),
        ray_generation: table(&None, Stage::RayGeneration)?
            .pop()
            .ok_or_else(|| fault("trace", "there is no `raygen`"))?,
        miss: table(&spec.miss, Stage::Miss)?,
        hit: groups.iter().map(hit_group).collect::<Result<_, Fault>>()?,
        callable: table(&spec.callable, Stage::Callable)?,
    })
}

/// A number with a point is a float, and any other an integer.
fn record_data(values: &[Value]) -> Result<Vec<u8>, Fault> {
    let word = |value: &Value| {
        let number = match value {
            Value::Float(_) => Number::Float,
            Value::Int(..0) => Number::Sint,
            _ => Number::Uint,
        };
        value
            .to_bits(Scalar { number, bits: 32 })
            .map(|bits| (bits as u32).to_le_bytes())
    };
    let words: Result<Vec<_>, _> = values.iter().map(word).collect();
    words
        .map(|words| words.concat())
        .map_err(|message| fault("trace", message))
}
