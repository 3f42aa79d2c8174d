use std::path::{Path, PathBuf};

use clap::Args;

use super::Built;
use crate::families::inputs::{Cap, Inputs};
use crate::text::{InputError, Source};

/// The valid inputs of a contest problem, smallest first
#[derive(Args)]
#[command(after_help = "Example:\n  printf 'n in 1..3\\np[n] permutation' | wantam list inputs -")]
pub(in crate::cli) struct InputsArguments {
    /// A file that describes the input, such as: n in 1..100
    spec: PathBuf,

    #[command(flatten)]
    caps: CapFlags,
}

#[derive(Args)]
pub(in crate::cli) struct CapFlags {
    /// Narrow the spec's ranges to -K..K: all of them, or the one called NAME
    #[arg(long, value_name = "[NAME=]K", value_delimiter = ',', value_parser = parse_cap)]
    max: Vec<Cap>,
}

impl InputsArguments {
    pub(super) fn build(&self) -> Built {
        Ok(Box::new(self.caps.read(&self.spec)?))
    }
}

impl CapFlags {
    pub fn read(&self, spec: &Path) -> Result<Inputs, InputError> {
        Inputs::read_capped(&Source::open(spec)?, &self.max)
    }
}

fn parse_cap(text: &str) -> Result<Cap, &'static str> {
    let most = |text: &str| text.trim().parse().map_err(|_| "expected a form such as 5 or n=5");
    match text.split_once('=') {
        Some((name, text)) => Ok(Cap::named(name.trim(), most(text)?)),
        None => Ok(Cap::all(most(text)?)),
    }
}
