//! `shaderproof devices` and `shaderproof list`.

use crate::execute::worker::{self, Settings};
use crate::model::exit::Exit;
use crate::results::report::describe_device;
use crate::results::stored;
use crate::run::options::{Selection, WorkerOptions};
use crate::support::files::existing_path;
use crate::support::stored::convert_all;
use crate::support::text::{complain, plain, say};
use std::path::PathBuf;

#[derive(clap::Args, Debug)]
pub(crate) struct DevicesArguments {
    /// Print every feature, extension and limit, as JSON
    #[arg(long)]
    json: bool,
    /// Load only the driver that this ICD manifest describes
    #[arg(long, value_name = "MANIFEST", value_parser = existing_path)]
    driver: Option<PathBuf>,
    #[command(flatten)]
    worker: WorkerOptions,
}

pub(crate) fn devices(arguments: &DevicesArguments) -> anyhow::Result<Exit> {
    let settings = arguments.worker.settings()?;
    let devices = worker::devices(
        &arguments
            .driver
            .iter()
            .fold(settings, Settings::with_driver),
    )?;
    if arguments.json {
        let devices: Vec<stored::Device> = convert_all(devices);
        say!("{}", serde_json::to_string_pretty(&devices)?);
        return Ok(Exit::AsExpected);
    }
    let default = worker::choose(&devices, None)?.index;
    for device in &devices {
        let mark = if device.index == default {
            ", the default"
        } else {
            ""
        };
        say!(
            "{}: {} ({}{mark})",
            device.index,
            describe_device(device),
            device.kind
        );
    }
    Ok(Exit::AsExpected)
}

pub(crate) fn list(selection: &Selection) -> anyhow::Result<Exit> {
    let found = selection.find()?;
    for name in found.cases.keys() {
        say!("{}", plain(name));
    }
    super::print_unreadable(&found);
    for warning in found.warnings() {
        complain!("warning: {}", plain(&warning));
    }
    if !found.unreadable.is_empty() {
        Ok(Exit::Usage)
    } else if found.cases.is_empty() {
        Err(super::CouldNotTest("no case was selected".into()).into())
    } else {
        Ok(Exit::AsExpected)
    }
}
