//! `shaderproof merge`: the shards of one run, as if it had not been split.

use crate::results::events::{self, Aspect, Event, Header, Run, Shard};
use crate::results::groups;
use crate::results::log::Log;
use crate::support::output;
use anyhow::bail;
use std::path::Path;

/// Writes the joined run to `folder`. `unreadable` says what became of the folders that gave no
/// shard. Problems are new or old by `earlier`.
pub(crate) fn merge(
    shards: &[Run],
    unreadable: Vec<String>,
    earlier: Option<&Run>,
    folder: &Path,
) -> anyhow::Result<Run> {
    let first = &shards[0];
    for (position, shard) in shards.iter().enumerate() {
        let mut differences = shard.header.differences(&first.header);
        if shard.header.shard.count != first.header.shard.count {
            differences.push(Aspect::ShardCount);
        }
        let (this, that) = (shard.folder.display(), first.folder.display());
        if !differences.is_empty() {
            bail!(
                "{that} and {this} are not shards of one run: they differ in {}",
                Aspect::list(&differences)
            );
        }
        if let Some(twin) = shards[..position]
            .iter()
            .find(|other| other.header.shard == shard.header.shard)
        {
            bail!(
                "{} and {this} are both shard {}",
                twin.folder.display(),
                shard.header.shard
            );
        }
        if let (Ok(out), Ok(input)) = (folder.canonicalize(), shard.folder.canonicalize())
            && out == input
        {
            bail!("--out would overwrite the shard in {this}");
        }
    }
    let count = first.header.shard.count.min(first.header.cases.len());
    let mut problems = Vec::new();
    for index in 1..=count {
        if shards.iter().all(|shard| shard.header.shard.index != index) {
            let lost = Shard {
                index,
                ..first.header.shard
            };
            problems.push(format!("shard {lost} is missing"));
        }
    }
    problems.extend(unreadable);
    for shard in shards {
        problems.extend(shard.problems.iter().cloned());
    }
    let stopped = shards.iter().find_map(|it| {
        Some(format!(
            "in shard {}, {}",
            it.header.shard,
            it.stopped.as_ref()?
        ))
    });

    let started = shards
        .iter()
        .map(|shard| shard.header.started.clone())
        .min()
        .unwrap_or_default();
    let header = Header {
        shard: Shard::WHOLE,
        started,
        ..first.header.clone()
    };
    let results = || {
        shards
            .iter()
            .flat_map(|shard| shard.results.values().map(move |result| (shard, result)))
    };
    let mut events = vec![Event::Start(Box::new(header.clone()))];
    for (_, result) in results() {
        events.push(Event::Result(Box::new(result.clone())));
    }
    for shard in shards {
        events.extend(shard.deaths().cloned().map(Event::Death));
        events.extend(shard.triages.values().cloned().map(Event::Triage));
    }
    for message in problems {
        events.push(Event::Problem { message });
    }
    if let Some(earlier) = earlier {
        events.push(groups::since(earlier));
        events.extend(
            shards
                .iter()
                .flat_map(|it| groups::lasting_triages(earlier, it)),
        );
    } else if shards.iter().all(|shard| shard.since == first.since) {
        events.extend(first.since.clone().map(Event::Since));
    }
    events.push(Event::End {
        seconds: shards.iter().map(|shard| shard.seconds).sum(),
        stopped,
    });

    let mut log = Log::open(folder)?;
    log.clear()?;
    let mut run = Run::new(folder, header);
    for event in events {
        log.append(&event)?;
        run.apply(event);
    }
    for (shard, result) in results().filter(|(_, result)| result.outcome.kind.is_failure()) {
        for path in output::files_in(&shard.artefacts(&result.name)) {
            let name = path.file_name().unwrap_or_default();
            let copy = events::artefacts(folder, &result.name).join(name);
            output::write(&copy, std::fs::read(&path)?)?;
        }
    }
    super::write_all(&run)?;
    Ok(run)
}
