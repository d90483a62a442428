//! What the runner needs from a case, whichever format it was read from:
//! [`Case::shaders`] → compile → [`Case::plan`] → execute → [`Case::judge`].

use crate::model::device::DeviceInfo;
use crate::model::plan::{Module, Plan, Readback};
use hlslc::builtins::{Builtin, Direction, Stage};
use std::path::{Path, PathBuf};

pub trait Case: Send + Sync {
    /// Unique in a run, and the same on every machine.
    fn name(&self) -> &str;

    fn path(&self) -> &Path;

    /// Every file that decides the result: the case, its shaders and its golden.
    fn files(&self) -> Vec<PathBuf>;

    /// The builtins that it claims to check.
    fn proves(&self) -> &[Cell] {
        &[]
    }

    /// Modules that take the place of compiling, in a case that replays them.
    fn modules(&self) -> Option<&[Module]> {
        None
    }

    /// What to compile for `device`, in the order that [`Case::plan`] takes the modules.
    fn shaders(&self, language: Language, device: &DeviceInfo) -> Result<Vec<Source>, NotRun>;

    fn plan(&self, modules: Vec<Module>, device: &DeviceInfo) -> Result<Plan, NotRun>;

    /// Empty for a pass.
    fn judge(&self, plan: &Plan, readback: &Readback, device: &DeviceInfo) -> Vec<Mismatch>;

    /// Why the file itself expects to fail on `device`, as with lit's `XFAIL`.
    fn expected_failure(&self, _device: &DeviceInfo) -> Option<String> {
        None
    }
}

/// One builtin in one stage and direction, shown as `InstanceIndex/vertex/in`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// Its number in SPIR-V.
    pub builtin: u32,
    pub stage: Stage,
    pub direction: Direction,
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = Builtin::by_number(self.builtin).map_or("?", |builtin| builtin.name);
        write!(
            f,
            "{name}/{}/{}",
            self.stage.name(),
            if self.direction == Direction::In {
                "in"
            } else {
                "out"
            }
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Hlsl,
    /// The case's twin.
    Glsl,
}

/// One module to compile.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub language: Language,
    /// Names it in messages, and is where includes start. A section of a lit file is not on disk.
    pub path: PathBuf,
    pub text: String,
    /// Files that `#include` finds before those on disk, by path.
    pub virtual_files: Vec<(PathBuf, String)>,
    /// `None` for a library of several entry points.
    pub stage: Option<Stage>,
    /// DXC's flags, without the input and `-Fo`. For GLSL only `-D` and `-fspv-target-env` count.
    pub flags: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NotRun {
    /// It does not apply to this device or language. Names what is missing.
    Skip(String),
    /// The modules do not fit the case: an entry point or a resource is missing, or has another type.
    Fail(String),
}

/// One readback that is not as expected.
#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    /// The buffer, target or rule.
    pub subject: String,
    /// For a person: where, the expected and actual values with their bits, the rule, and how many differ.
    pub message: String,
    pub pictures: Option<Pictures>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pictures {
    pub expected: image::RgbaImage,
    pub actual: image::RgbaImage,
    pub difference: image::RgbaImage,
}
