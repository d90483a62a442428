//! The report of an exported case. All that others wrote is indented, which makes it a code block.

use super::reproducer::Reproducer;
use super::{FEATURES, SHADERS};
use crate::execute::Trace;
use crate::execute::worker::Settings;
use crate::formats::replay::{ORIGINAL, REPLAY};
use crate::model::device::{DeviceInfo, Setup};
use crate::model::outcome::Kind;
use crate::results::report::describe_device;
use crate::run::{Attempt, Device};
use crate::support::process::command_line;
use crate::support::text::{one_line, plain};
use crate::support::unix;
use crate::tools::lab::Written;
use crate::tools::triage::{Survey, Verdict};
use minijinja::context;
use minijinja::syntax::SyntaxConfig;

/// A longer shader is only named.
const LONGEST_LISTING: usize = 200;
const DEVIATIONS_SHOWN: usize = 16;

pub(super) struct Report<'a> {
    pub survey: &'a Survey<'a>,
    pub verdict: &'a Verdict,
    pub setup: Setup,
    pub trace: Trace,
    pub replays: bool,
    pub amber: &'a Reproducer,
}

impl Report<'_> {
    pub fn text(&self) -> anyhow::Result<String> {
        let (survey, trial) = (self.survey, self.survey.studied());
        let wrong = self.verdict.deviations.iter().take(DEVIATIONS_SHOWN);
        let wrong: Vec<_> = wrong.map(ToString::to_string).collect();
        let values = context! {
            title => self.title(),
            rule => self.rule(),
            failures => trial.failures,
            runs => trial.runs,
            outcome => if wrong.is_empty() { trial.attempt.outcome.to_string() } else { wrong.join("\n") },
            backtrace => self.trace.frames().collect::<Vec<_>>().join("\n"),
            listings => self.listings(),
            commands => self.commands(),
            replays => self.replays,
            amber => &self.amber.about,
            facts => self.facts(),
            table => survey.table(),
            verdict => self.verdict.to_string(),
            validation => validation_log(&survey.lab.devices[trial.device], &trial.attempt),
            SHADERS, FEATURES, ORIGINAL,
        };
        let mut templates = minijinja::Environment::new();
        templates.add_filter("block", block);
        templates.add_filter("prose", prose);
        templates.set_syntax(
            SyntaxConfig::builder()
                .trim_blocks(true)
                .keep_trailing_newline(true)
                .build()?,
        );
        Ok(templates.render_str(include_str!("report.md.jinja"), values)?)
    }

    /// Each distinct source, under a heading.
    fn listings(&self) -> Vec<(String, String)> {
        let sources = &self.survey.studied().attempt.sources;
        let mut listings = Vec::new();
        for (index, source) in sources.iter().enumerate().filter(|(index, it)| {
            sources[..*index]
                .iter()
                .all(|earlier| earlier.code != it.code)
        }) {
            let users = sources.iter().filter(|it| it.code == source.code);
            let how = |it: &crate::model::source::Source| {
                format!(
                    "{} {}",
                    it.stage.map_or("library", |stage| stage.name()),
                    command_line(&it.flags)
                )
            };
            let mut how: Vec<_> = users.map(|it| how(it).trim().to_owned()).collect();
            how.dedup();
            let text = match source.text() {
                text if text.lines().count() <= LONGEST_LISTING => text.into_owned(),
                _ => format!(
                    "It is long, and lies in {SHADERS}/ as number {index}. `shaderproof reduce` shortens it."
                ),
            };
            listings.push((how.join("; "), text));
        }
        listings
    }

    /// The variables that change what the driver does. That its cache is off is said in words.
    fn switches(&self) -> Vec<String> {
        let caches = Settings::new("").without_driver_caches().environment;
        let own = self.setup.variables.iter().filter(|(name, _)| {
            Setup::is_switch(name) && caches.iter().all(|it| it.0 != name.as_str())
        });
        own.map(|(name, value)| format!("{name}={value}")).collect()
    }

    fn commands(&self) -> String {
        let assignments = || self.switches().into_iter();
        let mut lines = Vec::new();
        if self.replays {
            let start = ["shaderproof", "run", REPLAY].map(str::to_owned);
            lines.push(command_line(
                start
                    .into_iter()
                    .chain(assignments().flat_map(|it| ["--env".to_owned(), it])),
            ));
        }
        if let Some(words) = &self.amber.command {
            let env = (!self.switches().is_empty()).then(|| "env".to_owned());
            lines.push(command_line(
                env.into_iter()
                    .chain(assignments())
                    .chain(words.iter().cloned()),
            ));
        }
        lines.join("\n")
    }

    fn facts(&self) -> String {
        let (lab, trial) = (self.survey.lab, self.survey.studied());
        let (info, compiler) = (lab.devices[trial.device].info(), &lab.routes[trial.route]);

        let rows = [
            ("Case", lab.case.name().to_owned()),
            ("Device", describe_device(info)),
            (
                "Ids",
                format!(
                    "vendor {:#06x}, device {:#06x}",
                    info.vendor_id, info.device_id
                ),
            ),
            ("Driver", info.driver_info.clone()),
            ("Build", self.setup.build.clone().unwrap_or_default()),
            ("Variables", command_line(self.switches())),
            ("OS", unix::describe_system()),
            (
                "Compiler",
                if lab.written == Written::Spirv {
                    String::new()
                } else {
                    format!("{} {}", compiler.label(), compiler.version())
                },
            ),
        ];
        let filled = rows.iter().filter(|(_, value)| !value.is_empty());
        filled
            .map(|(name, value)| format!("{:11}{value}\n", format!("{name}:")))
            .collect()
    }
}

fn block(text: &str) -> String {
    let text = plain(text);
    let lines: Vec<_> = text.lines().map(|line| format!("    {line}")).collect();
    lines.join("\n")
}

/// One line, in which Markdown takes nothing for a link, a tag or a mention.
fn prose(text: &str) -> String {
    let escaped = |c: char| {
        if "\\*[]<>&@#!~|".contains(c) {
            format!("\\{c}")
        } else {
            c.into()
        }
    };
    one_line(text).chars().map(escaped).collect()
}

/// All that a device says of itself, one fact a line.
pub(super) fn features(device: &DeviceInfo) -> String {
    let names = device.features.iter().chain(&device.extensions).cloned();
    let limits = device
        .limits
        .iter()
        .map(|(name, value)| format!("{name} = {value}"));
    let lines = [describe_device(device)]
        .into_iter()
        .chain(names)
        .chain(limits);
    lines.map(|line| plain(&line) + "\n").collect()
}

pub(super) fn validation_log(device: &Device, attempt: &Attempt) -> String {
    let (kind, message) = (attempt.outcome.kind, attempt.outcome.message.as_str());
    let entry = |is_on: bool, own: Kind, clean: &'static str| match kind {
        _ if !is_on => "not run: it is turned off, or not installed",
        _ if kind == own => message,
        _ if kind.is_failure() && kind < own => "not reached",
        _ => clean,
    };
    let layer_clean = if attempt.readback.is_some() {
        "no error"
    } else {
        "no error was received, but the run did not finish"
    };
    format!(
        "spirv-val: {}\nshaderproof check: {}\n\
         Khronos validation layer, with synchronisation validation: {}\n",
        entry(device.validator.is_some(), Kind::InvalidModule, "no error"),
        entry(true, Kind::BrokenRule, "no error"),
        entry(device.executor.validates(), Kind::Validation, layer_clean),
    )
}
