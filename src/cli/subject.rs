//! What a verb works on. The families' arguments come from their signatures.

use std::ffi::OsString;
use std::io::{Write, stdout};
use std::sync::atomic::Ordering::Relaxed;

use clap::error::{Error, ErrorKind};
use clap::parser::ValueSource;
use clap::{
    Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, Subcommand, ValueHint, value_parser,
};
use serde_json::json;
use wantam::families::{Arguments, Family, Parameter, ParameterKind, SIGNATURES};
use wantam::search::Run;
use wantam::text::InputError;

use super::exit::{Done, Failure, IS_SILENT, Outcome, warn};
use super::long_run::LongRunFlags;
use super::run_flags::RunFlags;

/// A problem, and the flags of the run.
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

/// One of a file's problems, numbered from 1 if there are several.
pub(super) struct Problem<'a> {
    pub family: &'a dyn Family,
    pub number: Option<usize>,
    /// What it is, such as `graph`.
    pub noun: &'static str,
}

impl Problem<'_> {
    /// The line before what is printed of it, if its file has several.
    pub fn heading(&self, json: bool) -> Option<String> {
        let (noun, number) = (self.noun, self.number?);
        Some(if json { json!({ noun: number }).to_string() } else { format!("# {noun} {number}") })
    }
}

impl Subject {
    /// The problem, as it was named.
    pub fn title(&self) -> String {
        self.family.0.to_string()
    }

    pub fn arguments(&self) -> &Arguments {
        &self.family.0
    }

    /// Reads the one problem and does `verb` to it.
    pub fn perform<T>(
        &self,
        verb: impl FnOnce(&dyn Family, &Run) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.flags.perform(|run| verb(&*self.family.read()?, &self.long.decline(run)?))
    }

    /// Prints what `verb` gives for each problem of the file; for a lone one, after any remarks.
    pub fn print_each(
        &self,
        is_long: bool,
        mut verb: impl FnMut(Problem, &Run) -> Result<String, Failure>,
    ) -> Outcome {
        let mut last = String::new();
        self.perform_each(is_long, |problem, run| {
            let is_alone = problem.number.is_none();
            last = verb(problem, run)?;
            last.retain(|_| !IS_SILENT.load(Relaxed));
            last.extend((!last.is_empty()).then_some('\n'));
            if !is_alone {
                stdout().write_all(std::mem::take(&mut last).as_bytes())?;
            }
            Ok(())
        })?;
        stdout().write_all(last.as_bytes())?;
        Ok(Done::Success)
    }

    /// Does `verb` to each problem of the file. A long one can be saved and cut into shards.
    pub fn perform_each(
        &self,
        is_long: bool,
        mut verb: impl FnMut(Problem, &Run) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.flags.perform(|run| {
            let mut each = self.family.0.read_each()?.zip(1..).peekable();
            let (mut prepared, noun) = (None, self.family.0.noun().unwrap_or("problem"));
            while let Some((family, number)) = each.next() {
                let (family, is_alone) = (warned(family?), number == 1 && each.peek().is_none());
                if !is_alone && self.long.is_for_one_problem() {
                    let cause = format!("--checkpoint and --shard take one {noun} at a time");
                    return Err(InputError::new(cause).into());
                }
                let run = match &mut prepared {
                    Some(run) => run,
                    None => prepared.insert(if is_long {
                        self.long.apply(run)?
                    } else {
                        self.long.decline(run)?
                    }),
                };
                let number = (!is_alone).then_some(number);
                verb(Problem { family: &*family, number, noun }, run)?;
                if !is_alone {
                    // Among thousands of graphs, why each has no answer would only be noise.
                    run.take_remarks();
                }
            }
            Ok(())
        })
    }
}

/// A subcommand for each family.
pub(super) struct FamilyArguments(Arguments);

impl FamilyArguments {
    pub fn read(&self) -> Result<Box<dyn Family>, InputError> {
        self.0.read().map(warned)
    }
}

fn warned(family: Box<dyn Family>) -> Box<dyn Family> {
    family.warnings().iter().for_each(|warning| warn(&warning.to_string()));
    family
}

fn parameters(family: &str) -> std::slice::Iter<'static, Parameter> {
    SIGNATURES.iter().find(|it| it.name == family).map_or(&[][..], |it| it.parameters).iter()
}

/// Apart from the ids of the verbs' flags, which are global.
fn id(parameter: &Parameter) -> String {
    format!("family {}", parameter.name)
}

fn argument(parameter: &Parameter) -> Arg {
    let argument = Arg::new(id(parameter)).help(parameter.help).required(parameter.is_required);
    let argument = match parameter.kind {
        ParameterKind::Switch if parameter.values.is_empty() => {
            return argument.long(parameter.name).action(ArgAction::SetTrue);
        }
        ParameterKind::Switch => {
            let argument = argument.long(parameter.name).value_name(parameter.values.join("|"));
            return argument
                .num_args(0..=1)
                .require_equals(true)
                .value_parser(value_parser!(OsString));
        }
        ParameterKind::Positional => argument,
        _ => argument.long(parameter.name).visible_aliases(parameter.alias()),
    };
    argument
        .value_name(parameter.placeholder)
        .value_parser(value_parser!(OsString))
        .value_hint(if parameter.is_file { ValueHint::AnyPath } else { ValueHint::Unknown })
        .allow_hyphen_values(parameter.allows_hyphen)
        .action(if parameter.is_repeatable { ArgAction::Append } else { ArgAction::Set })
}

impl Subcommand for FamilyArguments {
    fn augment_subcommands(verb: Command) -> Command {
        verb.subcommands(SIGNATURES.iter().map(|family| {
            let command = Command::new(family.name).about(family.about).after_help(family.examples);
            // Making every family's arguments for every verb would take most of a short command's time.
            command.visible_aliases(family.alias()).defer(|command| {
                let arguments = parameters(command.get_name()).map(argument);
                command.args(arguments)
            })
        }))
    }

    fn augment_subcommands_for_update(verb: Command) -> Command {
        Self::augment_subcommands(verb)
    }

    fn has_subcommand(name: &str) -> bool {
        SIGNATURES.iter().any(|family| family.name == name || family.alias() == Some(name))
    }
}

impl FromArgMatches for FamilyArguments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let (name, matches) =
            matches.subcommand().ok_or(Error::new(ErrorKind::MissingSubcommand))?;
        let mut arguments = Arguments::new(name);
        for parameter in parameters(name) {
            let (id, is_switch) = (&id(parameter), parameter.kind == ParameterKind::Switch);
            let values = matches.try_get_many::<OsString>(id).ok().flatten().into_iter().flatten();
            if is_switch && values.clone().next().is_none() {
                let is_on = matches.value_source(id) == Some(ValueSource::CommandLine);
                arguments = if is_on { arguments.switch(parameter.name) } else { arguments };
            }
            arguments = values.fold(arguments, |so_far, value| so_far.with(parameter.name, value));
        }
        Ok(Self(arguments))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|read| *self = read)
    }
}
