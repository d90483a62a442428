//! IR in, IR out. The first line of `passes/*.in.ir` names the passes that give the `.out.ir`
//! beside it.

use super::*;

#[test]
fn each_pass_gives_the_expected_ir() {
    for (path, input) in files("passes", ".in.ir") {
        let passes = input
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("// passes: "))
            .unwrap();
        let output = text(&format!("--from-ir --passes={passes} --emit ir"), &input);
        expect_test::expect_file![path.to_string_lossy().replace(".in.ir", ".out.ir")]
            .assert_eq(&output);
        compile("--from-ir", &output);
    }
}

#[test]
fn every_pass_has_a_file() {
    let listed = errors(
        "-T cs_6_0 --passes=unknown",
        "[numthreads(1, 1, 1)] void main() {}",
    );
    let tested: Vec<_> = files("passes", ".in.ir")
        .into_iter()
        .map(|(_, input)| input.lines().next().unwrap().to_owned())
        .collect();
    for pass in listed
        .trim()
        .split_once("there are ")
        .unwrap()
        .1
        .split(", ")
    {
        assert!(
            tested.contains(&format!("// passes: {pass}")),
            "no file tests `{pass}` alone"
        );
    }
}

#[test]
fn stopping_after_any_pass_leaves_a_valid_module() {
    let source = "Texture2D t; float4 Get(Texture2D from) { return from[int2(1, 2)]; }
        float4 main() : SV_Target { return Get(t); }";
    let count = text("--list-passes", "").lines().count();
    let modules: Vec<_> = (0..=count)
        .map(|stop| compile(&format!("-T ps_6_0 --stop-after-pass {stop}"), source))
        .collect();
    assert_eq!(modules[0], compile("-T ps_6_0 -O0", source));
    assert_eq!(modules[count], compile("-T ps_6_0", source));
    assert_ne!(modules[0], modules[count]);
}

#[test]
fn float_bits_survive_the_text() {
    let source =
        "RWStructuredBuffer<float4> f; RWStructuredBuffer<double> d; RWStructuredBuffer<half> h;
        [numthreads(1, 1, 1)] void main() {
            f[0] = float4(-0.0, asfloat(0x7fc12345u), asfloat(1u), 0.1);
            d[0] = 0.1L; h[0] = 0.1h; h[1] = -1.#INF;
        }";
    let flags = "-T cs_6_2 -enable-16bit-types";
    assert_eq!(
        compile("--from-ir", &text(&format!("{flags} --emit ir"), source)),
        compile(flags, source)
    );
}

#[test]
fn ir_that_the_writers_could_not_express_is_refused() {
    for (global, body, fault) in [
        ("Private void", "v void = load(g)", "do not fit Load"),
        (
            "Private u32",
            "v u32 = store(g, u32(1))",
            "do not fit Store",
        ),
        (
            "Private u32",
            "v void = inline 0 \"\"() inline 0 \"\"(v)",
            "not in scope",
        ),
        (
            "Input f32",
            "v f32 = intrinsic 128(g, u32(0))",
            "do not fit Intrinsic(AtVertex)",
        ),
        (
            "UniformConstant image(TextureCubeArray, f32, Unknown)",
            "v f32x4 = intrinsic 209(g, i32x4())",
            "do not fit",
        ),
        (
            "UniformConstant sampler",
            "h handle = handle(g)
             t ptr(UniformConstant, image(Texture2D, f32, Unknown)) = resolve(h)
             v u32x2 = intrinsic 215(t, u32(0))",
            "once handles are resolved",
        ),
    ] {
        let ir = format!(
            "hlslc_ir 1 spirv 1.0 global g \"\" {global} \
             function f \"\"() void {{ {body} }} entry pixel \"main\" f()"
        );
        let message = errors("--from-ir -O0", &ir);
        assert!(message.contains(fault), "{message}");
    }
}
