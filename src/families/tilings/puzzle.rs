//! A board with its pieces: where each can lie, and how the board's symmetries move them.
//!
//! Invariant: the forms are closed under the board's symmetries. Where the user's pieces are not,
//! their images are added as kinds of which there are no copies.

use rustc_hash::FxHashMap;

use super::shape::{Point, Shape, Turn, add, corners, subtract};
use super::supply::{self, NONE, Supply};
use super::{Board, Pieces, kinds};
use crate::cover::Bounds;
use crate::search::run::Fingerprint;

#[derive(Clone, Debug)]
pub(super) struct Puzzle {
    pub board: Board,
    pub labels: Vec<Label>,
    /// The cells of each kind.
    pub sizes: Vec<usize>,
    pub forms: Vec<Form>,
    /// The identity comes first.
    pub symmetries: Vec<Symmetry>,
    /// Whether every piece is in one part.
    pub is_connected: bool,
    /// The supply as the user gave it.
    pub stated: Supply,
    /// The settled supply, or why there is no tiling.
    pub supply: Result<Supply, String>,
    pub warnings: Vec<String>,
}

/// What a kind is called.
#[derive(Clone, Debug)]
pub(super) struct Label {
    pub name: String,
    pub letter: Option<char>,
}

/// An orientation of a kind that fits somewhere on the board.
#[derive(Clone, Debug)]
pub(super) struct Form {
    pub kind: usize,
    pub shape: Shape,
}

/// A form with its first cell on the cell `anchor`. Sorted placements are in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Placement {
    pub anchor: u32,
    pub form: u32,
}

/// A turn or reflection that maps the board onto itself.
#[derive(Clone, Debug)]
pub(super) struct Symmetry {
    pub turn: Turn,
    /// What is added to a turned point to bring it back onto the board.
    shift: Point,
    /// The image of each form, and its point that becomes the image's first.
    forms: Vec<(u32, Point)>,
    /// The image of each kind.
    pub kinds: Vec<usize>,
}

impl Symmetry {
    /// The supply whose tilings are the images of `supply`'s.
    pub fn move_supply(&self, supply: &[Bounds]) -> Supply {
        let mut image = supply.to_vec();
        self.kinds.iter().zip(supply).for_each(|(&kind, &copies)| image[kind] = copies);
        image
    }

    pub fn keeps(&self, supply: &[Bounds]) -> bool {
        self.move_supply(supply) == supply
    }
}

impl Puzzle {
    pub fn new(board: Board, pieces: &Pieces) -> Self {
        let kinds = kinds::resolve(pieces, board.is_solid());
        let stated: Supply = kinds.iter().map(|&(_, copies)| copies).collect();
        let sizes: Vec<usize> = kinds.iter().map(|(kind, _)| kind.orientations[0].size()).collect();
        let area = board.area();
        let mut impossible = match supply::settle(&stated, &sizes, area) {
            Some(_) => None,
            None => Some(supply::explain(&stated, &sizes, area)),
        };
        let mut puzzle = Self {
            board,
            labels: Vec::new(),
            sizes: Vec::new(),
            forms: Vec::new(),
            symmetries: Vec::new(),
            is_connected: true,
            stated: Vec::new(),
            supply: Ok(Vec::new()),
            warnings: Vec::new(),
        };
        for (mut kind, copies) in kinds.into_iter().filter(|&(_, copies)| copies != NONE) {
            let (name, size) = (&kind.name, kind.orientations[0].size());
            if kind.is_explicit && !kind.orientations[0].is_connected() {
                puzzle.is_connected = false;
                puzzle.warnings.push(format!("{name}: this piece is in parts, which move as one"));
            }
            kind.orientations.retain(|shape| puzzle.fits_somewhere(shape));
            if kind.orientations.is_empty() {
                let cause = format!("{name}: this piece fits nowhere on the board");
                if copies.low == 0 {
                    puzzle.warnings.extend(kind.is_explicit.then_some(cause));
                    continue;
                }
                impossible.get_or_insert(cause);
            }
            puzzle.add_kind(
                Label { name: kind.name, letter: kind.letter },
                size,
                kind.orientations,
            );
            puzzle.stated.push(copies);
        }
        puzzle.find_symmetries();
        puzzle.stated.resize(puzzle.sizes.len(), NONE);
        let too_few = || format!("the pieces that fit cannot cover the board's {area} cells");
        puzzle.supply = match impossible {
            Some(cause) => Err(cause),
            None => puzzle.settle(&puzzle.stated).ok_or_else(too_few),
        };
        puzzle
    }

    /// Depends on the cells and on the pieces' shapes and copies, but not on their names or order.
    pub fn fingerprint(&self) -> Fingerprint {
        let mut kinds: Vec<_> = self.stated.iter().map(|c| (c.low, c.high, Vec::new())).collect();
        self.forms.iter().for_each(|form| kinds[form.kind].2.push(&form.shape));
        kinds.retain(|&(_, high, _)| high > 0);
        kinds.sort_unstable();
        let add_points = |print: Fingerprint, points: &[Point]| {
            print.numbers(points.as_flattened().iter().map(|&coordinate| coordinate as u64))
        };
        let board = add_points(Fingerprint::new("tilings"), self.board.points());
        kinds.into_iter().fold(board, |print, (low, high, shapes)| {
            let print = print.numbers([low.into(), high.into(), shapes.len() as u64]);
            shapes.into_iter().map(Shape::points).fold(print, add_points)
        })
    }

    pub fn settle(&self, supply: &[Bounds]) -> Option<Supply> {
        supply::settle(supply, &self.sizes, self.board.area())
    }

    fn add_kind(&mut self, label: Label, size: usize, shapes: Vec<Shape>) {
        let kind = self.labels.len();
        self.labels.push(label);
        self.sizes.push(size);
        self.forms.extend(shapes.into_iter().map(|shape| Form { kind, shape }));
    }

    fn fits_somewhere(&self, shape: &Shape) -> bool {
        let (least, most) = corners(shape.points());
        let is_small = (0..3).all(|i| ((most[i] - least[i]) as usize) < self.board.size()[i]);
        is_small && self.board.points().iter().any(|&at| self.fits(shape, at))
    }

    fn fits(&self, shape: &Shape, at: Point) -> bool {
        // The far end is the likeliest to be off the board.
        shape.points()[1..].iter().rev().all(|&point| self.board.cell_at(add(at, point)).is_some())
    }

    fn find_symmetries(&mut self) {
        let points = self.board.points();
        let (least, most) = corners(points);
        // Moves of an axis along which the board is one cell thick would only repeat the others.
        let is_needed =
            |turn: &Turn| (0..3).all(|axis| least[axis] < most[axis] || turn.keeps(axis));
        let with_shift = |turn: Turn| {
            let shift = subtract(least, corners(&[turn.apply(least), turn.apply(most)]).0);
            let lands = |&point| self.board.cell_at(add(turn.apply(point), shift)).is_some();
            points.iter().all(lands).then_some((turn, shift))
        };
        let moves: Vec<(Turn, Point)> =
            Turn::all().filter(is_needed).filter_map(with_shift).collect();
        let numbers = self.close_forms(&moves);
        for (turn, shift) in moves {
            let mut kinds: Vec<usize> = (0..self.sizes.len()).collect();
            let mut forms = Vec::with_capacity(self.forms.len());
            for Form { kind, shape } in &self.forms {
                let image = numbers[&shape.turned(turn)];
                let first = shape.points().iter().min_by_key(|&&point| turn.apply(point));
                kinds[*kind] = self.forms[image as usize].kind;
                forms.push((image, *first.expect("a shape has a cell")));
            }
            self.symmetries.push(Symmetry { turn, shift, forms, kinds });
        }
    }

    /// Adds the kinds that `moves` make of the others, and returns the number of every form.
    fn close_forms(&mut self, moves: &[(Turn, Point)]) -> FxHashMap<Shape, u32> {
        let given = self.forms.clone();
        let mut numbers: FxHashMap<Shape, u32> =
            given.iter().map(|form| form.shape.clone()).zip(0..).collect();
        for same_kind in given.chunk_by(|a, b| a.kind == b.kind) {
            for &(turn, _) in &moves[1..] {
                if !numbers.contains_key(&same_kind[0].shape.turned(turn)) {
                    let images: Vec<Shape> =
                        same_kind.iter().map(|f| f.shape.turned(turn)).collect();
                    numbers.extend(images.iter().cloned().zip(self.forms.len() as u32..));
                    let kind = same_kind[0].kind;
                    self.add_kind(self.labels[kind].clone(), self.sizes[kind], images);
                }
            }
        }
        numbers
    }

    /// The placements of the kinds that `supply` has whose first cell is `anchor`.
    pub fn placements_at(&self, anchor: u32, supply: &[Bounds]) -> impl Iterator<Item = Placement> {
        let at = self.board.points()[anchor as usize];
        (self.forms.iter().zip(0..))
            .filter(move |(form, _)| supply[form.kind] != NONE && self.fits(&form.shape, at))
            .map(move |(_, form)| Placement { anchor, form })
    }

    /// The placement that has the point `index` of `form` on `cell`, if that fits on the board.
    pub fn place(&self, form: usize, index: usize, cell: u32) -> Option<Placement> {
        let shape = &self.forms[form].shape;
        let at = subtract(self.board.points()[cell as usize], shape.points()[index]);
        let anchor = self.board.cell_at(at).filter(|_| self.fits(shape, at))?;
        Some(Placement { anchor, form: form as u32 })
    }

    pub fn kind(&self, placement: Placement) -> usize {
        self.forms[placement.form as usize].kind
    }

    /// The cells that `placement` covers, in increasing order.
    pub fn cells(&self, placement: Placement) -> impl Iterator<Item = u32> {
        let at = self.board.points()[placement.anchor as usize];
        let points = self.forms[placement.form as usize].shape.points();
        points.iter().map(move |&point| self.cell_at(add(at, point)))
    }

    pub fn move_cell(&self, symmetry: &Symmetry, cell: u32) -> u32 {
        self.move_point(symmetry, self.board.points()[cell as usize])
    }

    pub fn move_placement(&self, symmetry: &Symmetry, placement: Placement) -> Placement {
        let (form, first) = symmetry.forms[placement.form as usize];
        let at = self.board.points()[placement.anchor as usize];
        Placement { anchor: self.move_point(symmetry, add(at, first)), form }
    }

    /// Replaces `image` with the image of `tiling`, in reading order.
    pub fn move_tiling(
        &self,
        symmetry: &Symmetry,
        tiling: &[Placement],
        image: &mut Vec<Placement>,
    ) {
        image.clear();
        image.extend(tiling.iter().map(|&placement| self.move_placement(symmetry, placement)));
        image.sort_unstable();
    }

    fn move_point(&self, symmetry: &Symmetry, point: Point) -> u32 {
        self.cell_at(add(symmetry.turn.apply(point), symmetry.shift))
    }

    fn cell_at(&self, point: Point) -> u32 {
        self.board.cell_at(point).expect("placements and their images lie on the board")
    }
}
