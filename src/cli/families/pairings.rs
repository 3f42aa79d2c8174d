use std::path::Path;

use super::Built;
use crate::cover::Engine;
use crate::families::pairings::{FirstLine, Pairings};
use crate::text::Source;

/// The ways to split everybody into allowed pairs
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wantam count pairings grid:8x8\n  wantam find pairings friends.txt"
)]
pub(in crate::cli) struct PairingsArguments {
    /// A file (a pair of names a line, DIMACS or graph6), or complete:12, grid:8x8, torus:6x6,
    /// king:6x6 or cube:6
    graph: String,

    /// The file's first line is a header
    #[arg(long)]
    header: bool,

    /// The file's first line is data
    #[arg(long, conflicts_with = "header")]
    no_header: bool,
}

impl PairingsArguments {
    pub(super) fn build(&self, engine: Engine) -> Built {
        let first_line = match (self.header, self.no_header) {
            (true, _) => FirstLine::Header,
            (_, true) => FirstLine::Data,
            _ => FirstLine::Auto,
        };
        let is_name = self.graph.contains(':') && !self.graph.contains(['/', '\\']);
        let pairings = if is_name && !Path::new(&self.graph).is_file() {
            Pairings::parse(&self.graph)?
        } else {
            Pairings::read(&Source::open(&self.graph)?, first_line)?
        };
        Ok(Box::new(pairings.engine(engine)))
    }
}
