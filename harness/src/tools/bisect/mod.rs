//! `shaderproof bisect`: over a repository's history, over prebuilt drivers, over a driver's
//! switches, or over hlslc's passes.

mod drivers;
mod flags;
mod git;
mod judge;
mod passes;

use crate::model::exit::Exit;

#[derive(clap::Subcommand, Debug)]
pub(crate) enum Search {
    /// Find the commit of a compiler or a driver that broke the case. The last line is its full
    /// hash
    Git(git::Arguments),
    /// Find the first of a list of prebuilt drivers on which the case fails
    Drivers(drivers::Arguments),
    /// Find the smallest set of a driver's debug switches that hides the failure, or shows it. The
    /// last line sets them
    Flags(flags::Arguments),
    /// Find the first of hlslc's passes that changes the result, and show the IR before and after
    /// it
    Passes(passes::Arguments),
}

impl Search {
    pub fn execute(&self) -> anyhow::Result<Exit> {
        match self {
            Search::Git(arguments) => git::command(arguments),
            Search::Drivers(arguments) => drivers::command(arguments),
            Search::Flags(arguments) => flags::command(arguments),
            Search::Passes(arguments) => passes::command(arguments),
        }
    }
}
