//! `report.html`: one run, by cause.

use super::attachments::{Attachments, Budget};
use super::html::{render, tone};
use super::{conclusion, describe_device, tally};
use crate::model::exit::Exit;
use crate::model::outcome::Status;
use crate::results::events::{Row, Run};
use crate::results::groups::{Group, count_of_problems, groups};
use crate::support::text::{one_line, plain};
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;

const MAX_MESSAGE_CHARACTERS: usize = 8000;

#[derive(Serialize)]
struct GroupView {
    status: String,
    tone: &'static str,
    /// The heading above the first group of each part of the page.
    part: &'static str,
    headline: String,
    extent: String,
    age: String,
    blame: String,
    verdict: String,
    triaged_case: String,
    cases: Vec<CaseView>,
}

#[derive(Default, Serialize)]
struct CaseView {
    name: String,
    builtins: String,
    seconds: String,
    message: String,
    note: String,
    rerun: String,
    attachments: Attachments,
}

#[derive(Serialize)]
struct Filter {
    kind: String,
    tone: &'static str,
    count: usize,
    is_on: bool,
}

pub(super) fn page(run: &Run) -> anyhow::Result<String> {
    let groups = groups(run);
    let mut views: Vec<_> = groups.iter().map(group_view).collect();
    attach(run, &groups, &mut views);
    let counts = run.counts();
    let filter = |(&status, &count): (&Status, &usize)| Filter {
        kind: status.to_string(),
        tone: tone(status),
        count,
        is_on: status != Status::Pass || counts.len() == 1,
    };
    let (exit, sentence) = conclusion(run);
    let deaths = run.deaths().map(|it| {
        (
            one_line(&format!("under {}: {}", it.cases.join(", "), it.cause)),
            plain(&it.to_string()),
        )
    });
    let values = context! {
        problems => count_of_problems(run, &groups),
        conclusion => plain(&sentence),
        tone => if exit == Exit::AsExpected { "good" } else { "bad" },
        tally => tally(run),
        device => one_line(&run.header.device.name),
        facts => Serde(&facts(run)),
        deaths => Serde(&Vec::from_iter(deaths)),
        warnings => Vec::from_iter(run.problems.iter().map(|it| plain(it))),
        has_earlier_run => run.since.is_some(),
        filters => Serde(&Vec::from_iter(counts.iter().map(filter))),
        groups => Serde(&views),
    };
    render(include_str!("templates/run.html"), values)
}

fn facts(run: &Run) -> Vec<(&'static str, String)> {
    let header = &run.header;
    let on = |is_on| if is_on { "on" } else { "off" };
    let variables = header.setup.iter().flat_map(|setup| &setup.variables);
    let variables: Vec<_> = variables
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    let shard = (header.shard.count > 1).then(|| header.shard.to_string());
    let facts = [
        ("Device", describe_device(&header.device)),
        (
            "Driver's build",
            header.driver_build().unwrap_or_default().to_owned(),
        ),
        ("Variables", variables.join(" ")),
        ("Compiler", header.compiler.to_string()),
        (
            "Validation",
            format!(
                "layer {}, spirv-val {}",
                on(header.validation_layer),
                on(header.spirv_val)
            ),
        ),
        ("Suite", header.suite_hash.clone()),
        ("Shard", shard.unwrap_or_default()),
        (
            "Started",
            format!("{}, and took {:.1} s", header.started, run.seconds),
        ),
    ];
    let known = facts.into_iter().filter(|(_, value)| !value.is_empty());
    known
        .map(|(name, value)| (name, one_line(&value)))
        .collect()
}

fn group_view(group: &Group) -> GroupView {
    let triage = group.triage;
    GroupView {
        status: group.status.to_string(),
        tone: tone(group.status),
        part: match group.status {
            status if status.is_surprise() => "Problems",
            Status::Flake | Status::KnownFlake | Status::Warn => "Flakes and warnings",
            Status::ExpectedFail => "Known failures",
            Status::Skip => "Skips",
            _ => "Passes",
        },
        headline: group.headline(),
        extent: group.extent(),
        age: group.age.label(),
        blame: triage.map(|it| one_line(&it.blame)).unwrap_or_default(),
        verdict: triage.map(|it| plain(&it.verdict)).unwrap_or_default(),
        triaged_case: triage.map(|it| one_line(&it.case)).unwrap_or_default(),
        cases: group.rows.iter().map(case_view).collect(),
    }
}

fn case_view(row: &Row) -> CaseView {
    let name = one_line(row.name);
    let Some(result) = row.result else {
        return CaseView {
            name,
            ..CaseView::default()
        };
    };
    // A skip's message is its group's headline.
    let message = if row.status == Status::Skip {
        ""
    } else {
        &result.outcome.message
    };
    CaseView {
        name,
        builtins: one_line(&Vec::from_iter(result.builtins.iter().cloned()).join(", ")),
        seconds: format!("{:.2} s", result.seconds),
        message: plain(message)
            .chars()
            .take(MAX_MESSAGE_CHARACTERS)
            .collect(),
        note: plain(result.note.as_deref().unwrap_or_default()),
        rerun: plain(result.rerun.as_deref().unwrap_or_default()),
        attachments: Attachments::default(),
    }
}

/// Adds the failures' artefacts. The first case of every group gets its room before any second.
fn attach(run: &Run, groups: &[Group], views: &mut [GroupView]) {
    let mut cases = Vec::new();
    for (group, view) in groups.iter().zip(views) {
        cases.extend(group.rows.iter().zip(&mut view.cases).enumerate());
    }
    cases.sort_by_key(|(position, _)| *position);
    let mut budget = Budget::new();
    for (_, (row, view)) in cases {
        if let Some(result) = row.result.filter(|it| it.outcome.kind.is_failure()) {
            view.attachments = Attachments::read(run, result, &mut budget);
        }
    }
}
