//! The command line: arguments, progress, signals, exit statuses. The only code that prints.
//!
//! It is a crate of its own, so it has only the library's public API.

#![warn(clippy::undocumented_unsafe_blocks)]

mod allocator;
mod commands;
mod exit;
mod histogram;
mod long_run;
mod output;
mod progress;
mod ranks;
mod run_flags;
mod signals;
mod subject;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{ArgMatches, Command, CommandFactory, FromArgMatches, Parser};

/// Every answer, exactly once: count, find, list, sample and optimise the answers of a search.
#[derive(Parser)]
#[command(name = "wantam", version)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    allocator::keep_freed_memory();
    let mut command = Arguments::command();
    let matches = command.get_matches_mut();
    warn_of_conflicts(&command, &matches);
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    arguments.command.run()
}

/// The parser misses a conflict between flags that stand on either side of the family.
fn warn_of_conflicts(command: &Command, matches: &ArgMatches) -> Option<()> {
    let (verb, matches) = matches.subcommand()?;
    let verb = command.find_subcommand(verb)?;
    let is_given = |flag: &&clap::Arg| {
        flag.is_global_set()
            && matches.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
    };
    for flag in verb.get_arguments().filter(is_given) {
        for other in verb.get_arg_conflicts_with(flag).into_iter().filter(is_given) {
            let (one, other) = (flag.get_long()?, other.get_long()?);
            exit::warn(&format!(
                "--{one} cannot be used with --{other}, so one of them has no effect"
            ));
        }
    }
    None
}
