//! `report.html`: one page with nothing outside it. The templates escape every value.

use super::{conclusion, describe_device, tally};
use crate::model::exit::Exit;
use crate::model::file_names::ACTUAL;
use crate::model::outcome::{Kind, Status};
use crate::model::plan::Module;
use crate::results::events::{Row, Run};
use crate::support::text::{one_line, plain};
use base64::Engine;
use minijinja::context;
use serde::Serialize;

/// The room in a page for sources, disassemblies and pictures. The worst cases come first, and so
/// get that room.
const MAX_EMBEDDED_BYTES: u64 = 8 << 20;
const MAX_MESSAGE_CHARACTERS: usize = 8000;
const OPEN_AT_FIRST: usize = 3;

/// Renders a page. `template` may extend `page.html`, which has the blocks `title`, `style` and
/// `body`.
pub(crate) fn render(template: &str, values: minijinja::Value) -> anyhow::Result<String> {
    let mut environment = minijinja::Environment::new();
    environment.add_template("page.html", include_str!("templates/page.html"))?;
    Ok(environment.render_named_str("content.html", template, values)?)
}

/// The class of `page.html` that colours a status.
pub(super) fn tone(status: Status) -> &'static str {
    match status {
        Status::Pass => "good",
        Status::Skip => "none",
        _ if status.is_surprise() && !status.is_improvement() => "bad",
        _ => "odd",
    }
}

#[derive(Serialize)]
struct Group {
    status: String,
    #[serde(skip)]
    is_surprise: bool,
    tone: &'static str,
    shown: bool,
    cases: Vec<CaseSection>,
}

#[derive(Default, Serialize)]
struct CaseSection {
    name: String,
    remark: String,
    seconds: String,
    message: String,
    note: String,
    rerun: String,
    open: bool,
    /// Names with PNGs in base 64.
    pictures: Vec<(String, String)>,
    listings: Vec<(String, String)>,
    left_out: Option<String>,
    /// The file with the whole readback, from the run's folder.
    readback: Option<String>,
}

pub(super) fn page(run: &Run) -> anyhow::Result<String> {
    let mut rows: Vec<_> = run.rows().collect();
    rows.sort_by_key(|row| row.status);
    let mut budget = MAX_EMBEDDED_BYTES;
    let mut groups = Vec::new();
    for rows in rows.chunk_by(|a, b| a.status == b.status) {
        let status = rows[0].status;
        let cases = rows
            .iter()
            .map(|row| entry(run, row, &mut budget))
            .collect();
        groups.push(Group {
            status: status.to_string(),
            is_surprise: status.is_surprise(),
            tone: tone(status),
            shown: status != Status::Pass || groups.is_empty(),
            cases,
        });
    }
    let surprises = groups
        .iter_mut()
        .filter(|group| group.is_surprise)
        .flat_map(|group| &mut group.cases);
    for case in surprises.take(OPEN_AT_FIRST) {
        case.open = true;
    }

    let header = &run.header;
    let on = |is_on| if is_on { "on" } else { "off" };
    let shard = if header.shard.count > 1 {
        format!(", shard {}", header.shard)
    } else {
        String::new()
    };
    let facts = [
        ("Results", tally(run)),
        ("Device", describe_device(&header.device)),
        ("Compiler", header.compiler.to_string()),
        (
            "Validation",
            format!(
                "layer {}, spirv-val {}",
                on(header.validation_layer),
                on(header.spirv_val)
            ),
        ),
        ("Suite", format!("{}{shard}", header.suite_hash)),
        (
            "Started",
            format!("{}, and took {:.1} s", header.started, run.seconds),
        ),
    ];
    let (exit, sentence) = conclusion(run);
    let values = context! {
        conclusion => plain(&sentence),
        tone => if exit == Exit::AsExpected { "good" } else { "bad" },
        facts => facts.map(|(name, value)| vec![name.to_owned(), one_line(&value)]).to_vec(),
        deaths => run.deaths().map(|death| plain(&death.to_string())).collect::<Vec<_>>(),
        problems => plain(&run.problems.join("\n")),
        groups => minijinja::value::Serde(&groups),
    };
    render(include_str!("templates/run.html"), values)
}

fn entry(run: &Run, row: &Row, budget: &mut u64) -> CaseSection {
    let name = one_line(row.name);
    let Some(result) = row.result else {
        return CaseSection {
            name,
            ..CaseSection::default()
        };
    };
    let (outcome, note) = (
        &result.outcome,
        plain(result.note.as_deref().unwrap_or_default()),
    );
    let remark = match outcome.kind {
        Kind::Pass => String::new(),
        Kind::Skip if note.is_empty() => one_line(&outcome.message),
        Kind::Skip => one_line(&format!("{} ({note})", outcome.message)),
        kind => kind.name().to_owned(),
    };
    let mut entry = CaseSection {
        name,
        remark,
        seconds: format!("{:.2} s", result.seconds),
        message: plain(&outcome.message)
            .chars()
            .take(MAX_MESSAGE_CHARACTERS)
            .collect(),
        note,
        rerun: plain(result.rerun.as_deref().unwrap_or_default()),
        ..CaseSection::default()
    };
    if outcome.kind.is_failure() {
        embed(run, row.name, &mut entry, budget);
    }
    entry
}

/// Adds a failed case's artefacts to its section, as far as `budget` has room for them.
fn embed(run: &Run, name: &str, entry: &mut CaseSection, budget: &mut u64) {
    let folder = run.artefacts(name);
    let mut files: Vec<_> = crate::support::output::files_in(&folder)
        .iter()
        .filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()))
        .collect();
    // This sorts each picture's three files as expected, actual, difference.
    files.sort_by_key(|file| file.replace(".expected.png", ".0.png"));
    for file in files {
        let path = folder.join(&file);
        if file == ACTUAL {
            let inside = path.strip_prefix(&run.folder).unwrap_or(&path);
            entry.readback = Some(inside.display().to_string());
        }
        // The readback and its raw files are named, and not embedded. Other files have a number.
        if file.starts_with("actual.") {
            continue;
        }
        // A disassembly is some three times its module's size.
        let size = path.metadata().map_or(0, |metadata| metadata.len());
        let cost = if file.ends_with(".spv") {
            3 * size
        } else {
            size
        };
        let bytes = if cost <= *budget {
            std::fs::read(&path).ok()
        } else {
            None
        };
        let Some(bytes) = bytes else {
            entry.left_out = Some(
                folder
                    .strip_prefix(&run.folder)
                    .unwrap_or(&folder)
                    .display()
                    .to_string(),
            );
            continue;
        };
        *budget -= cost;
        let label = one_line(file.split_once('-').map_or(&file, |(_, label)| label));
        if let Some(label) = label.strip_suffix(".png") {
            entry.pictures.push((
                label.to_owned(),
                base64::engine::general_purpose::STANDARD.encode(bytes),
            ));
        } else if let Some(label) = label.strip_suffix(".spv") {
            let text = match Module::from_bytes(&bytes) {
                Ok(module) => module.disassembly(),
                Err(why) => why,
            };
            entry
                .listings
                .push((format!("Disassembly of {label}"), plain(&text)));
        } else {
            entry.listings.push((
                format!("Source of {label}"),
                plain(&String::from_utf8_lossy(&bytes)),
            ));
        }
    }
}
