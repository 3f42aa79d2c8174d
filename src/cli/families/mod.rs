//! Each family's arguments. Every verb takes them through [`Subject`].

mod choices;
mod covers;
pub(super) mod inputs;
mod pairings;
mod signs;
pub(super) mod tilings;
mod words;

use clap::{Args, Subcommand};

use super::exit::Failure;
use super::long_run::LongRunFlags;
use super::run_flags::RunFlags;
use crate::cover::Engine;
use crate::families::Solver;
use crate::search::Run;
use crate::search::run::Fingerprint;
use crate::text::InputError;

/// What a verb works on: a problem, and the flags of the run.
#[derive(Args)]
#[command(subcommand_value_name = "FAMILY", subcommand_help_heading = "Families")]
#[command(disable_help_subcommand = true)]
pub(super) struct Subject {
    #[command(subcommand)]
    family: FamilyArguments,

    #[command(flatten)]
    pub flags: RunFlags,

    #[command(flatten)]
    pub long: LongRunFlags,
}

#[derive(Subcommand)]
enum FamilyArguments {
    Tilings(tilings::TilingsArguments),
    Pairings(pairings::PairingsArguments),
    Words(words::WordsArguments),
    Signs(signs::SignsArguments),
    #[command(flatten)]
    Choices(choices::ChoicesArguments),
    Covers(covers::CoversArguments),
    Inputs(inputs::InputsArguments),
}

type Built = Result<Box<dyn Solver>, InputError>;

impl FamilyArguments {
    fn build(&self, engine: Engine) -> Built {
        match self {
            Self::Tilings(arguments) => arguments.build(engine),
            Self::Pairings(arguments) => arguments.build(engine),
            Self::Words(arguments) => arguments.build(),
            Self::Signs(arguments) => arguments.build(),
            Self::Choices(arguments) => arguments.build(),
            Self::Covers(arguments) => arguments.build(engine),
            Self::Inputs(arguments) => arguments.build(),
        }
    }
}

impl Subject {
    /// Reads the problem.
    pub fn build(&self) -> Built {
        self.family.build(self.flags.engine())
    }

    /// Reads the problem and does `verb` to it.
    pub fn perform<T>(
        &self,
        verb: impl FnOnce(&dyn Solver, &Run) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.flags.perform(|run| {
            self.long.decline(run)?;
            verb(&*self.build()?, run)
        })
    }

    /// As `perform`, for a verb that can be long. `task` adds what else its checkpoint depends on.
    pub fn perform_long<T>(
        &self,
        task: impl FnOnce(Fingerprint) -> Fingerprint,
        verb: impl FnOnce(&dyn Solver, &Run) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.flags.perform(|run| {
            let family = self.build()?;
            self.long.perform(run, || task(family.fingerprint()), |run| verb(&*family, run))
        })
    }
}
