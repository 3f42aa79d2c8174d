use std::io::{self, BufWriter, Write};

use clap::{Args, Subcommand};

use crate::cli::exit::{Done, Outcome};
use crate::cli::families::tilings::TilingsArguments;
use crate::cli::run_flags::say_remarks;
use crate::search::Run;
use crate::text::InputError;

/// Write a problem in Knuth's DLX format, for any exact cover solver
#[derive(Args)]
#[command(
    after_help = "Example:\n  wantam export tilings 6x10 --pieces pentominoes --once > 6x10.dlx"
)]
#[command(subcommand_value_name = "FAMILY", subcommand_help_heading = "Families")]
#[command(disable_help_subcommand = true)]
pub(in crate::cli) struct Export {
    #[command(subcommand)]
    family: Exportable,
}

#[derive(Subcommand)]
enum Exportable {
    Tilings(TilingsArguments),
}

impl Export {
    pub fn run(self) -> Outcome {
        let Exportable::Tilings(arguments) = self.family;
        if arguments.distinct {
            let cause = "a DLX file cannot say --distinct: export without it, and get every tiling";
            return Err(InputError::new(cause).into());
        }
        let (run, mut out) = (Run::new(), BufWriter::new(io::stdout().lock()));
        arguments.read()?.export(&run, &mut out)??;
        out.flush()?;
        say_remarks(&run);
        Ok(Done::Success)
    }
}
