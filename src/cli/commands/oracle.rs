use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use crate::cli::exit::{Done, Outcome};
use crate::cli::run_flags::RunFlags;
use crate::contest::judges::{Judge, right_output};
use crate::text::Source;

/// Print the right output for a judge's input
#[derive(Args)]
#[command(after_help = "Example:\n  echo '1  4 4  0 1  1 2  2 3  3 0' | wantam oracle picnic")]
pub(in crate::cli) struct Oracle {
    /// boggle, picnic, boardcover or guess
    problem: String,

    /// The judge's input
    #[arg(default_value = "-")]
    file: PathBuf,

    #[command(flatten)]
    flags: RunFlags,
}

impl Oracle {
    pub fn run(self) -> Outcome {
        let cases = Judge::named(&self.problem)?.read(&Source::open(&self.file)?)?;
        let output = self.flags.perform(|run| Ok(right_output(&cases, run)?))?;
        std::io::stdout().write_all(output.as_bytes())?;
        Ok(Done::Success)
    }
}
