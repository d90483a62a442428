//! DXC's command line. Its syntax (one dash or a slash, values joined or apart) is not one that
//! argument parsers take.

use super::*;

#[doc(hidden)]
pub const HELP: &str = include_str!("help.txt");

type Result<T> = std::result::Result<T, UsageError>;

fn fail<T>(message: String) -> Result<T> {
    Err(UsageError(message))
}

/// Flags whose value may be joined to them. A name comes before any that is its prefix.
const JOINABLE: &[&str] = &[
    "HV", "MF", "Fo", "Fc", "Fh", "Fe", "Fi", "Vn", "T", "E", "D", "I",
];

/// What `-fspv-extension` takes: the names that DXC does, and those that builtins need.
const EXTENSIONS: &str = include_str!("extensions.txt");

/// Flags that change nothing in the SPIR-V that `hlslc` writes. `help.txt` lists them.
const HARMLESS: &[&str] = &[
    "spirv",
    "nologo",
    "Vd",
    "Ges",
    "Gfa",
    "Gfp",
    "all-resources-bound",
    "all_resources_bound",
    "res-may-alias",
    "Qstrip_debug",
    "Qstrip_reflect",
    "Qstrip_priv",
    "Qstrip_rootsignature",
    "Qunused-arguments",
    "fspv-fix-func-call-arguments",
    "fspv-reduce-load-size",
    "Qembed_debug",
    "pack-prefix-stable",
    "pack_prefix_stable",
    "enable-payload-qualifiers",
    "disable-payload-qualifiers",
    "fdiagnostics-show-option",
    "fno-diagnostics-show-option",
];

/// DXC's flags that would change the output, by prefix.
const NOT_IMPLEMENTED: &[(&str, &str)] = &[
    ("Zs", "separate debug files"),
    ("Fd", "separate debug files"),
    ("fspv-use-descriptor-heap", "`SPV_EXT_descriptor_heap`"),
    ("Oconfig", "spirv-opt recipes"),
    ("Gec", "Direct3D 9's syntax"),
];

impl CommandLine {
    pub fn parse<S: AsRef<str>>(arguments: &[S]) -> Result<CommandLine> {
        let all = arguments.iter().map(AsRef::as_ref);
        let mut arguments = all.clone();
        let options = Options {
            entry: "main".into(),
            optimise: true,
            warn_of_shifted_literals: true,
            ..Options::default()
        };
        let mut reader = FlagReader {
            rest: &mut arguments,
            command: CommandLine {
                options,
                ..Default::default()
            },
            has_profile: false,
            asks_for_debug: false,
        };
        while let Some(argument) = reader.rest.next() {
            reader.argument(argument)?;
        }
        let mut command = reader.finish()?;
        let debug = &mut command.options.debug;
        if debug.tool || debug.variables {
            debug.flags = all.collect::<Vec<_>>().join(" ");
        }
        Ok(command)
    }
}

struct FlagReader<'r, 's> {
    rest: &'r mut dyn Iterator<Item = &'s str>,
    command: CommandLine,
    has_profile: bool,
    /// Whether `-Zi` is given, which `-fspv-debug` overrules.
    asks_for_debug: bool,
}

impl<'s> FlagReader<'_, 's> {
    fn argument(&mut self, argument: &'s str) -> Result<()> {
        // `/Zpr` is a flag and `/shaders/a.hlsl` is a file.
        let slashed = argument
            .strip_prefix('/')
            .filter(|flag| !flag.contains(['/', '.']));
        let Some(flag) = argument
            .strip_prefix("--")
            .or(argument.strip_prefix('-'))
            .or(slashed)
        else {
            return match self.command.input.replace(argument.to_owned()) {
                // The older spelling, `-P OUTPUT INPUT`.
                Some(first)
                    if self.command.options.emit == Emit::Preprocessed
                        && self.command.output.is_none() =>
                {
                    self.command.output = Some(first);
                    Ok(())
                }
                Some(first) => fail(format!("two input files: `{first}` and `{argument}`")),
                None => Ok(()),
            };
        };
        if self.switch(flag)? {
            return Ok(());
        }
        if let Some((_, feature)) = NOT_IMPLEMENTED
            .iter()
            .find(|(prefix, _)| flag.starts_with(prefix))
        {
            return fail(format!(
                "`{argument}` is not implemented: hlslc does not support {feature}"
            ));
        }
        let (name, joined) = match JOINABLE.iter().find(|name| flag.starts_with(**name)) {
            Some(name) => (
                *name,
                Some(flag[name.len()..].trim_start_matches('=')).filter(|rest| !rest.is_empty()),
            ),
            None => flag
                .split_once('=')
                .map_or((flag, None), |(name, value)| (name, Some(value))),
        };
        self.valued(name, joined, argument)
    }

    fn switch(&mut self, flag: &str) -> Result<bool> {
        let options = &mut self.command.options;
        let mut layout = |layout| match std::mem::replace(&mut options.layout, layout) {
            earlier if earlier == LayoutFlag::Relaxed || earlier == layout => Ok(()),
            _ => fail("only one of the `-fvk-use-*-layout` flags may be given".into()),
        };
        match flag {
            "fvk-use-gl-layout" => layout(LayoutFlag::Gl)?,
            "fvk-use-dx-layout" => layout(LayoutFlag::Dx)?,
            "fvk-use-scalar-layout" => layout(LayoutFlag::Scalar)?,
            "O0" | "Od" | "fcgl" => options.optimise = false,
            "O1" | "O2" | "O3" => options.optimise = true,
            "enable-16bit-types" => options.native_16_bit = true,
            "Zpr" => options.row_major = true,
            "Zpc" => options.row_major = false,
            "Gis" => options.ieee_strict = true,
            "ffinite-math-only" => options.finite_math = true,
            "fno-finite-math-only" => options.finite_math = false,
            "Zi" => self.asks_for_debug = true,
            "fspv-use-vulkan-memory-model" => options.vulkan_memory_model = true,
            "pack-optimized" | "pack_optimized" => options.pack_signatures = true,
            "no-warnings" | "w" => options.hide_warnings = true,
            "Wno-return-type" => options.allow_missing_return = true,
            "Wreturn-type" => options.allow_missing_return = false,
            "Wambig-lit-shift" => options.warn_of_shifted_literals = true,
            "Wno-error" => options.warnings_are_errors = false,
            "Wno-ambig-lit-shift" => options.warn_of_shifted_literals = false,
            "WX" | "Werror" => options.warnings_are_errors = true,
            "fspv-use-legacy-buffer-matrix-order" => options.legacy_buffer_matrix_order = true,
            "fspv-use-unknown-image-format" => options.unknown_image_format = true,
            "fspv-flatten-resource-arrays" => options.bindings.flatten_arrays = true,
            "fspv-preserve-bindings" => options.preserve_bindings = true,
            "fspv-preserve-interface" => options.preserve_interface = true,
            "fspv-reflect" => options.reflect = true,
            "fspv-enable-maximal-reconvergence" => options.maximal_reconvergence = true,
            "fvk-auto-shift-bindings" => options.bindings.shift_implicit = true,
            "fvk-invert-y" => options.invert_y = true,
            "fvk-use-dx-position-w" => options.dx_position_w = true,
            "fvk-support-nonzero-base-vertex" => options.subtract_base_vertex = true,
            "fvk-support-nonzero-base-instance" => options.subtract_base_instance = true,
            "static-builtins-only" => options.static_builtins_only = true,
            "from-ir" => options.input_is_ir = true,
            "list-passes" => options.emit = Emit::PassList,
            "P" => options.emit = Emit::Preprocessed,
            "M" => self.command.dependencies = Dependencies::Only,
            "MD" => self.command.dependencies = Dependencies::Also,
            _ => return Ok(HARMLESS.contains(&flag) || flag.starts_with('W')),
        }
        Ok(true)
    }

    fn valued(&mut self, name: &str, mut joined: Option<&'s str>, argument: &str) -> Result<()> {
        let mut value = || match joined.take().or_else(|| self.rest.next()) {
            Some(value) => Ok(value),
            None => fail(format!("`{argument}` needs a value")),
        };
        let bad = |value: &str, wanted: &str| {
            UsageError(format!("`-{name}` takes {wanted}, not `{value}`"))
        };
        let number = |value: &str| {
            value
                .parse::<u32>()
                .map_err(|_| bad(value, "a number that is not negative"))
        };
        let command = &mut self.command;
        let options = &mut command.options;
        match name {
            "T" => {
                (options.stage, options.shader_model) = profile(value()?)?;
                self.has_profile = true;
            }
            "E" => options.entry = value()?.into(),
            "D" => options.defines.push(value()?.into()),
            "I" => options.include_folders.push(value()?.into()),
            "Fo" | "Fi" => command.output = Some(value()?.into()),
            "Fc" => command.disassembly = Some(value()?.into()),
            "Fh" => command.header = Some(value()?.into()),
            "Vn" => command.header_variable = Some(value()?.into()),
            "Fe" => command.diagnostics_file = Some(value()?.into()),
            "MF" => command.dependency_file = Some(value()?.into()),
            "HV" => {
                options.language = match value()? {
                    "2016" => Language::Hlsl2016,
                    "2017" => Language::Hlsl2017,
                    "2018" => Language::Hlsl2018,
                    "2021" => Language::Hlsl2021,
                    "202x" => Language::Hlsl202x,
                    other => return Err(bad(other, "2016, 2017, 2018, 2021 or 202x")),
                }
            }
            "denorm" => {
                options.denormals = match value()? {
                    "any" => None,
                    "preserve" => Some(Denormals::Preserve),
                    "ftz" => Some(Denormals::FlushToZero),
                    other => return Err(bad(other, "any, preserve or ftz")),
                }
            }
            "fspv-target-env" => {
                let target = value()?;
                options.is_universal = target == "universal1.5";
                options.spirv_minor = match target {
                    "vulkan1.0" => 0,
                    "vulkan1.1" => 3,
                    "vulkan1.1spirv1.4" => 4,
                    "vulkan1.2" | "universal1.5" => 5,
                    "vulkan1.3" => 6,
                    other => {
                        return Err(bad(
                            other,
                            "vulkan1.0 to vulkan1.3, vulkan1.1spirv1.4 or universal1.5",
                        ));
                    }
                }
            }
            "fspv-extension" => match value()? {
                known if EXTENSIONS.lines().any(|name| name == known) => {
                    options
                        .extensions
                        .get_or_insert_default()
                        .push(known.into());
                }
                other => {
                    return Err(bad(
                        other,
                        "`KHR` or the name of an extension that hlslc knows",
                    ));
                }
            },
            "fspv-debug" => {
                let debug = &mut options.debug;
                let category = value()?;
                match category {
                    "file" => {}
                    "tool" => debug.tool = true,
                    "source" => debug.source = true,
                    "line" => (debug.source, debug.lines) = (true, true),
                    "vulkan" => (debug.lines, debug.variables) = (true, true),
                    "vulkan-with-source" => {
                        (debug.source, debug.lines, debug.variables) = (true, true, true)
                    }
                    other => {
                        return Err(bad(
                            other,
                            "file, source, line, tool, vulkan or vulkan-with-source",
                        ));
                    }
                }
                debug.files |= category != "tool";
            }
            "fspv-entrypoint-name" => options.entry_name_in_module = Some(value()?.into()),
            "fspv-max-id" | "fdiagnostics-format" | "ferror-limit" | "encoding" => drop(value()?),
            "fvk-stage-io-order" => {
                options.alphabetical_locations = match value()? {
                    "alpha" => true,
                    "decl" => false,
                    other => return Err(bad(other, "alpha or decl")),
                }
            }
            "fvk-b-shift" | "fvk-t-shift" | "fvk-s-shift" | "fvk-u-shift" => {
                let amount = number(value()?)?;
                let space = Some(value()?)
                    .filter(|space| !space.eq_ignore_ascii_case("all"))
                    .map(number)
                    .transpose()?;
                let class = match name {
                    "fvk-b-shift" => RegisterClass::ConstantBuffer,
                    "fvk-t-shift" => RegisterClass::ShaderResource,
                    "fvk-s-shift" => RegisterClass::Sampler,
                    _ => RegisterClass::UnorderedAccess,
                };
                options.bindings.shifts.push(Shift {
                    class,
                    amount,
                    space,
                });
            }
            "fvk-bind-register" | "vkbr" => {
                let text = value()?;
                let class = text
                    .chars()
                    .next()
                    .and_then(RegisterClass::from_letter)
                    .filter(|class| class.holds_resources());
                let class = class.ok_or_else(|| bad(text, "a register such as t0"))?;
                let register = BoundRegister {
                    class,
                    number: number(&text[1..])?,
                    space: number(value()?)?,
                };
                let binding = number(value()?)?;
                options.bindings.registers.push((
                    register,
                    Slot {
                        binding,
                        set: number(value()?)?,
                    },
                ));
            }
            "fvk-bind-globals"
            | "fvk-bind-resource-heap"
            | "fvk-bind-sampler-heap"
            | "fvk-bind-counter-heap" => {
                let slot = match name {
                    "fvk-bind-globals" => &mut options.bindings.globals,
                    "fvk-bind-resource-heap" => &mut options.bindings.resource_heap,
                    "fvk-bind-sampler-heap" => &mut options.bindings.sampler_heap,
                    _ => &mut options.bindings.counter_heap,
                };
                *slot = Some(Slot {
                    binding: number(value()?)?,
                    set: number(value()?)?,
                });
            }
            "auto-binding-space" => options.bindings.default_space = number(value()?)?,
            "emit" => {
                options.emit = match value()? {
                    "spirv" => Emit::Spirv,
                    "ir" => Emit::Ir,
                    "hlsl" => Emit::Hlsl,
                    other => return Err(bad(other, "spirv, ir or hlsl")),
                }
            }
            "passes" => {
                options.passes = Some(
                    value()?
                        .split(',')
                        .filter(|s| !s.is_empty())
                        .map(Into::into)
                        .collect(),
                )
            }
            "stop-after-pass" => options.stop_after_pass = Some(number(value()?)? as usize),
            _ => return fail(format!("unknown flag `{argument}`")),
        }
        Ok(())
    }

    fn finish(mut self) -> Result<CommandLine> {
        let command = &mut self.command;
        let options = &mut command.options;
        options.input_is_ir |= command
            .input
            .as_ref()
            .is_some_and(|input| input.to_ascii_lowercase().ends_with(".ir"));
        if self.asks_for_debug && !options.debug.files && !options.debug.tool {
            options.debug = DebugOptions {
                files: true,
                source: true,
                lines: true,
                tool: true,
                ..DebugOptions::default()
            };
        }
        if command.dependency_file.is_some() && command.dependencies == Dependencies::No {
            command.dependencies = Dependencies::Also;
        }
        if command.dependencies == Dependencies::Only {
            options.emit = Emit::Preprocessed;
        }
        if !self.has_profile
            && !options.input_is_ir
            && !matches!(options.emit, Emit::Preprocessed | Emit::PassList)
        {
            return fail("no profile: give one with `-T`, such as `-T cs_6_0`".into());
        }
        if self.has_profile && options.native_16_bit && options.shader_model < 2 {
            return fail("`-enable-16bit-types` needs shader model 6.2 or later".into());
        }
        if options.native_16_bit && options.language < Language::Hlsl2018 {
            return fail("`-enable-16bit-types` needs `-HV 2018` or later".into());
        }
        if !options.bindings.registers.is_empty() && !options.bindings.shifts.is_empty() {
            return fail(
                "`-fvk-bind-register` and the `-fvk-*-shift` flags exclude each other".into(),
            );
        }
        let positions_vertices = matches!(
            options.stage,
            None | Some(Stage::Vertex | Stage::Domain | Stage::Geometry | Stage::Mesh)
        );
        if options.invert_y && !positions_vertices {
            return fail("`-fvk-invert-y` is for vertex, domain, geometry and mesh shaders".into());
        }
        Ok(self.command)
    }
}

fn profile(text: &str) -> Result<(Option<Stage>, u32)> {
    let unknown = || {
        UsageError(format!(
            "unknown profile `{text}`: it should be like `ps_6_0`"
        ))
    };
    let [kind, major, minor] = text.split('_').collect::<Vec<_>>()[..] else {
        return Err(unknown());
    };
    let stage = Stage::all()
        .find(|stage| stage.profile() == kind)
        .ok_or_else(unknown)?;
    let stage = Some(stage).filter(|stage| !stage.is_ray_tracing());
    match (major, minor) {
        // DXC promotes the older models to 6.0.
        ("4" | "5", "0" | "1") => Ok((stage, 0)),
        ("6", "x") if stage.is_none() => Ok((stage, 15)),
        ("6", _) => Ok((
            stage,
            minor
                .parse()
                .ok()
                .filter(|minor| *minor <= 10)
                .ok_or_else(unknown)?,
        )),
        _ => Err(unknown()),
    }
}
