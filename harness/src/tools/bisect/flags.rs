//! The smallest set of a driver's debug switches that hides a failure, or shows it.

use super::judge::{Judge, Mark};
use crate::model::exit::{CouldNotTest, Exit};
use crate::model::outcome::Kind;
use crate::run::Device;
use crate::run::options::{CompilerOptions, DeviceOptions};
use crate::support::process::command_line;
use crate::support::text::{plain, say};
use crate::tools::lab::{Subject, first_failing, try_once};
use anyhow::{bail, ensure};
use std::collections::{BTreeMap, HashMap};

/// Runs that must all pass, before a case is taken to pass.
const TRIES: usize = 3;
/// The most sets of one size that are all tried.
const MOST_SETS: usize = 300;

#[derive(clap::Args, Debug)]
#[group(id = "switches")]
pub(crate) struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// A variable of the driver's, with the switches that it takes, such as RADV_DEBUG=nongg,nodcc
    #[arg(value_name = "NAME=A,B,C", required = true, value_parser = switches, help_heading = None)]
    variables: Vec<Switches>,
    #[command(flatten)]
    compiler: CompilerOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

#[derive(Clone, Debug)]
struct Switches {
    variable: String,
    words: Vec<String>,
}

fn switches(text: &str) -> Result<Switches, &'static str> {
    let (variable, list) = text.split_once('=').unwrap_or_default();
    let words: Vec<_> = list
        .split(',')
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect();
    if variable.is_empty() || words.is_empty() {
        return Err("expected NAME=A,B,C");
    }
    Ok(Switches {
        variable: variable.to_owned(),
        words,
    })
}

pub(super) fn command(arguments: &Arguments) -> anyhow::Result<Exit> {
    let all: Vec<_> = arguments
        .variables
        .iter()
        .flat_map(|it| {
            it.words
                .iter()
                .map(|word| (it.variable.as_str(), word.as_str()))
        })
        .collect();
    let values = |set: &[usize]| {
        // A variable that is already set would be in every trial.
        let mut values: BTreeMap<_, Vec<_>> = all
            .iter()
            .filter(|it| std::env::var_os(it.0).is_some())
            .map(|it| (it.0, Vec::new()))
            .collect();
        set.iter()
            .for_each(|&it| values.entry(all[it].0).or_default().push(all[it].1));
        values
            .into_iter()
            .map(|(name, words)| (name, words.join(",")))
    };
    let spelled =
        |set: &[usize]| command_line(values(set).map(|(name, value)| format!("{name}={value}")));
    let settings = arguments.device.settings()?.without_driver_caches();
    let open = |set: &[usize]| {
        Device::open(
            values(set).fold(settings.clone(), |settings, (name, value)| {
                settings.with_variable(name, &value)
            }),
        )
    };
    let (compiler, plain_device) = (arguments.compiler.compiler(settings.timeout), open(&[])?);
    let case = first_failing(arguments.subject.cases()?, |case| {
        vec![try_once(&plain_device, case, &compiler).outcome.kind]
    });
    let failure = |device: &Device, case: &dyn crate::model::case::Case| {
        let mut outcomes = (0..TRIES).map(|_| try_once(device, case, &compiler).outcome);
        outcomes.find(|it| it.kind != Kind::Pass)
    };

    let (effect, found) = match failure(&plain_device, case.as_ref()) {
        Some(outcome) if !outcome.kind.is_tested_failure() || outcome.kind.is_compilers() => bail!(
            CouldNotTest(format!("the case does not reach the driver: {outcome}"))
        ),
        Some(_) => {
            let mut judge = Judge::at_bad_end(vec![case], &plain_device, &compiler)?;
            say!("With no switch, {}", plain(&judge.description));
            drop(plain_device);
            let hides = |set: &[usize]| {
                judge.forget_modules();
                let mark = match open(set) {
                    Ok(device) => judge.mark(&device, &compiler)?,
                    Err(error) => Mark::Skip(error.to_string()),
                };
                say!("{} {mark}", plain(&spelled(set)));
                Ok(mark == Mark::Good)
            };
            ("hides", smallest(all.len(), hides)?)
        }
        None => {
            say!("With no switch, {} passes", plain(case.name()));
            drop(plain_device);
            let shows = |set: &[usize]| {
                let kind = open(set).map_or(Kind::Skip, |device| {
                    failure(&device, case.as_ref()).map_or(Kind::Pass, |it| it.kind)
                });
                say!("{} {}", plain(&spelled(set)), kind.name());
                Ok(kind.is_tested_failure())
            };
            ("shows", smallest(all.len(), shows)?)
        }
    };
    let Found { set, is_smallest } = found;
    let tried = if is_smallest {
        ""
    } else {
        ", of those that were tried,"
    };
    ensure!(
        !set.is_empty(),
        CouldNotTest(format!(
            "no set of these switches{tried} {effect} a failure"
        ))
    );
    say!(
        "\nThe smallest set{tried} that {effect} the failure:\n{}",
        plain(&spelled(&set))
    );
    Ok(Exit::AsExpected)
}

#[derive(Debug, PartialEq)]
struct Found {
    /// Empty if no set has the effect.
    set: Vec<usize>,
    /// Whether every smaller set was tried.
    is_smallest: bool,
}

/// Tries each switch alone. Then it takes switches out of the whole set, if that has the effect.
/// One switch may undo another, so at last it tries every set that is smaller still.
fn smallest(
    count: usize,
    mut test: impl FnMut(&[usize]) -> anyhow::Result<bool>,
) -> anyhow::Result<Found> {
    let mut known = HashMap::new();
    let mut has_effect = |set: &[usize]| {
        if !known.contains_key(set) {
            known.insert(set.to_vec(), test(set)?);
        }
        anyhow::Ok(known[set])
    };
    let (mut best, mut sets) = (Vec::new(), vec![Vec::new()]);
    for size in 1..=count {
        if size == 2 && has_effect(&Vec::from_iter(0..count))? {
            best = (0..count).collect();
            for switch in 0..count {
                let others: Vec<_> = best.iter().copied().filter(|&it| it != switch).collect();
                if has_effect(&others)? {
                    best = others;
                }
            }
        }
        if best.len() == size {
            break;
        }
        let larger = |set: &Vec<usize>| {
            (set.last().map_or(0, |last| last + 1)..count)
                .map(|next| [&set[..], &[next]].concat())
                .collect::<Vec<_>>()
        };
        sets = sets.iter().flat_map(larger).collect();
        if size > 1 && sets.len() > MOST_SETS {
            return Ok(Found {
                set: best,
                is_smallest: false,
            });
        }
        for set in &sets {
            if has_effect(set)? {
                return Ok(Found {
                    set: set.clone(),
                    is_smallest: true,
                });
            }
        }
    }
    Ok(Found {
        set: best,
        is_smallest: true,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smallest_set_is_found_even_where_switches_undo_each_other() {
        type Effect = fn(&dyn Fn(usize) -> bool) -> bool;
        let table: [(Effect, &[usize]); 5] = [
            (|has| has(3), &[3]),
            (|has| has(1) && has(4), &[1, 4]),
            (
                |has| has(0) && has(1) || has(2) && has(3) && has(4),
                &[0, 1],
            ),
            (|has| has(1) && has(2) && !has(0), &[1, 2]),
            (|_| false, &[]),
        ];
        for (effect, set) in table {
            let found = smallest(5, |set| Ok(effect(&|switch| set.contains(&switch)))).unwrap();
            assert_eq!(
                found,
                Found {
                    set: set.to_vec(),
                    is_smallest: true
                }
            );
        }
    }
}
