//! What to compile for.

mod flags;

pub use flags::HELP;

use crate::builtins::Stage;
use crate::vocabulary::RegisterClass;

/// What to compile for, read from DXC's flags by [`Options::parse`].
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `None` for a `lib_` profile.
    pub(crate) stage: Option<Stage>,
    /// The x of shader model 6.x.
    pub(crate) shader_model: u32,
    pub(crate) entry: String,
    pub(crate) entry_name_in_module: Option<String>,
    pub(crate) defines: Vec<String>,
    pub(crate) include_folders: Vec<String>,
    pub(crate) language: Language,
    pub(crate) optimise: bool,
    pub(crate) native_16_bit: bool,
    pub(crate) row_major: bool,
    pub(crate) ieee_strict: bool,
    pub(crate) finite_math: bool,
    pub(crate) denormals: Option<Denormals>,
    pub(crate) hide_warnings: bool,
    pub(crate) warnings_are_errors: bool,
    pub(crate) allow_missing_return: bool,
    pub(crate) warn_of_shifted_literals: bool,
    /// The x of SPIR-V 1.x.
    pub(crate) spirv_minor: u8,
    /// Whether the module is for a linker, and not for Vulkan.
    pub(crate) is_universal: bool,
    pub(crate) vulkan_memory_model: bool,
    pub(crate) debug: DebugOptions,
    /// The extensions that may be used; `None` allows all.
    pub(crate) extensions: Option<Vec<String>>,
    pub(crate) layout: LayoutFlag,
    pub(crate) legacy_buffer_matrix_order: bool,
    pub(crate) bindings: Bindings,
    pub(crate) unknown_image_format: bool,
    pub(crate) invert_y: bool,
    pub(crate) dx_position_w: bool,
    pub(crate) subtract_base_vertex: bool,
    pub(crate) subtract_base_instance: bool,
    pub(crate) alphabetical_locations: bool,
    pub(crate) pack_signatures: bool,
    pub(crate) preserve_bindings: bool,
    pub(crate) preserve_interface: bool,
    pub(crate) reflect: bool,
    pub(crate) maximal_reconvergence: bool,
    pub(crate) static_builtins_only: bool,
    pub(crate) emit: Emit,
    pub(crate) input_is_ir: bool,
    /// Replaces the usual sequence of passes.
    pub(crate) passes: Option<Vec<String>>,
    pub(crate) stop_after_pass: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Language {
    Hlsl2016,
    Hlsl2017,
    Hlsl2018,
    #[default]
    Hlsl2021,
    Hlsl202x,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Denormals {
    Preserve,
    FlushToZero,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum LayoutFlag {
    #[default]
    Relaxed,
    Gl,
    Dx,
    Scalar,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Emit {
    #[default]
    Spirv,
    Ir,
    Hlsl,
    Preprocessed,
    PassList,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bindings {
    pub shifts: Vec<Shift>,
    pub shift_implicit: bool,
    pub default_space: u32,
    pub registers: Vec<(BoundRegister, Slot)>,
    pub globals: Option<Slot>,
    pub resource_heap: Option<Slot>,
    pub sampler_heap: Option<Slot>,
    pub counter_heap: Option<Slot>,
    pub flatten_arrays: bool,
}

/// What a module tells a debugger.
#[derive(Clone, Debug, Default)]
pub(crate) struct DebugOptions {
    /// The names of the source files.
    pub files: bool,
    /// The text of the source files.
    pub source: bool,
    pub lines: bool,
    /// Functions and variables. Files and lines are then given in the same extended instructions.
    pub variables: bool,
    /// The compiler's name and `flags`.
    pub tool: bool,
    pub flags: String,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shift {
    pub class: RegisterClass,
    pub amount: u32,
    /// `None` for every space.
    pub space: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BoundRegister {
    pub class: RegisterClass,
    pub number: u32,
    pub space: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    pub set: u32,
    pub binding: u32,
}

/// A flag that is unknown, malformed or not implemented.
#[derive(Debug)]
pub struct UsageError(String);

impl std::fmt::Display for UsageError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UsageError {}

impl Options {
    /// Reads DXC's flags and `--emit`, without the input file and `-Fo`.
    pub fn parse<S: AsRef<str>>(flags: &[S]) -> Result<Options, UsageError> {
        let command = CommandLine::parse(flags)?;
        match command.input {
            Some(input) => Err(UsageError(format!("`{input}` is not a flag"))),
            None => Ok(command.options),
        }
    }

    /// Whether `-fspv-extension` names this one, rather than only allowing it by default.
    pub(crate) fn asks_for(&self, extension: &str) -> bool {
        self.extensions
            .iter()
            .flatten()
            .any(|name| name == extension)
    }
}

/// The `hlslc` program's arguments: the options, and the files that they name.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct CommandLine {
    pub options: Options,
    pub input: Option<String>,
    pub output: Option<String>,
    pub disassembly: Option<String>,
    pub header: Option<String>,
    pub header_variable: Option<String>,
    pub diagnostics_file: Option<String>,
    pub dependencies: Dependencies,
    pub dependency_file: Option<String>,
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dependencies {
    #[default]
    No,
    /// `-M`
    Only,
    /// `-MD`
    Also,
}

impl CommandLine {
    pub fn emits_spirv(&self) -> bool {
        self.options.emit == Emit::Spirv
    }

    pub fn needs_input(&self) -> bool {
        self.options.emit != Emit::PassList
    }

    pub fn entry(&self) -> &str {
        &self.options.entry
    }
}
