//! Interprets the `RUN` lines: `split-file`, `%dxc_target`, `%offloader`, `FileCheck` and
//! `imgdiff`.

use super::condition::Features;
use super::filecheck::Checks;
use super::imgdiff::{self, ImageCheck};
use super::lower::{self, Origins};
use super::pipeline::Pipeline;
use super::text::{Section, TestFile};
use super::unread::refuse_unread_checks;
use super::{Options, printing, results};
use crate::compile::flag_values;
use crate::model::case::Mismatch;
use crate::model::plan::{Plan, Readback, check_memory};
use crate::model::source::{Code, Source};
use crate::support::yaml::{self, Error};
use hlslc::builtins::Stage;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

const TARGET_FLAGS: [&str; 2] = ["-spirv", "-fspv-target-env=vulkan1.3"];

#[derive(Default)]
pub(super) struct Script {
    pub sources: Vec<Source>,
    /// The plan, without its modules.
    pub plan: Plan,
    pub invocations: Vec<Invocation>,
    /// Why this machine cannot hold the buffers, in which case the plan is not whole.
    pub memory_shortage: Option<String>,
    /// The other files that the test reads.
    pub inputs: Vec<PathBuf>,
}

/// One `%offloader`, with the checks on what it gives.
pub(super) struct Invocation {
    pub pipeline: Pipeline,
    origins: Origins,
    checks: Vec<Checks>,
    images: Vec<ImageCheck>,
}

impl Script {
    pub fn has_checks(&self) -> bool {
        self.invocations
            .iter()
            .any(|it| it.checks_output() || !it.pipeline.results.is_empty())
    }

    pub fn judge(&self, readback: &Readback) -> Vec<Mismatch> {
        let invocations = self.invocations.iter();
        let mismatches: Vec<_> = invocations.flat_map(|it| it.judge(readback)).collect();
        let why = if !mismatches.is_empty() || !self.has_checks() {
            return mismatches;
        } else if self.plan.passes.iter().all(|pass| pass.work.is_empty()) {
            "it dispatches, draws and traces nothing"
        } else if !self.invocations.iter().any(Invocation::checks_a_result) {
            "no shader or target can write to what `Results` compares"
        } else {
            return mismatches;
        };
        vec![Mismatch::bad_check(
            "Results",
            format!("the test checks nothing, since {why}"),
        )]
    }
}

impl Invocation {
    /// Whether `FileCheck` or `imgdiff` reads what it gives.
    fn checks_output(&self) -> bool {
        !(self.checks.is_empty() && self.images.is_empty())
    }

    fn checks_a_result(&self) -> bool {
        let is_written = |name| {
            self.pipeline
                .buffer_index(name)
                .is_ok_and(|it| self.origins.has(it))
        };
        let mut results = self.pipeline.results.iter();
        self.checks_output() || results.any(|it| is_written(&it.actual) || is_written(&it.expected))
    }

    fn judge(&self, readback: &Readback) -> Vec<Mismatch> {
        let buffers = match self.origins.buffers(&self.pipeline, readback) {
            Ok(buffers) => buffers,
            Err(why) => return vec![Mismatch::new("readback", why)],
        };
        let mut mismatches: Vec<_> = self
            .pipeline
            .results
            .iter()
            .filter_map(|it| results::judge(it, &buffers))
            .collect();
        if !self.checks.is_empty() {
            let printed = printing::print(&self.pipeline, &buffers);
            for checks in &self.checks {
                if let Err(failure) = checks.run(&printed) {
                    mismatches.push(*failure);
                }
            }
        }
        mismatches.extend(self.images.iter().filter_map(|image| image.judge(&buffers)));
        mismatches
    }
}

/// What an earlier command wrote to a file.
#[derive(Clone)]
enum Product {
    Text(Section),
    Module(usize),
    /// What the invocation with this index printed.
    Printed(usize),
    Picture {
        invocation: usize,
        buffer: String,
    },
}

/// An error of the `RUN` line itself, or one that has its own place.
enum RunLineError {
    Line(String),
    Placed(Error),
}

impl<T: Into<String>> From<T> for RunLineError {
    fn from(message: T) -> RunLineError {
        RunLineError::Line(message.into())
    }
}

struct Interpreter<'a> {
    file: &'a TestFile,
    options: &'a Options,
    /// The files so far, by their names in the `RUN` lines, with `%t` left in.
    products: HashMap<String, Product>,
    /// The lines of the file that a `FileCheck` took as directives.
    read_checks: HashSet<usize>,
    script: Script,
}

impl Script {
    pub fn read(file: &TestFile, features: &Features, options: &Options) -> Result<Script, Error> {
        let mut interpreter = Interpreter {
            file,
            options,
            products: HashMap::new(),
            read_checks: HashSet::new(),
            script: Script::default(),
        };
        for run in file
            .directives
            .iter()
            .filter(|directive| directive.keyword == "RUN")
        {
            let done = expand_ifs(&run.text, features)
                .map_err(RunLineError::Line)
                .and_then(|line| interpreter.line(&line));
            done.map_err(|problem| match problem {
                RunLineError::Line(message) => file.error(run.line, message),
                RunLineError::Placed(error) => error,
            })?;
        }
        if interpreter.script.invocations.is_empty() {
            return Err(Error::new(
                &file.path,
                None,
                "no RUN line calls %offloader, so nothing would be tested",
            ));
        }
        refuse_unread_checks(file, &interpreter.read_checks)?;
        Ok(Script {
            plan: Plan {
                robust_access: true,
                ..interpreter.script.plan
            },
            ..interpreter.script
        })
    }
}

/// Replaces each `%if CONDITION %{ A %} %else %{ B %}`, from the last, which has no other inside
/// it.
fn expand_ifs(line: &str, features: &Features) -> Result<String, String> {
    let mut line = line.to_owned();
    while let Some(start) = line.rfind("%if ") {
        let malformed = "expected `%if CONDITION %{ … %}`, with an optional `%else %{ … %}`";
        let (condition, rest) = line[start + 4..].split_once("%{").ok_or(malformed)?;
        let (then, mut rest) = rest.split_once("%}").ok_or(malformed)?;
        let mut otherwise = "";
        if let Some(after) = rest.trim_start().strip_prefix("%else") {
            (otherwise, rest) = after
                .trim_start()
                .strip_prefix("%{")
                .and_then(|it| it.split_once("%}"))
                .ok_or(malformed)?;
        }
        let chosen = if features.satisfy(condition.trim())? {
            then
        } else {
            otherwise
        };
        line = [&line[..start], chosen, rest].concat();
    }
    Ok(line)
}

/// Takes `-name VALUE` or `-name=VALUE`, with one dash or two, out of `words`.
fn take_option(words: &mut Vec<String>, name: &str) -> Result<Option<String>, String> {
    for at in 0..words.len() {
        let Some(option) = words[at].strip_prefix('-') else {
            continue;
        };
        let Some(rest) = option.trim_start_matches('-').strip_prefix(name) else {
            continue;
        };
        if let Some(value) = rest.strip_prefix('=') {
            let value = value.to_owned();
            words.remove(at);
            return Ok(Some(value));
        }
        if rest.is_empty() {
            words.remove(at);
            if at == words.len() {
                return Err(format!("-{name} needs a value"));
            }
            return Ok(Some(words.remove(at)));
        }
    }
    Ok(None)
}

fn refuse_options(words: &[String]) -> Result<(), String> {
    match words.iter().find(|word| word.starts_with('-')) {
        Some(word) => Err(format!("`{word}` is not understood")),
        None => Ok(()),
    }
}

impl Interpreter<'_> {
    fn line(&mut self, line: &str) -> Result<(), RunLineError> {
        let mut words = shlex::split(line).ok_or("a quotation is not closed")?;
        words.retain(|word| word != "2>&1");
        if let Some(word) = words.iter().find(|word| {
            ["&&", "||", ";", "&"].contains(&word.as_str()) || word.starts_with(['>', '<'])
        }) {
            return Err(
                format!("`{word}` is not understood: RUN lines are not given to a shell").into(),
            );
        }
        let mut piped = None;
        for command in words.split(|word| word == "|") {
            let Some((program, arguments)) = command.split_first() else {
                if words.is_empty() {
                    continue;
                } else {
                    return Err("a command is missing beside `|`".into());
                }
            };
            let is_first = std::ptr::eq(program, &words[0]);
            let (arguments, input) = (arguments.to_vec(), piped.take());
            match program.as_str() {
                "FileCheck" => self.file_check(arguments, input)?,
                _ if !is_first => return Err("only FileCheck can follow `|`".into()),
                "split-file" => self.split_file(&arguments)?,
                "%dxc_target" | "%dxc_target_lib" => self.compile(arguments)?,
                "%offloader" => piped = self.offload(arguments)?,
                "imgdiff" => self.image_diff(arguments)?,
                _ => return Err(format!("the command `{program}` is not understood").into()),
            }
        }
        Ok(())
    }

    /// Where a name in a `RUN` line points. A section seems to lie inside its test file.
    fn path(&self, word: &str) -> String {
        let file = self.file.path.to_string_lossy();
        let folder = self
            .file
            .path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let folder = folder.to_string_lossy();
        let images = self
            .options
            .images
            .as_deref()
            .unwrap_or(Path::new("%goldenimage_dir"))
            .to_string_lossy();
        let places = [
            ("%t", &file),
            ("%s", &file),
            ("%S", &folder),
            ("%p", &folder),
            ("%goldenimage_dir", &images),
        ];
        for (name, place) in places {
            if let Some((before, after)) = word.split_once(name) {
                return format!("{before}{place}{after}");
            }
        }
        word.to_owned()
    }

    /// The text of the file that `word` names, with the path that stands for it in errors.
    fn text(&mut self, word: &str) -> Result<(PathBuf, Section), RunLineError> {
        let whole = |text| Section {
            name: word.to_owned(),
            first_line: 1,
            text,
        };
        match self.products.get(word) {
            Some(Product::Text(section)) => Ok((self.file.path.clone(), section.clone())),
            _ if word == "%s" => Ok((self.file.path.clone(), whole(self.file.text.clone()))),
            _ if word.starts_with("%S/") || word.starts_with("%p/") => {
                let path = PathBuf::from(self.path(word));
                let text = yaml::read_text(&path).map_err(|error| error.to_string())?;
                self.script.inputs.push(path.clone());
                Ok((path, whole(text)))
            }
            _ => Err(format!("`{word}` is not a section that split-file wrote").into()),
        }
    }

    fn split_file(&mut self, arguments: &[String]) -> Result<(), RunLineError> {
        let [source, folder] = arguments else {
            return Err("expected `split-file %s %t`".into());
        };
        if source != "%s" || !folder.starts_with("%t") {
            return Err("expected `split-file %s %t`".into());
        }
        let product = |section: &Section| {
            (
                format!("{folder}/{}", section.name),
                Product::Text(section.clone()),
            )
        };
        self.products.extend(self.file.sections.iter().map(product));
        Ok(())
    }

    fn compile(&mut self, mut words: Vec<String>) -> Result<(), RunLineError> {
        let output = take_option(&mut words, "Fo")?.ok_or("the compiler is given no -Fo")?;
        let is_input =
            |at: &usize| words[*at].starts_with('%') && (*at == 0 || words[*at - 1] != "-I");
        let [input] = (0..words.len()).filter(is_input).collect::<Vec<_>>()[..] else {
            return Err("the compiler needs exactly one input file".into());
        };
        let input = words.remove(input);
        let flags: Vec<_> = TARGET_FLAGS
            .into_iter()
            .map(str::to_owned)
            .chain(words.iter().map(|it| self.path(it)))
            .collect();
        crate::model::flags::check(&words).map_err(|(_, message)| message)?;
        let profile = flag_values(&flags, "-T")
            .pop()
            .ok_or("the compiler is given no -T")?;
        // The shader model is left to the compiler, which may know later ones than hlslc does.
        let stage = Stage::all().find(|stage| profile.split('_').next() == Some(stage.profile()));
        let stage = stage.ok_or_else(|| format!("`{profile}` is not a profile"))?;
        // The ray-tracing stages share the profile of a library, which has no one stage.
        let stage = if stage.is_ray_tracing() {
            None
        } else {
            Some(stage)
        };
        let mut virtual_files = Vec::new();
        for (name, product) in &self.products {
            if let Product::Text(section) = product
                && *name != input
            {
                virtual_files.push((self.path(name).into(), section.text.clone()));
            }
        }
        virtual_files.sort();
        let (path, text) = (self.path(&input).into(), self.text(&input)?.1.text);
        self.products
            .insert(output, Product::Module(self.script.sources.len()));
        self.script.sources.push(Source {
            virtual_files,
            stage,
            flags,
            ..Source::new(path, Code::Hlsl(text))
        });
        Ok(())
    }

    /// Interprets `%offloader`, and returns the invocation if it prints to standard output.
    fn offload(&mut self, mut words: Vec<String>) -> Result<Option<usize>, RunLineError> {
        let (picture, output) = (take_option(&mut words, "r")?, take_option(&mut words, "o")?);
        words.retain(|word| {
            !["debug-layer", "validation-layer"].contains(&word.trim_start_matches('-'))
        });
        refuse_options(&words)?;
        let (description, modules) = words
            .split_first()
            .ok_or("%offloader needs a pipeline and its shaders")?;
        let module = |word: &String| match self.products.get(word) {
            Some(Product::Module(index)) => Ok(*index),
            _ => Err(format!("no earlier RUN line compiles `{word}`")),
        };
        let modules: Vec<_> = modules.iter().map(module).collect::<Result<_, _>>()?;
        let (path, section) = self.text(description)?;
        let pipeline = Pipeline::parse(&path, section.first_line, &section.text)
            .map_err(RunLineError::Placed)?;
        let placed = |why| RunLineError::Placed(Error::new(&path, Some(section.first_line), why));
        let bytes = lower::total_bytes(&pipeline, &self.script.plan).map_err(placed)?;
        let origins = match check_memory(bytes) {
            Ok(()) => lower::lower(&pipeline, &modules, &mut self.script.plan).map_err(placed)?,
            Err(why) => {
                self.script.memory_shortage = Some(why);
                Origins::default()
            }
        };
        let invocation = self.script.invocations.len();
        let product = match picture {
            Some(buffer) => {
                imgdiff::check_is_picture(pipeline.buffer(&buffer)?)?;
                Product::Picture { invocation, buffer }
            }
            None => Product::Printed(invocation),
        };
        self.script.invocations.push(Invocation {
            pipeline,
            origins,
            checks: Vec::new(),
            images: Vec::new(),
        });
        match output.filter(|name| name != "-") {
            Some(name) => {
                self.products.insert(name, product);
                Ok(None)
            }
            None => Ok(matches!(product, Product::Printed(_)).then_some(invocation)),
        }
    }

    fn file_check(
        &mut self,
        mut words: Vec<String>,
        piped: Option<usize>,
    ) -> Result<(), RunLineError> {
        let mut prefixes = Vec::new();
        for name in ["check-prefix", "check-prefixes"] {
            while let Some(list) = take_option(&mut words, name)? {
                prefixes.extend(list.split(',').map(str::to_owned));
            }
        }
        let invocation = match take_option(&mut words, "input-file")? {
            Some(name) => match self.products.get(&name) {
                Some(Product::Printed(invocation)) => Some(*invocation),
                _ => None,
            },
            None => piped,
        };
        let invocation = invocation.ok_or("FileCheck can only read what %offloader prints")?;
        refuse_options(&words)?;
        let [patterns] = &words[..] else {
            return Err("FileCheck needs exactly one file of patterns".into());
        };
        let (path, section) = self.text(patterns)?;
        let checks = Checks::parse(&path, section.first_line, &section.text, &prefixes)
            .map_err(RunLineError::Placed)?;
        if path == self.file.path {
            self.read_checks.extend(checks.lines());
        }
        self.script.invocations[invocation].checks.push(checks);
        Ok(())
    }

    fn image_diff(&mut self, mut words: Vec<String>) -> Result<(), RunLineError> {
        let rules = take_option(&mut words, "rules")?;
        // The difference is among a failure's artefacts anyway.
        take_option(&mut words, "o")?;
        refuse_options(&words)?;
        let (golden, invocation, buffer) = match &words[..] {
            [a, b] => match (self.products.get(a), self.products.get(b)) {
                (Some(Product::Picture { invocation, buffer }), None) => {
                    Some((b, *invocation, buffer.clone()))
                }
                (None, Some(Product::Picture { invocation, buffer })) => {
                    Some((a, *invocation, buffer.clone()))
                }
                _ => None,
            },
            _ => None,
        }
        .ok_or("imgdiff needs a picture that %offloader wrote, and a golden image")?;
        let rules = match rules {
            Some(name) => {
                let (path, section) = self.text(&name)?;
                let rules = yaml::parse_section(&path, section.first_line, &section.text);
                Some(rules.map_err(RunLineError::Placed)?)
            }
            None => None,
        };
        let golden = PathBuf::from(self.path(golden));
        self.script.inputs.push(golden.clone());
        let check = ImageCheck::new(buffer, golden, rules)?;
        self.script.invocations[invocation].images.push(check);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_gives_its_stage_whatever_its_shader_model() {
        let stage = |profile: &str| {
            let (file, options) = (
                TestFile::new(Path::new("a.test"), "").unwrap(),
                Options::default(),
            );
            let (products, script) = Default::default();
            let mut interpreter = Interpreter {
                file: &file,
                options: &options,
                products,
                read_checks: HashSet::new(),
                script,
            };
            interpreter
                .line(&format!("%dxc_target -T {profile} -Fo %t.o %s"))
                .ok()?;
            Some(interpreter.script.sources[0].stage)
        };
        assert_eq!(
            ["ps_7_3", "lib_6_5", "xs_6_0"].map(stage),
            [Some(Some(Stage::Pixel)), Some(None), None]
        );
    }

    #[test]
    fn ifs_nest_and_have_else_branches() {
        let options = Options::default();
        let features = Features::of_any_device(&options);
        let line = "a %if Vulkan %{b %if Metal %{c%} %else %{d%}%} %else %{e%} %if !Vulkan %{f%}g";
        assert_eq!(expand_ifs(line, &features).as_deref(), Ok("a b d g"));
        assert!(expand_ifs("%if Vulkan %{ a", &features).is_err());
    }
}
