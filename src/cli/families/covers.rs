use std::path::PathBuf;

use clap::Args;

use super::Built;
use crate::cli::exit::say;
use crate::cover::Engine;
use crate::families::covers::Covers;
use crate::text::Source;

/// Exact covers, from a file in Knuth's DLX format or a 0/1 matrix
#[derive(Args)]
#[command(after_help = "\
The first line names the items: `|` before the secondary ones, `2:3|a` for a multiplicity.
Each later line is an option: its items, with `x:red` for a colour.

Example:
  printf 'a b | x\\na x\\nb x\\nb\\n' | wantam list covers -")]
pub(in crate::cli) struct CoversArguments {
    /// The problem, or - for standard input
    file: PathBuf,
}

impl CoversArguments {
    pub(super) fn build(&self, engine: Engine) -> Built {
        let covers = Covers::read(&Source::open(&self.file)?)?.engine(engine);
        for warning in covers.warnings() {
            say(&format!("wantam: warning: {warning}"));
        }
        Ok(Box::new(covers))
    }
}
