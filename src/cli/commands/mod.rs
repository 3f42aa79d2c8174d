//! The commands, one file each; `find`, `list` and `sample` share `answers`.

mod answers;
mod best;
mod clues;
mod completions;
mod count;
mod estimate;
mod export;
mod generate;
mod man;
mod merge;
mod oracle;
mod stress;
mod terms;
mod trace;

use std::process::ExitCode;

use clap::Subcommand;

use super::exit::report;

#[derive(Subcommand)]
pub(super) enum Command {
    Count(count::Count),
    Find(answers::Find),
    List(answers::List),
    Sample(answers::Sample),
    Best(best::Best),
    Clues(clues::Clues),
    Terms(terms::Terms),
    Estimate(estimate::Estimate),
    Trace(trace::Trace),
    Export(export::Export),
    Merge(merge::Merge),
    Oracle(oracle::Oracle),
    Stress(Box<stress::Stress>),
    Generate(generate::Generate),
    Completions(completions::Completions),
    Man(man::Man),
}

impl Command {
    pub fn run(self) -> ExitCode {
        // A hunt has children to end first.
        if !matches!(self, Self::Stress(_) | Self::Generate(_)) {
            super::signals::exit_at_once();
        }
        report(match self {
            Self::Count(command) if command.mpi => {
                return super::ranks::across(|cluster| command.run(Some(cluster)));
            }
            Self::Count(command) => command.run(None),
            Self::Find(command) => command.run(),
            Self::List(command) => command.run(),
            Self::Sample(command) => command.run(),
            Self::Best(command) => command.run(),
            Self::Clues(command) => command.run(),
            Self::Terms(command) => command.run(),
            Self::Estimate(command) => command.run(),
            Self::Trace(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Oracle(command) => command.run(),
            Self::Stress(command) => command.run(),
            Self::Generate(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::Man(command) => command.run(),
        })
    }
}
