//! The command line: arguments, progress, signals, exit statuses. The only code that prints.

mod allocator;
mod commands;
mod exit;
mod families;
mod long_run;
mod output;
mod progress;
mod quantities;
mod run_flags;
mod shard_file;
mod signals;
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

/// Runs the `wantam` command.
pub fn main() -> ExitCode {
    allocator::keep_freed_memory();
    exit::report(Arguments::parse().command.run())
}
