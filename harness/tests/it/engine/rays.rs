use super::*;

const SCENE: &str = "layout(binding = 1) uniform accelerationStructureEXT scene;\n";

fn moved(x: f32) -> Transform {
    [1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0]
}

/// A ray along z hits a triangle from x = 0, a box from x = 10, and nothing from x = 20.
fn with_scene(mut plan: Plan) -> Plan {
    let vertices = vec![
        [9.0; 3],
        [4.0, -1.0, 2.0],
        [6.0, -1.0, 2.0],
        [5.0, 1.0, 2.0],
    ];
    let triangles = Primitives::Triangles {
        vertices,
        indices: Some(vec![1, 2, 3]),
        transform: Some(moved(-5.0)),
    };
    let boxes = Primitives::Boxes(vec![[-1.0, -1.0, 3.0, 1.0, 1.0, 4.0]]);
    let instance = |index: u32| Instance {
        bottom_level: index as usize,
        transform: moved(10.0 * index as f32),
        custom_index: 40 + index,
        mask: 0xFF,
        hit_group_offset: index,
        flags: 0,
    };
    plan.acceleration_structures.push(AccelerationStructure {
        name: "scene".into(),
        bottom_levels: [triangles, boxes]
            .map(|primitives| {
                vec![Geometry {
                    may_repeat_any_hit: false,
                    primitives,
                    opaque: false,
                }]
            })
            .into(),
        instances: vec![instance(0), instance(1)],
    });
    bind(&mut plan, 1, &[Descriptor::AccelerationStructure(0)]);
    plan
}

#[test]
fn every_ray_stage_runs_with_its_record() {
    require("rayTracingPipeline");
    let record = "layout(shaderRecordEXT) buffer Record { uint data; };";
    let generation = format!(
        "{SCENE} layout(location = 0) rayPayloadEXT uint payload; layout(location = 1) callableDataEXT uint called;
        void main() {{ payload = 0; executeCallableEXT(1, 1);
            traceRayEXT(scene, 0, 0xFF, 0, 0, 0, vec3(10 * gl_LaunchIDEXT.x, 0, 0), 0, vec3(0, 0, 1), 9, 0);
            seen[gl_LaunchIDEXT.x] = payload + called; }}"
    );
    let adds = |value: &str| {
        format!(
            "{record} layout(location = 0) rayPayloadInEXT uint payload; void main() {{ payload += {value}; }}"
        )
    };
    let shaders = [
        (Stage::RayGeneration, &*generation),
        (Stage::Miss, &adds("data")),
        (Stage::ClosestHit, &adds("data + gl_InstanceCustomIndexEXT")),
        (Stage::AnyHit, &adds("1000")),
        (
            Stage::Intersection,
            "void main() { reportIntersectionEXT(3.5, 0); }",
        ),
        (
            Stage::Callable,
            &format!(
                "{record} layout(location = 1) callableDataInEXT uint called; void main() {{ called = data; }}"
            ),
        ),
    ];
    fn with<T>(shader: T, data: u32) -> Record<T> {
        Record {
            shader,
            data: bytes(&[data]),
        }
    }
    let tracing = RayTracing {
        libraries: None,
        size: [3, 1, 1],
        max_recursion: 1,
        ray_generation: with(0, 0),
        miss: vec![with(1, 300)],
        hit: vec![
            with(
                HitGroup {
                    closest_hit: Some(2),
                    any_hit: Some(3),
                    intersection: None,
                },
                100,
            ),
            with(
                HitGroup {
                    closest_hit: Some(2),
                    any_hit: None,
                    intersection: Some(4),
                },
                200,
            ),
        ],
        callable: vec![with(5, 0), with(5, 50_000)],
    };
    assert_eq!(
        seen(&with_scene(plan(&shaders, 3, Work::TraceRays(tracing)))),
        [51_140, 50_241, 50_300]
    );
}

#[test]
fn a_ray_query_finds_the_triangle() {
    let text = format!(
        "#extension GL_EXT_ray_query : require\n{SCENE} void main() {{ rayQueryEXT query;
            rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 0xFF, vec3(0), 0, vec3(0, 0, 1), 9);
            while (rayQueryProceedEXT(query)) {{}}
            seen[0] = uint(round(rayQueryGetIntersectionTEXT(query, true))); }}"
    );
    require("rayQuery");
    assert_eq!(seen(&with_scene(compute(&text, 1))), [2]);
}
