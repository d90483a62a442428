//! Fills the folder that it is given with a corpus for each target, from the suite and the tests of
//! this checkout.

use shaderproof::fuzzing::{Example, examples};
use shaderproof_fuzz::{NEXT_FILE, compile, flags};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Result;
use std::path::{Path, PathBuf};

struct Corpus(PathBuf);

impl Corpus {
    /// Under a name that its contents decide, so that each is there once.
    fn add(&self, target: &str, input: impl AsRef<[u8]>) -> Result<()> {
        let mut hasher = DefaultHasher::new();
        input.as_ref().hash(&mut hasher);
        std::fs::create_dir_all(self.0.join(target))?;
        std::fs::write(
            self.0
                .join(target)
                .join(format!("seed-{:016x}", hasher.finish())),
            input,
        )
    }

    /// Adds a shader, with the IR and the SPIR-V that it compiles to.
    fn add_shader(&self, source: &str) -> Result<()> {
        self.add("hlsl", source)?;
        let flags = flags(source);
        if let Ok(ir) = compile(
            source,
            "",
            &[&flags[..], &["-passes=", "--emit", "ir"]].concat(),
        ) {
            self.add("ir", ir)?;
        }
        compile(source, "", &flags).map_or(Ok(()), |module| self.add("spirv", module))
    }
}

fn texts(folder: &Path, extension: &str) -> Result<Vec<String>> {
    let paths = std::fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths
        .iter()
        .filter(|path| path.extension() == Some(extension.as_ref()))
        .map(std::fs::read_to_string)
        .collect()
}

fn main() -> Result<()> {
    let corpus = Corpus(
        std::env::args_os()
            .nth(1)
            .expect("usage: seed FOLDER")
            .into(),
    );
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("it is in a checkout");
    for Example {
        case,
        golden,
        shaders,
        twins,
    } in examples(&root.join("suites"))
    {
        corpus.add("case", [case, golden].join(NEXT_FILE))?;
        for (flags, text) in shaders {
            corpus.add_shader(&format!("//--- suite: {}\n{text}", flags.join(" ")))?;
        }
        twins
            .iter()
            .try_for_each(|module| corpus.add("spirv", module))?;
    }
    for folder in [
        "compiler/tests/shaders",
        "compiler/tests/diagnostics",
        "harness/fuzz/seeds",
    ] {
        for section in texts(&root.join(folder), "hlsl")?
            .iter()
            .flat_map(|text| text.split("//--- ").skip(1))
        {
            corpus.add_shader(&format!("//--- {section}"))?;
        }
    }
    for (target, folder, extension) in [
        ("ir", "compiler/tests/passes", "ir"),
        ("lit", "harness/tests/it/runner/fixtures", "test"),
        ("lit", "harness/fuzz/seeds", "test"),
        ("case", "harness/fuzz/seeds", "yaml"),
        ("amber", "harness/tests/it/runner/amber", "amber"),
        ("amber", "harness/tests/it/runner/amber", "vkscript"),
    ] {
        texts(&root.join(folder), extension)?
            .iter()
            .try_for_each(|text| corpus.add(target, text))?;
    }
    Ok(())
}
