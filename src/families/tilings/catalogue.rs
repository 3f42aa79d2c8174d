//! The pieces and sets that have names.

use super::shape::{Shape, Turn};

/// Each name's picture, with `/` between rows. This is the orientation that stays when fixed.
const PIECES: [(&str, &str); 21] = [
    ("monomino", "#"),
    ("domino", "##"),
    ("I3", "###"),
    ("L3", "#./##"),
    ("I4", "####"),
    ("O4", "##/##"),
    ("T4", "###/.#."),
    ("L4", "#./#./##"),
    ("S4", ".##/##."),
    ("F5", ".##/##./.#."),
    ("I5", "#####"),
    ("L5", "#./#./#./##"),
    ("N5", ".#/.#/##/#."),
    ("P5", "##/##/#."),
    ("T5", "###/.#./.#."),
    ("U5", "#.#/###"),
    ("V5", "#../#../###"),
    ("W5", "#../##./.##"),
    ("X5", ".#./###/.#."),
    ("Y5", ".#/##/.#/.#"),
    ("Z5", "##./.#./.##"),
];

const SETS: [(&str, Set); 9] = [
    ("trominoes", Set::Flat(3)),
    ("tetrominoes", Set::Flat(4)),
    ("pentominoes", Set::Flat(5)),
    ("hexominoes", Set::Flat(6)),
    ("heptominoes", Set::Flat(7)),
    ("octominoes", Set::Flat(8)),
    ("tetracubes", Set::Solid(4)),
    ("pentacubes", Set::Solid(5)),
    ("soma", Set::Soma),
];

/// A set of shapes, by the rule that generates it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Set {
    Flat(usize),
    Solid(usize),
    /// The shapes of at most four cubes that are not boxes.
    Soma,
}

impl Set {
    /// Its shapes in every orientation; for flat ones, every orientation within a layer.
    pub fn shapes(self) -> Vec<Shape> {
        match self {
            Self::Flat(size) => Shape::all_connected(size, false),
            Self::Solid(size) => Shape::all_connected(size, true),
            Self::Soma => (3..=4)
                .flat_map(|size| Shape::all_connected(size, true))
                .filter(|shape| !shape.is_cuboid())
                .collect(),
        }
    }
}

fn shape(picture: &str) -> Shape {
    Shape::new(picture.split('/').zip(0..).flat_map(|(cells, row)| {
        cells.bytes().zip(0..).filter(|&(cell, _)| cell == b'#').map(move |(_, at)| [0, row, at])
    }))
}

/// The piece that `typed` names, in any case, with its proper name.
pub(super) fn piece(typed: &str) -> Option<(&'static str, Shape)> {
    let (name, picture) = PIECES.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed))?;
    Some((name, shape(picture)))
}

/// The same for a mirror form: `F5'`, or the tetrominoes `J4` and `Z4`.
pub(super) fn mirrored(typed: &str) -> Option<(String, Shape)> {
    let own_name = typed.to_ascii_uppercase();
    let (name, shape) = piece(match &*own_name {
        "J4" => "L4",
        "Z4" => "S4",
        _ => typed.strip_suffix(['\'', '’', '′'])?,
    })?;
    let name = if own_name.ends_with('4') { own_name } else { format!("{name}'") };
    Some((name, shape.turned(Turn::mirror())))
}

pub(super) fn set(typed: &str) -> Option<(&'static str, Set)> {
    SETS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(typed))
}

pub(super) fn pieces() -> impl Iterator<Item = (&'static str, Shape)> {
    PIECES.into_iter().map(|(name, picture)| (name, shape(picture)))
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    PIECES.into_iter().map(|(name, _)| name).chain(SETS.map(|(name, _)| name))
}

/// The letter that a piece such as `F5` is known by.
pub(super) fn letter(name: &str) -> Option<char> {
    name.chars().next().filter(char::is_ascii_uppercase)
}
