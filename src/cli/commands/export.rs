use std::io::{self, BufWriter, Write};

use clap::Args;

use crate::exit::{Done, Outcome};
use crate::run_flags::say_remarks;
use crate::subject::FamilyArguments;
use wantam::search::Run;

/// Write an exact cover in Knuth's DLX format, for any exact cover solver
#[derive(Args)]
#[command(
    after_help = "Example:\n  wantam export tilings 6x10 --pieces pentominoes --once > 6x10.dlx"
)]
#[command(subcommand_value_name = "FAMILY", subcommand_help_heading = "Families")]
#[command(disable_help_subcommand = true)]
pub(crate) struct Export {
    #[command(subcommand)]
    family: FamilyArguments,
}

impl Export {
    pub fn run(self) -> Outcome {
        let (run, mut out) = (Run::new(), BufWriter::new(io::stdout().lock()));
        self.family.read()?.export(&run, &mut out)?;
        out.flush()?;
        say_remarks(&run);
        Ok(Done::Success)
    }
}
