//! Which fault a module gets. What must outlast a process is kept in files.

use crate::{FOLDER_VARIABLE, RULES_VARIABLE};
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

const OP_CONSTANT: u32 = (4 << 16) | 43;
/// The value that shaderproof's known-good shader stores.
const PROBE: u32 = 0x600D_600D;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fault {
    Crash,
    CrashCompiling,
    /// Holds the queue, so that other cases hang too.
    Hang,
    /// For every thread, until the process ends.
    LoseDevice,
    /// Loses the device for every later process too.
    Wedge,
    OutOfMemory,
    /// Changes the first word of each readback.
    Corrupt,
    /// Prints to standard output, and does no harm.
    Chatter,
    /// Gives the driver another module, as if its compiler were wrong.
    Rewrite,
}

pub(crate) struct Rule {
    constant: Option<u32>,
    fault: Fault,
    period: u64,
    driver: String,
}

pub(crate) fn parse(rules: &str) -> Option<Vec<Rule>> {
    rules
        .split(',')
        .filter(|rule| !rule.is_empty())
        .map(parse_rule)
        .collect()
}

fn parse_rule(rule: &str) -> Option<Rule> {
    let (rule, driver) = rule.split_once('@').unwrap_or((rule, ""));
    let (rule, period) = rule.split_once('/').unwrap_or((rule, "1"));
    let (shader, fault) = rule.split_once('=')?;
    let constant = match shader.strip_prefix("0x") {
        Some(digits) => Some(u32::from_str_radix(digits, 16).ok()?),
        None if shader == "*" => None,
        None => Some(shader.parse().ok()?),
    };
    let fault = match fault {
        "crash" => Fault::Crash,
        "crash-compiling" => Fault::CrashCompiling,
        "hang" => Fault::Hang,
        "lose-device" => Fault::LoseDevice,
        "wedge" => Fault::Wedge,
        "out-of-memory" => Fault::OutOfMemory,
        "corrupt" => Fault::Corrupt,
        "chatter" => Fault::Chatter,
        "rewrite" => Fault::Rewrite,
        _ => return None,
    };
    Some(Rule {
        constant,
        fault,
        period: period.parse().ok()?,
        driver: driver.into(),
    })
}

pub(crate) fn fault_for(module: &[u32]) -> Option<Fault> {
    static RULES: LazyLock<Vec<Rule>> =
        LazyLock::new(|| parse(&variable(RULES_VARIABLE)).unwrap_or_default());
    let constants: Vec<u32> = module
        .windows(4)
        .filter(|words| words[0] == OP_CONSTANT)
        .map(|words| words[3])
        .collect();
    let strikes = |(index, rule): &(usize, &Rule)| {
        rule.constant
            .map_or(!constants.contains(&PROBE), |constant| {
                constants.contains(&constant)
            })
            && variable("VK_DRIVER_FILES").contains(&rule.driver)
            && (rule.period == 1 || count(*index).is_multiple_of(rule.period))
    };
    RULES
        .iter()
        .enumerate()
        .find(strikes)
        .map(|(_, rule)| rule.fault)
}

/// What `./rewrite` makes of a module.
pub(crate) fn rewritten(module: &[u32]) -> Vec<u32> {
    let mut command = Command::new("./rewrite");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let bytes: Vec<_> = module.iter().flat_map(|word| word.to_le_bytes()).collect();
    child.stdin.take().unwrap().write_all(&bytes).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    output
        .stdout
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word))
        .collect()
}

pub(crate) fn wedge() {
    std::fs::write(state("wedged"), "").unwrap();
}

pub(crate) fn record_hang() {
    std::fs::write(state("hung"), std::process::id().to_string()).unwrap();
}

pub(crate) fn record_view(line: &str) {
    let views = std::fs::File::options()
        .create(true)
        .append(true)
        .open(state("views"));
    views.unwrap().write_all(line.as_bytes()).unwrap();
}

pub(crate) fn is_wedged() -> bool {
    state("wedged").exists()
}

/// How often the rule matched before. An append is atomic between processes.
fn count(rule: usize) -> u64 {
    let mut tally = std::fs::File::options()
        .create(true)
        .append(true)
        .open(state(&format!("tally-{rule}")))
        .unwrap();
    tally.write_all(b"|").unwrap();
    tally.stream_position().unwrap() - 1
}

fn state(name: &str) -> PathBuf {
    PathBuf::from(variable(FOLDER_VARIABLE)).join(name)
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}
