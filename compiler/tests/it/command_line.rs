//! The `hlslc` program.

use std::process::Command;

const SHADER: &str = "#include \"colour one.h\"\nfloat4 main() : SV_Target { return COLOUR; }";

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("my shader.hlsl", SHADER);
        folder.write("colour one.h", "#define COLOUR 1");
        folder
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    /// The exit code, and all that it printed.
    fn run(&self, input: &str, flags: &str) -> (i32, String) {
        let output = Command::new(env!("CARGO_BIN_EXE_hlslc"))
            .current_dir(&self.0)
            .arg(input)
            .args(flags.split(' '))
            .output()
            .unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }
}

#[test]
fn it_writes_the_files_that_a_dxc_build_asks_for() {
    let folder = Folder::new();
    let flags = "-spirv /Tps_6_0 -Emain -nologo -Wno-conversion -Fo out.spv -Fc out.txt \
                 -Fh out.h -Vn pixels -MD -MF out.d";
    assert_eq!(folder.run("my shader.hlsl", flags), (0, String::new()));
    super::validate("", &folder.read("out.spv"));
    assert!(
        String::from_utf8(folder.read("out.txt"))
            .unwrap()
            .contains("OpEntryPoint Fragment")
    );
    assert!(
        folder
            .read("out.h")
            .starts_with(b"const unsigned char pixels[] = {\n  0x03, 0x02, 0x23, 0x07,")
    );
    assert_eq!(folder.run("-P", "out.i -DCOLOUR=1 out.h").0, 0);
    assert!(
        folder
            .read("out.i")
            .starts_with(b"const unsigned char pixels [ ]")
    );
    assert_eq!(
        folder.read("out.d"),
        b"out.spv: my\\ shader.hlsl \\\n  colour\\ one.h\n"
    );
}

#[test]
fn nothing_remains_of_a_longer_file_that_it_replaces() {
    let folder = Folder::new();
    folder.write("old.spv", [1; 10_000]);
    for output in ["old.spv", "new.spv"] {
        assert_eq!(
            folder
                .run("my shader.hlsl", &format!("-T ps_6_0 -Fo {output}"))
                .0,
            0
        );
    }
    assert_eq!(folder.read("old.spv"), folder.read("new.spv"));
}

#[test]
fn utf_16_and_ir_inputs_give_the_same_module() {
    let folder = Folder::new();
    folder.write(
        "wide.hlsl",
        format!("\u{feff}{SHADER}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    folder.write(
        "printed.ir",
        folder.run("my shader.hlsl", "-T ps_6_0 --emit ir").1,
    );
    let module = |input| {
        assert_eq!(folder.run(input, "-T ps_6_0 -Fo out.spv").0, 0);
        folder.read("out.spv")
    };
    assert_eq!(module("wide.hlsl"), module("my shader.hlsl"));
    assert_eq!(module("printed.ir"), module("my shader.hlsl"));
}

#[test]
fn errors_in_the_source_give_1_and_wrong_usage_gives_2() {
    let folder = Folder::new();
    for (input, flags, code, message) in [
        (
            "my shader.hlsl",
            "-T ps_6_0 -E other -Fo out.spv",
            1,
            "`other` is not defined",
        ),
        ("absent.hlsl", "-T ps_6_0", 2, "cannot read `absent.hlsl`"),
        ("my shader.hlsl", "-E main", 2, "no profile"),
        ("my shader.hlsl", "-T ps_7_0", 2, "unknown profile"),
        (
            "my shader.hlsl",
            "-T ps_6_0 -fvk-what",
            2,
            "unknown flag `-fvk-what`",
        ),
        (
            "my shader.hlsl",
            "-T ps_6_0 -Zs",
            2,
            "`-Zs` is not implemented",
        ),
        ("my shader.hlsl", "-T ps_6_0 -HV 2015", 2, "takes 2016"),
        ("my shader.hlsl", "-T ps_6_0 -Fo", 2, "`-Fo` needs a value"),
    ] {
        let (found, printed) = folder.run(input, flags);
        assert!(
            found == code && printed.contains(message),
            "{flags}: {found} {printed}"
        );
    }
    assert!(!folder.0.path().join("out.spv").exists());
}

#[test]
fn an_unwritable_standard_error_changes_no_exit_code() {
    let folder = Folder::new();
    folder.write("wrong.hlsl", "wrong");
    for (input, code) in [("wrong.hlsl", 1), ("--wrong", 2)] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
        command.current_dir(&folder.0).args(["-T", "ps_6_0", input]);
        command.stderr(std::fs::File::create("/dev/full").unwrap());
        assert_eq!(command.status().unwrap().code(), Some(code));
    }
}
