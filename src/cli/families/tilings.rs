use std::path::PathBuf;

use clap::Args;

use crate::cover::Engine;
use crate::families::tilings::{Board, Pieces, Tilings, Turning};
use crate::text::{InputError, Source};

const AFTER_HELP: &str = "\
Pieces:
  monomino domino  I3 L3  I4 O4 T4 L4 S4  F5 I5 L5 N5 P5 T5 U5 V5 W5 X5 Y5 Z5
  rectangles and boxes: 2x2 1x2x4
  sets: trominoes tetrominoes pentominoes hexominoes heptominoes octominoes
        tetracubes pentacubes soma
  a file of pictures: # or a letter is a cell, and a blank line separates pieces

Examples:
  wantam count tilings 6x8 --pieces L3
  wantam count tilings 8x8 --pieces L3,monomino:1
  wantam count tilings 6x10 --pieces pentominoes --once --distinct
  wantam find tilings 3x3x3 --pieces soma --once";

/// The ways to cover a board with pieces
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(in crate::cli) struct TilingsArguments {
    /// 6x8 (rows, columns), 3x4x5 (layers first), or a picture file: . is a cell, # is blocked
    board: PathBuf,

    /// Comma-separated NAME, NAME:COUNT or NAME:LO..HI; without a count, any number of copies
    #[arg(long, value_name = "LIST", required = true, allow_hyphen_values = true)]
    pieces: Vec<String>,

    /// Use each piece that has no count exactly once
    #[arg(long)]
    once: bool,

    /// Pieces turn but do not flip; a set holds both mirror forms
    #[arg(long)]
    one_sided: bool,

    /// Pieces neither turn nor flip; a set holds every orientation
    #[arg(long)]
    fixed: bool,

    /// Take tilings as one when a turn or reflection of the board maps one to the other
    #[arg(long)]
    pub distinct: bool,

    /// The picture's characters that are cells; all others are blocked
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    cells: Option<String>,
}

impl TilingsArguments {
    pub(super) fn build(&self, engine: Engine) -> super::Built {
        Ok(Box::new(self.read()?.engine(engine)))
    }

    pub(in crate::cli) fn read(&self) -> Result<Tilings, InputError> {
        let board = self.read_board()?;
        let turning = match (self.fixed, self.one_sided) {
            (true, _) => Turning::Fixed,
            (false, true) => Turning::OneSided,
            (false, false) => Turning::Free,
        };
        let pieces = Pieces::parse(&self.pieces.join(","))?.turning(turning);
        let tilings = Tilings::new(board, &if self.once { pieces.once() } else { pieces });
        Ok(if self.distinct { tilings.distinct() } else { tilings })
    }

    fn read_board(&self) -> Result<Board, InputError> {
        let typed = self.board.to_string_lossy();
        if let Some(board) = Board::from_size(&typed) {
            return board;
        }
        if typed != "-" && !self.board.exists() {
            let cause = "no file has that name, and it is not a size such as 6x8 or 3x4x5";
            return Err(InputError::new(cause).context(typed));
        }
        let source = Source::open(&self.board)?;
        match &self.cells {
            Some(cells) => Board::read_with_cells(&source, cells),
            None => Board::read(&source),
        }
    }
}
