//! A program written against the documented API of version 0.1.0. It must keep compiling unchanged.
//!
//! Structs are built and taken apart without `..`, and enums are matched without `_`, wherever the
//! release allowed that. A new field or variant therefore fails here as it would for a user.

use hlslc::builtins::{
    Array, Builtin, Component, Direction, Rate, Requirements, Shape, Stage, TABLE,
};
use hlslc::{Compilation, Includes, NoIncludes, Options, UsageError};
use rspirv::spirv::{Capability, ExecutionMode, ExecutionModel};
use std::fmt::Debug;
use std::hash::Hash;

struct Colours;

impl Includes for Colours {
    fn read(&self, path: &str) -> std::io::Result<Option<String>> {
        Ok((path == "red.h").then(|| "#define RED float4(1, 0, 0, 1)".to_owned()))
    }
}

#[test]
fn a_source_compiles_with_its_includes() {
    let source = "#include \"red.h\"\nfloat4 main() : SV_Target { return RED; }";
    let options: Options = Options::parse(&["-T".to_owned(), "ps_6_0".to_owned()]).unwrap();
    let Compilation {
        output,
        diagnostics,
        ..
    } = hlslc::compile("red.hlsl", source, &options, &Colours);
    let (module, diagnostics): (Vec<u8>, String) = (output.unwrap(), diagnostics);
    assert_eq!(module[..4], [0x03, 0x02, 0x23, 0x07]);
    assert_eq!(diagnostics, "");

    let alone = hlslc::compile("red.hlsl", source, &options, &NoIncludes);
    assert!(alone.output.is_none() && alone.diagnostics.contains("red.h"));
    assert_eq!(alone.not_portable, None);
}

#[test]
fn a_wrong_flag_is_an_error_that_can_be_boxed() {
    let error: UsageError = Options::parse::<&str>(&["-what"]).unwrap_err();
    let boxed: Box<dyn std::error::Error + Send + Sync> = Box::new(error);
    assert_eq!(boxed.to_string(), "unknown flag `-what`");
}

#[test]
fn stages_have_their_names_profiles_and_models() {
    assert_eq!(Stage::all().count(), 14);
    for (position, stage) in Stage::all().enumerate() {
        let (name, profile): (&'static str, &'static str) = match stage {
            Stage::Vertex => ("vertex", "vs"),
            Stage::Hull => ("hull", "hs"),
            Stage::Domain => ("domain", "ds"),
            Stage::Geometry => ("geometry", "gs"),
            Stage::Pixel => ("pixel", "ps"),
            Stage::Compute => ("compute", "cs"),
            Stage::Amplification => ("amplification", "as"),
            Stage::Mesh => ("mesh", "ms"),
            Stage::RayGeneration => ("raygen", "lib"),
            Stage::Intersection => ("intersection", "lib"),
            Stage::AnyHit => ("anyhit", "lib"),
            Stage::ClosestHit => ("closesthit", "lib"),
            Stage::Miss => ("miss", "lib"),
            Stage::Callable => ("callable", "lib"),
        };
        assert_eq!(stage as usize, position);
        assert_eq!((stage.name(), stage.profile()), (name, profile));
        assert_eq!(stage.is_ray_tracing(), profile == "lib");
        assert_eq!(Stage::from_name(name), Some(stage));
        assert_eq!(
            Stage::from_execution_model(stage.execution_model()),
            Some(stage)
        );
    }
    assert_eq!(Stage::Pixel.execution_model(), ExecutionModel::Fragment);
}

#[test]
fn a_builtin_has_its_fields_and_answers() {
    let table: &'static [Builtin] = TABLE;
    let depth: &'static Builtin = Builtin::by_name("FragDepth").unwrap();
    assert!(table.iter().any(|builtin| std::ptr::eq(builtin, depth)));
    let &Builtin {
        name,
        number,
        shape,
        rate,
        inputs,
        outputs,
        mode,
        vendor,
        ..
    } = depth;
    assert_eq!((name, number, vendor), ("FragDepth", 22u32, false));
    assert_eq!(
        (rate, mode),
        (Rate::Invocation, Some(ExecutionMode::DepthReplacing))
    );
    assert_eq!((inputs, outputs), (&[][..], &[Stage::Pixel][..]));
    let float = Shape {
        component: Component::Float,
        width: 1u8,
        columns: 1u8,
        array: Array::No,
    };
    assert_eq!(shape, float);
    assert_eq!(depth.stages(Direction::Out), outputs);
    assert!(!depth.allows(Stage::Pixel, Direction::In));
    assert_eq!(depth.semantic(Stage::Pixel), Some("SV_Depth"));

    let position = Builtin::by_number(0).unwrap();
    assert!(position.is_arrayed(Stage::Geometry, Direction::In));
    let helper = Builtin::by_name("HelperInvocation").unwrap();
    assert!(helper.is_volatile(Stage::Pixel, true) && !helper.is_volatile(Stage::Pixel, false));
    let draw = Builtin::by_name("DrawIndex").unwrap();
    let before_the_core = Requirements {
        capabilities: vec![Capability::DrawParameters],
        extensions: vec!["SPV_KHR_shader_draw_parameters"],
        spirv_minor: 0u8,
    };
    assert_eq!(draw.requirements(Stage::Vertex, 0), before_the_core);
}

#[test]
fn the_small_enums_have_their_variants() {
    for builtin in TABLE {
        let Shape {
            component, array, ..
        } = builtin.shape;
        let scalar = match component {
            Component::Bool => "bool",
            Component::Int => "int",
            Component::Uint => "uint",
            Component::Float => "float",
        };
        let suffix = match array {
            Array::No => String::new(),
            Array::Of(length) => format!("[{length}]"),
            Array::AnyLength => "[N]".to_owned(),
        };
        let spelling = builtin.shape.to_string();
        assert!(spelling.starts_with(scalar) && spelling.ends_with(&suffix));
        for direction in [Direction::In, Direction::Out] {
            let is_arrayed_in_mesh = match (direction, builtin.rate) {
                (Direction::Out, Rate::Vertex | Rate::Primitive) => true,
                (Direction::Out, Rate::Invocation | Rate::Patch) | (Direction::In, _) => false,
            };
            assert_eq!(
                builtin.is_arrayed(Stage::Mesh, direction),
                is_arrayed_in_mesh
            );
        }
    }
}

// The traits that each type had. These are checked when the test is compiled.
const _: () = {
    const fn shared<T: Debug + Send + Sync + Unpin + std::panic::RefUnwindSafe>() {}
    const fn defaulted<T: Clone + Default>() {}
    const fn compared<T: Clone + Eq>() {}
    const fn copied<T: Copy>() {}
    const fn key<T: Copy + Ord + Hash>() {}
    shared::<(
        Options,
        UsageError,
        Compilation,
        NoIncludes,
        Builtin,
        Requirements,
    )>();
    shared::<(Stage, Direction, Component, Shape, Array, Rate)>();
    defaulted::<(Options, NoIncludes, Requirements)>();
    compared::<(Requirements, Component, Shape, Array, Rate)>();
    copied::<(NoIncludes, Component, Shape, Array, Rate)>();
    key::<(Stage, Direction)>();
};
