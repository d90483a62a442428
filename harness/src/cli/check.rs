//! `shaderproof check`.

use crate::model::exit::Exit;
use crate::model::plan::Module;
use crate::spirv::check::{Finding, check};
use crate::support::files;
use crate::support::text::{complain, counted, plain, say};
use rspirv::spirv::MAGIC_NUMBER;
use std::path::{Path, PathBuf};

#[derive(clap::Args, Debug)]
pub(super) struct Arguments {
    /// Binary SPIR-V, from any compiler
    #[arg(value_name = "MODULE.spv", required = true)]
    modules: Vec<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> Exit {
    let (mut broken, mut unreadable) = (0, 0);
    for path in &arguments.modules {
        let name = plain(&path.display().to_string());
        match check_file(path) {
            Ok(findings) => {
                for finding in &findings {
                    say!("{name}: error: {finding}");
                }
                broken += findings.len();
            }
            Err(why) => {
                complain!("error: {name}: {why}");
                unreadable += 1;
            }
        }
    }
    say!(
        "{} checked, {} broken",
        counted(arguments.modules.len() - unreadable, "module"),
        counted(broken, "rule")
    );
    match (unreadable, broken) {
        (0, 0) => Exit::AsExpected,
        (0, _) => Exit::Regression,
        _ => Exit::Usage,
    }
}

fn check_file(path: &Path) -> Result<Vec<Finding>, String> {
    let mut bytes = files::read(path, Module::MAX_FILE_BYTES).map_err(|error| error.to_string())?;
    if bytes.starts_with(&MAGIC_NUMBER.to_be_bytes()) {
        bytes.chunks_exact_mut(4).for_each(<[u8]>::reverse);
    }
    let module =
        Module::from_bytes(&bytes).map_err(|_| "this is not a whole, binary SPIR-V module")?;
    check(&module.words)
}
