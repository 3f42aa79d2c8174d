//! The command line: arguments, progress, signals, exit statuses. The only code that prints.
//!
//! It is a crate of its own, so it has only the library's public API.

#![warn(clippy::undocumented_unsafe_blocks)]

mod allocator;
mod commands;
mod exit;
mod long_run;
mod output;
mod progress;
mod quantities;
mod run_flags;
mod signals;
mod subject;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

use clap::Parser;

/// Every answer, exactly once: count, find, list and sample the answers of a search.
#[derive(Parser)]
#[command(name = "wantam", version)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    allocator::keep_freed_memory();
    exit::report(Arguments::parse().command.run())
}
