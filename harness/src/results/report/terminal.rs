//! A progress bar on a terminal and plain lines elsewhere; failures as they come; a summary.

use super::{conclusion, tally};
use crate::model::device::DeviceInfo;
use crate::model::file_names::ACTUAL;
use crate::model::outcome::{Kind, Status};
use crate::results::events::{CaseResult, Run};
use crate::results::expectations::NEWLY_SKIPPED;
use crate::results::groups::{Group, count_of_problems, groups};
use crate::support::text::{counted, one_line, plain, say};
use console::{StyledObject, style};
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use std::fmt::Write;
use std::time::{Duration, Instant};

const PLAIN_PROGRESS_EVERY: Duration = Duration::from_secs(15);
/// The most lines of each list in the summary, and of each message. The reports have the rest.
const MAX_LINES: usize = 40;

pub(crate) fn describe_device(device: &DeviceInfo) -> String {
    let [major, minor, patch] = device.api_version;
    let DeviceInfo {
        name,
        driver,
        driver_version,
        ..
    } = device;
    one_line(&format!(
        "{name}, driver {driver} {driver_version}, Vulkan {major}.{minor}.{patch}"
    ))
}

/// The time left, at the whole run's rate. indicatif's own estimate goes by the last few seconds,
/// so after one timeout it would say months.
fn time_left(elapsed: Duration, done: u64, total: u64) -> Duration {
    elapsed.mul_f64(total.saturating_sub(done) as f64 / done.max(1) as f64)
}

pub(crate) struct Terminal {
    bar: ProgressBar,
    verbose: bool,
    last_progress: Instant,
}

impl Terminal {
    pub fn start(run: &Run, verbose: bool) -> Terminal {
        let header = &run.header;
        let on = |is_on| if is_on { "on" } else { "off" };
        say!("Device:     {}", describe_device(&header.device));
        if let Some(build) = header.driver_build() {
            say!("Build:      {}", one_line(build));
        }
        if !header.switches().is_empty() {
            say!("Variables:  {}", one_line(&header.switches().join(" ")));
        }
        say!("Compiler:   {}", one_line(&header.compiler.to_string()));
        say!(
            "Validation: layer {}, spirv-val {}",
            on(header.validation_layer),
            on(header.spirv_val)
        );
        let total = run.rows().count();
        let done = run
            .rows()
            .filter(|row| row.status != Status::Missing)
            .count();
        let shard = if header.shard.count > 1 {
            format!(" in shard {}", header.shard)
        } else {
            String::new()
        };
        let resumed = if done > 0 {
            format!(", of which {done} ran before")
        } else {
            String::new()
        };
        say!("Running {}{shard}{resumed}", counted(total, "case"));
        let style = ProgressStyle::with_template(
            "[{elapsed_precise}] {wide_bar} {pos}/{len}, {eta} left {msg}",
        );
        let style = style.expect("the template is valid").with_key(
            "eta",
            |state: &ProgressState, out: &mut dyn Write| {
                let left = time_left(
                    state.elapsed(),
                    state.pos(),
                    state.len().unwrap_or_default(),
                );
                let _ = write!(out, "{:#}", HumanDuration(left));
            },
        );
        let bar = ProgressBar::new((total - done) as u64).with_style(style);
        bar.enable_steady_tick(Duration::from_millis(250));
        Terminal {
            bar,
            verbose,
            last_progress: Instant::now(),
        }
    }

    /// Shows a result that `run` does not hold yet.
    pub fn show(&mut self, result: &CaseResult, run: &Run) {
        let name = one_line(&result.name);
        let earlier = run
            .results
            .get(&result.name)
            .filter(|it| it.status != Status::Missing);
        if earlier.is_some_and(|earlier| earlier.provisional) {
            self.bar.set_message("(running the surprises again, alone)");
            if result.status == Status::Flake {
                let note = result.note.as_deref().unwrap_or_default();
                self.bar
                    .suspend(|| say!("{} {name}: {note}", coloured(result.status)));
            }
            return;
        }
        if earlier.is_some() {
            self.bar
                .suspend(|| say!("{name} ran again, since it no longer compiles as it did"));
            self.bar.inc_length(1);
        }
        self.bar.inc(1);
        let is_notable = result.status.is_surprise() || result.status == Status::Warn;
        if is_notable && result.outcome.kind != Kind::Wedged {
            self.bar.suspend(|| show_surprise(result, run));
        } else if self.verbose {
            self.bar.suspend(|| {
                say!(
                    "{} {name} ({:.3} s)",
                    coloured(result.status),
                    result.seconds
                )
            });
        }
        if self.bar.is_hidden() && self.last_progress.elapsed() > PLAIN_PROGRESS_EVERY {
            self.last_progress = Instant::now();
            let (done, total) = (self.bar.position(), self.bar.length().unwrap_or_default());
            say!(
                "{done}/{total} done, about {} s left",
                time_left(self.bar.elapsed(), done, total).as_secs()
            );
        }
    }

    pub fn finish(&self, run: &Run, has_reports: bool) {
        self.bar.finish_and_clear();
        summary(run);
        if has_reports {
            say!("Report: {}", run.folder.join("report.html").display());
        }
    }
}

fn coloured(status: Status) -> StyledObject<Status> {
    match status {
        Status::Pass => style(status).green(),
        _ if status.is_surprise() => style(status).red().bold(),
        _ => style(status).yellow(),
    }
}

fn indented(text: &str) {
    let text = plain(text);
    list(text.lines().map(|line| format!("    {line}")).collect());
}

fn list(lines: Vec<String>) {
    for line in lines.iter().take(MAX_LINES) {
        say!("{line}");
    }
    if lines.len() > MAX_LINES {
        say!("    and {} more", counted(lines.len() - MAX_LINES, "line"));
    }
}

fn show_surprise(result: &CaseResult, run: &Run) {
    say!("\n{} {}", coloured(result.status), one_line(&result.name));
    indented(&result.outcome.to_string());
    if let Some(note) = &result.note {
        indented(&format!("note: {note}"));
    }
    let artefacts = run.artefacts(&result.name);
    if result.outcome.kind.is_failure() && artefacts.exists() {
        indented(&format!("files: {}", artefacts.display()));
        let actual = artefacts.join(ACTUAL);
        if actual.exists() {
            indented(&format!("readback: {}", actual.display()));
        }
    }
    if let Some(command) = &result.rerun {
        indented(&format!("rerun: {command}"));
    }
}

fn problem_line(group: &Group) -> String {
    let blame = group
        .triage
        .map(|it| format!("blame: {}", one_line(&it.blame)));
    let labels = [group.age.label(), blame.unwrap_or_default()];
    let labels = labels.iter().filter(|label| !label.is_empty());
    let labels: String = labels.map(|label| format!("[{label}] ")).collect();
    format!("  {labels}{}: {}", group.extent(), group.headline())
}

pub(crate) fn summary(run: &Run) {
    say!();
    let groups = groups(run);
    let skips = groups.iter().filter(|it| it.status == Status::Skip);
    let skip_line = |group: &Group| {
        let which = match group.rows[..] {
            [row] => one_line(row.name),
            _ => counted(group.rows.len(), "case"),
        };
        format!("{} {which}: {}", coloured(Status::Skip), group.headline())
    };
    list(skips.map(skip_line).collect());
    let skipped = run
        .results
        .values()
        .filter(|result| result.status == Status::Skip);
    let new_skips = skipped.filter(|result| result.note.as_deref() == Some(NEWLY_SKIPPED));
    list(
        new_skips
            .map(|result| format!("Newly skipped: {} {NEWLY_SKIPPED}", one_line(&result.name)))
            .collect(),
    );

    let mut notable: Vec<_> = run
        .rows()
        .filter(|row| row.status <= Status::Warn)
        .collect();
    notable.sort_by_key(|row| row.status);
    for rows in notable.chunk_by(|a, b| a.status == b.status) {
        list(
            rows.iter()
                .map(|row| format!("{} {}", coloured(row.status), one_line(row.name)))
                .collect(),
        );
    }
    for death in run.deaths() {
        say!("A worker died, and none of its cases did the same alone:");
        indented(&death.to_string());
    }
    list(
        run.problems
            .iter()
            .map(|problem| format!("Warning: {}", one_line(problem)))
            .collect(),
    );
    if let Some(count) = count_of_problems(run, &groups) {
        say!("\n{}:", style(count).bold());
        let problems = groups.iter().filter(|it| it.status.is_surprise());
        let deaths = run.deaths().filter(|death| !death.excused);
        let deaths = deaths.map(|death| format!("  A worker died: {}", one_line(&death.cause)));
        list(problems.map(problem_line).chain(deaths).collect());
        say!();
    }
    say!(
        "{} in {:.1} s on {}: {}",
        counted(run.rows().count(), "case"),
        run.seconds,
        one_line(&run.header.device.name),
        tally(run)
    );
    say!("{}.", plain(&conclusion(run).1));
}
