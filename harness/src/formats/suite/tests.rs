use super::*;
use crate::compile::{Compiler, Route};
use crate::model::device::DeviceInfo;
use crate::model::source::Language;
use hlslc::builtins::{Direction, TABLE};

const CASE: &str = "shaders:
  compute: { hlsl: a.hlsl }
buffers:
  seen: { count: 1 }
dispatch: {}
expect:
  seen: exact
";

/// Loads the first of `files`, all of which are written below `suites`.
fn load_files(files: &[(&str, &str)]) -> Result<Vec<YamlCase>, String> {
    let folder = tempfile::tempdir().unwrap();
    let suites = folder.path().join("suites");
    for (name, text) in files.iter().chain(&[("a.hlsl", ""), ("deep/a.hlsl", "")]) {
        crate::support::files::write(&suites.join(name), text).unwrap();
    }
    load(&suites.join(files[0].0)).map_err(|error| {
        error
            .to_string()
            .replace(&format!("{}/", suites.display()), "")
    })
}

fn own_suite() -> Vec<YamlCase> {
    let files =
        walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("suites"));
    let files = files
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| is_yaml(path));
    files.flat_map(|path| load(&path).unwrap()).collect()
}

#[test]
fn axes_expand_over_defaults_and_includes() {
    let case =
        format!("{CASE}include: [../_sizes.yaml]\naxes: {{ size: [large, small], form: [ext] }}");
    let sizes = "axes: { size: { small: { buffers: { seen: { fill: 7 } } }, medium: {}, large: { own_golden: true } } }";
    let defaults = "axes: { opt: { default: {}, O0: { flags: [-O0] } } }";
    let cases = load_files(&[
        ("deep/a.yaml", &case),
        ("_sizes.yaml", sizes),
        ("_defaults.yaml", defaults),
    ])
    .unwrap();
    let names: Vec<_> = cases.iter().map(|case| case.name.as_str()).collect();
    assert_eq!(
        names,
        [
            "deep/a.large.ext",
            "deep/a.large.ext.O0",
            "deep/a.small.ext",
            "deep/a.small.ext.O0"
        ]
    );
    assert!(cases[1].golden_path.ends_with("golden/deep/a.large.yaml"));
    assert!(cases[3].golden_path.ends_with("golden/deep/a.yaml"));
    let last = &cases[3].spec;
    assert_eq!(
        last.defines.keys().collect::<Vec<_>>(),
        ["SIZE_SMALL", "FORM_EXT", "OPT_O0"]
    );
    assert_eq!(last.flags, ["-O0"]);
    assert!(
        last.buffers
            .get("seen")
            .is_some_and(|seen| seen.count == Some(1) && seen.fill.is_some())
    );
}

#[test]
fn each_fault_is_named_with_its_line() {
    let many_axes: String = (0..20).map(|axis| format!("  x{axis}: [a, b]\n")).collect();
    let (long_text, many) = ("x".repeat(100_000), |item: &str| item.repeat(1000));
    let faults = [
        (
            CASE.replace("dispatch", "dispach"),
            "a.yaml:5: unknown field `dispach`",
        ),
        (
            format!("{CASE}axes:\n  form:\n    ext: {{ flag: 1 }}"),
            "a.yaml:10: axes.form.ext: unknown field `flag`",
        ),
        (
            CASE.replace("  seen: exact", "  seen: roughly"),
            "`roughly` is not a rule",
        ),
        (
            CASE.replace("  seen: exact", "  sene: exact"),
            "a.yaml:7: `expect` names `sene`",
        ),
        (
            CASE.replace("  seen: exact", "  seen: exact\n  seen: set"),
            "duplicate key `seen`",
        ),
        (
            CASE.replace("  seen: exact", ""),
            "a.yaml:6: the case checks nothing",
        ),
        (
            CASE.replace("a.hlsl", "b.hlsl"),
            "a.yaml:2: there is no file b.hlsl",
        ),
        (
            CASE.replace("compute", "fragment"),
            "a.yaml:2: `fragment` is not a stage",
        ),
        (
            CASE.replace("compute", "vertex"),
            "a.yaml:1: the stages [vertex] are not a pipeline",
        ),
        (
            format!("{CASE}proves: [FragCoord/compute/in]"),
            "a.yaml:8: Vulkan does not allow `FragCoord/compute/in`",
        ),
        (
            format!("{CASE}proves: [FragCoord/pixel/in]"),
            "a.yaml:8: the case claims `FragCoord/pixel/in` and has no",
        ),
        (
            format!("{CASE}version: 3\nnew_key: 1"),
            "a.yaml:8: the file has version 3",
        ),
        (format!("{CASE}include: [a.yaml]"), "includes form a cycle"),
        (
            format!("{CASE}axes: {{ form: [../up] }}"),
            "a.yaml:8: `../up` may only hold",
        ),
        (
            format!("{CASE}axes:\n{many_axes}"),
            "a.yaml:8: the axes give more than the limit",
        ),
        (
            format!("{CASE}about: {long_text}\naxes: {{ a: [{}] }}", many("b,")),
            "a.yaml:9: the axes repeat the case",
        ),
        (
            format!("{CASE}passes: [{}]", many("{},")),
            "a.yaml:8: the passes repeat the case",
        ),
        (
            format!("{CASE}flags: [-Fc, escaped]"),
            "a.yaml:8: `-Fc` is not allowed",
        ),
        (
            CASE.replace("a.hlsl", "a.hlsl, flags: ['@more']"),
            "a.yaml:2: `@more` is not allowed",
        ),
        (
            CASE.replace("count: 1", "count: 4000000000"),
            "a.yaml:3: the case's buffers and images are larger",
        ),
        (
            format!("{CASE}images: {{ big: {{ format: rgba32_float, size: [65536, 65536] }} }}"),
            "limit of 2 GiB",
        ),
        (
            format!("{CASE}images: {{ red: {{ format: r8_unorm, size: [1, 1], clear: 0.5 }} }}"),
            "a.yaml:8: red: `0.5` is not",
        ),
    ];
    for (text, expected) in faults {
        let error = load_files(&[("a.yaml", &text)]).unwrap_err();
        assert!(error.contains(expected), "no `{expected}` in: {error}");
    }
}

#[test]
fn a_golden_that_cannot_be_trusted_is_an_error() {
    let error =
        |golden: &str| load_files(&[("a.yaml", CASE), ("../golden/a.yaml", golden)]).unwrap_err();
    assert!(error("golden_version: 9").contains("a.yaml:1: the file has version 9"));
    assert!(error("golden_version: 1\nresults: {}").contains("missing field `derivation`"));
    let unused = "golden_version: 1\nderivation: none\nresults:\n  seen: 1\n  other: 2";
    assert!(error(unused).contains("a.yaml:5: nothing compares `other`"));
}

#[test]
fn every_case_can_be_written_and_read_again() {
    for case in own_suite() {
        let text = yaml::to_text(&case.spec).unwrap();
        assert_eq!(
            yaml::to_text(&yaml::parse::<Spec>(&case.yaml_files[0], &text).unwrap()).unwrap(),
            text,
            "{}",
            case.name
        );
    }
}

/// Needs no device, so it also holds for the cells that the one at hand lacks.
#[test]
fn each_cell_is_claimed_by_a_case_whose_two_routes_use_it() {
    let mut unproven: HashSet<_> = (TABLE.iter())
        .filter(|builtin| !builtin.vendor)
        .flat_map(|builtin| {
            [Direction::In, Direction::Out]
                .into_iter()
                .flat_map(move |direction| {
                    let cell = move |&stage| crate::model::case::Cell {
                        builtin: builtin.number,
                        stage,
                        direction,
                    };
                    builtin.stages(direction).iter().map(cell)
                })
        })
        .collect();
    assert_eq!(unproven.len(), 295);
    let mut device = DeviceInfo::default();
    device.limits.extend(
        ["subgroupSize", "minSubgroupSize", "maxSubgroupSize"].map(|name| (name.to_owned(), 32)),
    );
    for case in own_suite() {
        if !case
            .claims
            .builtins
            .iter()
            .any(|cell| unproven.contains(cell))
        {
            continue;
        }
        device.features.extend(case.spec.requires.iter().cloned());
        for (language, route) in [
            (Language::Hlsl, Route::Hlslc),
            (Language::Glsl, Route::Shaderc),
        ] {
            let compiler = Compiler::new(route);
            let sources = case.shaders(language, &device).unwrap();
            let modules = sources
                .iter()
                .map(|source| compiler.compile(source).unwrap())
                .collect();
            assert_eq!(
                case.unused_cells(&case.plan(modules, &device).unwrap()),
                [],
                "{} in {language:?}",
                case.name
            );
        }
        case.claims
            .builtins
            .iter()
            .for_each(|cell| _ = unproven.remove(cell));
    }
    assert_eq!(unproven, HashSet::new());
}
