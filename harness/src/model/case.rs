//! What the runner needs from a case, whichever format it was read from:
//! [`Case::shaders`] → compile → [`Case::plan`] → execute → [`Case::judge`].

use crate::model::device::DeviceInfo;
use crate::model::modes::ModeCell;
use crate::model::outcome::{Kind, Outcome, SkipCause};
use crate::model::plan::{Module, Plan, Readback};
use crate::model::source::{Language, Source};
use crate::model::values::{self, NamedValues};
use crate::spirv::reflect::{Number, Scalar};
use hlslc::builtins::{Builtin, Direction, Stage};
use std::path::{Path, PathBuf};

/// The [weakness](Case::weakness) of a case that compares nothing.
pub(crate) const NO_CHECK: &str = "it ran, and checks nothing";

pub(crate) trait Case: Send + Sync {
    /// The name is unique in a run, and the same on every machine.
    fn name(&self) -> &str;

    /// The file that holds the case. A case that a program made has none.
    fn path(&self) -> Option<&Path>;

    /// Every file that decides the result: the case, its shaders and its golden.
    fn files(&self) -> Vec<PathBuf>;

    /// The builtins that the case claims to check.
    fn proves(&self) -> &[Cell] {
        &[]
    }

    /// The modes and decorations that the case claims to check.
    fn proves_modes(&self) -> &[ModeCell] {
        &[]
    }

    /// The features and extensions that the case itself says it needs.
    fn requirements(&self) -> &[String] {
        &[]
    }

    /// The shaders for `device`, in the order that [`Case::plan`] takes their modules. A shader
    /// that is written in both languages comes in `language`.
    fn shaders(&self, language: Language, device: &DeviceInfo) -> Result<Vec<Source>, NotRun>;

    fn plan(&self, modules: Vec<Module>, device: &DeviceInfo) -> Result<Plan, NotRun>;

    /// What is wrong in the readback, which for a pass is nothing.
    fn judge(&self, plan: &Plan, readback: &Readback, device: &DeviceInfo) -> Vec<Mismatch>;

    /// Why a pass of this case shows little more than that nothing crashed, if that is so.
    fn weakness(&self, _device: &DeviceInfo) -> Option<&'static str> {
        None
    }

    /// Whether anything but its author vouches for the expected values.
    fn is_confirmed(&self) -> bool {
        true
    }

    /// The whole readback as named, typed values, for a person to look at after a mismatch. No two
    /// have one name.
    fn values<'a>(
        &'a self,
        plan: &Plan,
        readback: &'a Readback,
        _device: &DeviceInfo,
    ) -> Vec<NamedValues<'a>> {
        values::by_reflection(plan, readback)
    }

    /// Whether, with validation off, the case is tried on a device that lacks a
    /// [guarantee](crate::spirv::guarantees) which only its shaders ask for. Amber does that.
    fn is_tried_without_guarantees(&self) -> bool {
        false
    }

    /// Why the case itself expects to fail on `device`, as with lit's `XFAIL`.
    fn expected_failure(&self, _device: &DeviceInfo) -> Option<String> {
        None
    }
}

/// One builtin in one stage and direction, shown as `InstanceIndex/vertex/in`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// The builtin's number in SPIR-V.
    pub builtin: u32,
    pub stage: Stage,
    pub direction: Direction,
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = Builtin::by_number(self.builtin).map_or("?", |builtin| builtin.name);
        let direction = match self.direction {
            Direction::In => "in",
            Direction::Out => "out",
        };
        write!(f, "{name}/{}/{direction}", self.stage.name())
    }
}

/// Why a case gives no sources, or no plan.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum NotRun {
    /// The case does not apply to this device or compiler. The text names what is missing.
    Skip(SkipCause, String),
    /// The modules do not fit the case: an entry point or a resource is missing, or has another
    /// type.
    Fail(String),
    /// The case names something that does not exist, which only a device could show.
    Unreadable(String),
}

impl NotRun {
    pub fn device_lacks(what: &str) -> NotRun {
        NotRun::Skip(SkipCause::Device, format!("the device lacks {what}"))
    }
}

impl std::fmt::Display for NotRun {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (NotRun::Skip(_, why) | NotRun::Fail(why) | NotRun::Unreadable(why)) = self;
        f.write_str(why)
    }
}

/// For the formats that have no twins: a compiler of GLSL cannot take their HLSL.
pub(crate) fn check_needs_no_twin(sources: &[Source], language: Language) -> Result<(), NotRun> {
    let is_hlsl = |source: &Source| source.language() == Some(Language::Hlsl);
    if language == Language::Glsl && sources.iter().any(is_hlsl) {
        let why = "the case has HLSL, and no GLSL twin";
        return Err(NotRun::Skip(SkipCause::Compiler, why.into()));
    }
    Ok(())
}

impl From<NotRun> for Outcome {
    fn from(not_run: NotRun) -> Outcome {
        match not_run {
            NotRun::Skip(cause, why) => Outcome::skip(cause, why),
            NotRun::Fail(why) => Outcome::new(Kind::Interface, why),
            NotRun::Unreadable(why) => Outcome::new(Kind::Unreadable, why),
        }
    }
}

/// One readback that is not as expected.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mismatch {
    /// The buffer, target or rule.
    pub subject: String,
    /// The text for a person: where the values differ and how many do, the expected and actual
    /// values with their bits, and the rule.
    pub message: String,
    pub pictures: Option<Pictures>,
    /// Empty where the rule is not about single numbers, as for a set.
    pub numbers: WrongNumbers,
    /// Whether the check itself is at fault, so that nothing is known of the readback.
    pub is_bad_check: bool,
}

impl Mismatch {
    pub fn new(subject: &str, message: String) -> Mismatch {
        Mismatch {
            subject: subject.to_owned(),
            message,
            ..Mismatch::default()
        }
    }

    pub fn bad_check(subject: &str, message: String) -> Mismatch {
        Mismatch {
            is_bad_check: true,
            ..Mismatch::new(subject, message)
        }
    }
}

/// The first numbers of a mismatch that break its rule.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WrongNumbers(pub Vec<WrongNumber>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WrongNumber {
    /// Tells the number from the others of its mismatch.
    pub place: usize,
    pub actual_bits: u64,
    /// From the expected value. It is infinite where either value is not finite.
    pub distance: f64,
    /// The distance that stands for 1.0: 255 for a byte of a colour, and 1 for a float.
    pub unit: f64,
}

impl WrongNumbers {
    const MOST: usize = 1 << 20;

    pub fn push_float(&mut self, place: usize, expected: f64, actual: f64) {
        self.push(place, expected, actual, 1.0);
    }

    pub fn push_scalar(&mut self, place: usize, expected: f64, actual: f64, scalar: Scalar) {
        let unit = match scalar.number {
            Number::Float => 1.0,
            _ => 2f64.powi(scalar.bits.into()) - 1.0,
        };
        self.push(place, expected, actual, unit);
    }

    fn push(&mut self, place: usize, expected: f64, actual: f64, unit: f64) {
        if self.0.len() < WrongNumbers::MOST {
            self.0.push(WrongNumber {
                place,
                actual_bits: actual.to_bits(),
                distance: (expected - actual).abs().min(f64::INFINITY),
                unit,
            });
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pictures {
    pub expected: image::RgbaImage,
    pub actual: image::RgbaImage,
    pub difference: image::RgbaImage,
    /// The expected and the actual alpha in grey, where those differ. The others show no alpha.
    pub alpha: Option<[image::RgbaImage; 2]>,
}
