//! The list of pieces, as the user gives it.

use std::path::Path;

use super::catalogue::{self, Set};
use super::shape::Shape;
use super::supply::UNLIMITED;
use super::text::{self, Drawing, MAX_PIECE};
use crate::cover::Bounds;
use crate::search::Lattice;
use crate::text::{InputError, Source, nearest};

/// The pieces to tile with, how many of each, and how they may move.
#[derive(Clone, Debug)]
pub struct Pieces {
    pub(super) entries: Vec<Entry>,
    /// The copies of a piece that is given no count.
    pub(super) default_copies: Bounds,
    pub(super) turning: Turning,
    /// What the reader of their pictures had to assume.
    pub(super) warnings: Vec<InputError>,
}

/// How a piece may move before it is placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Turning {
    /// It turns and flips. In a box it turns in space, and never mirrors.
    #[default]
    Free,
    /// It turns but does not flip, and a set holds both mirror forms. In a box this is `Free`.
    OneSided,
    /// It stays as drawn, and a set holds every orientation.
    Fixed,
}

/// One name of the list.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub name: String,
    pub shapes: Shapes,
    pub copies: Option<Bounds>,
}

#[derive(Clone, Debug)]
pub(super) enum Shapes {
    One(Shape),
    Set(Set),
    /// The one of a set that has this number, from 1.
    Member(Set, usize),
    Drawn(Vec<Drawing>),
}

impl Shapes {
    pub fn are_on(&self, lattice: Lattice) -> bool {
        match self {
            Self::One(shape) => shape.lattice() == lattice,
            Self::Set(set) | Self::Member(set, _) => set.lattice() == lattice,
            Self::Drawn(drawings) => drawings.iter().all(|it| it.shape.lattice() == lattice),
        }
    }
}

impl Pieces {
    /// Reads a comma-separated list of `NAME`, `NAME:COUNT` or `NAME:LO..HI`.
    ///
    /// A name is a piece (`domino`, `L3`, `F5`), a rectangle or box (`2x2`), a set
    /// (`pentominoes`, `soma`), a picture in one word (`##/#.`), or else the path of a file for
    /// [`Pieces::read`], which is opened.
    pub fn parse(list: &str) -> Result<Self, InputError> {
        Self::parse_on(Lattice::Square, list)
    }

    /// As [`parse`](Self::parse), with sizes and pictures on `lattice`.
    pub fn parse_on(lattice: Lattice, list: &str) -> Result<Self, InputError> {
        let source = Source::new("--pieces", list);
        let parts = source.text().split(',').map(str::trim).filter(|part| !part.is_empty());
        let mut warnings = Vec::new();
        let entries: Vec<Entry> = parts
            .map(|part| read_entry(lattice, &source, part, &mut warnings))
            .collect::<Result<_, _>>()?;
        if entries.is_empty() {
            return Err(source.error("expected pieces, such as domino,L3:2"));
        }
        Ok(Self::new(entries, warnings))
    }

    /// Reads pictures of pieces: `#` or a letter is a cell, `.` or a space is a gap, a blank line
    /// separates pieces, and a line of `---` separates a piece's layers. A name may stand above a
    /// picture, and one in several letters is cut into a piece for each.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        Self::read_on(Lattice::Square, source)
    }

    /// As [`read`](Self::read), for pictures that are laid out as in [`Board::read_on`](super::Board::read_on).
    pub fn read_on(lattice: Lattice, source: &Source) -> Result<Self, InputError> {
        let mut warnings = Vec::new();
        let shapes = Shapes::Drawn(text::read_drawings(lattice, source, &mut warnings)?);
        Ok(Self::new(vec![Entry { name: source.name().into(), shapes, copies: None }], warnings))
    }

    pub(super) fn and(mut self, more: Self) -> Self {
        self.entries.extend(more.entries);
        self.warnings.extend(more.warnings);
        self
    }

    pub(super) fn new(entries: Vec<Entry>, warnings: Vec<InputError>) -> Self {
        Self { entries, default_copies: UNLIMITED, turning: Turning::Free, warnings }
    }

    /// Uses each piece that has no count exactly once, rather than any number of times.
    #[must_use]
    pub fn once(self) -> Self {
        Self { default_copies: Bounds::ONCE, ..self }
    }

    /// Sets how the pieces may move.
    #[must_use]
    pub fn turning(self, turning: Turning) -> Self {
        Self { turning, ..self }
    }
}

fn read_entry(
    lattice: Lattice,
    source: &Source,
    part: &str,
    warnings: &mut Vec<InputError>,
) -> Result<Entry, InputError> {
    // A path may hold a colon of its own.
    let is_count = |(_, count): &(&str, &str)| !count.contains(['/', '\\']);
    let (typed, copies) = match part.rsplit_once(':').filter(is_count) {
        Some((name, count)) if !Path::new(part).is_file() => {
            (name.trim_end(), Some(read_copies(source, count.trim_start(), "copies")?))
        }
        _ => (part, None),
    };
    let (name, shapes) = if let Some((name, shape)) = catalogue::piece(typed) {
        (name, Shapes::One(shape))
    } else if let Some((name, set)) = catalogue::set(typed) {
        (name, Shapes::Set(set))
    } else if let Some((size, solid)) = text::read_size(typed) {
        if solid && lattice != Lattice::Square {
            return Err(source.error_at(typed, "only squares have layers"));
        }
        let cells =
            size.iter().fold(lattice.period() as usize, |all, side| side.saturating_mul(all));
        if !(1..=MAX_PIECE).contains(&cells) {
            return Err(source.error_at(typed, format!("a piece has 1 to {MAX_PIECE} cells")));
        }
        (typed, Shapes::One(Shape::cuboid(lattice, size.map(|side| side as i32))))
    } else if let Some(picture) = text::typed_picture("--pieces", typed) {
        let named = |drawing| Drawing { name: typed.into(), letter: None, ..drawing };
        (
            typed,
            Shapes::Drawn(
                text::read_drawings(lattice, &picture, warnings)?.into_iter().map(named).collect(),
            ),
        )
    } else if typed == "-" || typed.contains(['/', '\\']) || Path::new(typed).exists() {
        (typed, Shapes::Drawn(text::read_drawings(lattice, &Source::open(typed)?, warnings)?))
    } else if let Some((name, shape)) = catalogue::mirrored(typed) {
        return Ok(Entry { name, shapes: Shapes::One(shape), copies });
    } else if let Some((set, number)) = typed.split_once('.')
        && let (Some((name, set)), Some(number)) = (catalogue::set(set), text::read_number(number))
    {
        (name, Shapes::Member(set, number))
    } else {
        let names = || catalogue::names(lattice);
        let advice = match nearest(typed, names()) {
            Some(name) => format!("did you mean {name}?"),
            None => format!("the names are {}", names().collect::<Vec<_>>().join(" ")),
        };
        let cause = format!("unknown piece {typed:?}, and no file has that name; {advice}");
        return Err(source.error_at(typed, cause));
    };
    Ok(Entry { name: name.into(), shapes, copies })
}

/// Reads `3` or `1..3`. Either end of a range may be left out.
pub(super) fn read_copies(source: &Source, count: &str, what: &str) -> Result<Bounds, InputError> {
    let number = |text: &str| text::read_number(text).map(|n| n.min(u32::MAX as usize) as u32);
    let [low, high] = crate::text::range_ends(count);
    match low.map_or(Some(0), number).zip(high.map_or(Some(u32::MAX), number)) {
        Some((low, high)) if low <= high => Ok(Bounds { low, high }),
        Some(_) => Err(source.error_at(count, format!("the range of {what} runs backwards"))),
        None => {
            Err(source.error_at(count, format!("expected a count of {what}, such as 2 or 0..3")))
        }
    }
}
