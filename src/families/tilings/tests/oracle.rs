//! Random puzzles, and an enumerator for them that shares no code with the product.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use itertools::Itertools;

use crate::families::tilings::{Board, Pieces, Tilings, Turning};
use crate::search::Random;
use crate::text::Source;

pub type Cells = BTreeSet<[i32; 3]>;
pub type Tiling = BTreeSet<Cells>;

#[derive(Debug)]
pub struct Case {
    size: [i32; 3],
    cells: Cells,
    turning: Turning,
    /// Shapes, no two alike, each with its least and most copies.
    pieces: Vec<(Cells, u32, u32)>,
}

/// The 48 matrices with one 1 or -1 in each row and column.
static MATRICES: LazyLock<Vec<[[i32; 3]; 3]>> = LazyLock::new(|| {
    let rows = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [-1, 0, 0], [0, -1, 0], [0, 0, -1]];
    let all = itertools::iproduct!(rows, rows, rows).map(|(a, b, c)| [a, b, c]);
    all.filter(|matrix| determinant(matrix) != 0).collect()
});

fn determinant([a, b, c]: &[[i32; 3]; 3]) -> i32 {
    (0..3).map(|i| a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3])).sum()
}

fn multiply(matrix: &[[i32; 3]; 3], cells: &Cells) -> Cells {
    cells.iter().map(|cell| matrix.map(|row| (0..3).map(|i| row[i] * cell[i]).sum())).collect()
}

/// `cells`, moved so that `from` lands on `to`.
fn slide(cells: &Cells, from: [i32; 3], to: [i32; 3]) -> Cells {
    cells.iter().map(|cell| [0, 1, 2].map(|i| cell[i] - from[i] + to[i])).collect()
}

fn first(cells: &Cells) -> [i32; 3] {
    cells.first().copied().unwrap_or_default()
}

impl Case {
    pub fn random(random: &mut Random) -> Self {
        const SIZES: [[i32; 3]; 12] = [
            [1, 1, 6],
            [1, 2, 2],
            [1, 2, 5],
            [1, 3, 3],
            [1, 3, 4],
            [1, 4, 3],
            [1, 4, 4],
            [1, 2, 6],
            [2, 2, 2],
            [2, 2, 3],
            [2, 3, 2],
            [3, 1, 3],
        ];
        let mut below = |bound: usize| random.below(bound as u64) as usize;
        let size = SIZES[below(SIZES.len())];
        let all = itertools::iproduct!(0..size[0], 0..size[1], 0..size[2]);
        let mut cells: Cells = all.map(|(layer, row, column)| [layer, row, column]).collect();
        if below(3) == 0 {
            let hole = size.map(|side| below(side as usize) as i32);
            cells.remove(&hole);
            if below(2) == 0 {
                cells.remove(&[0, 1, 2].map(|i| size[i] - 1 - hole[i]));
            }
        }
        let turning = [Turning::Free, Turning::Free, Turning::OneSided, Turning::Fixed][below(4)];
        let mut case = Self { size, cells, turning, pieces: Vec::new() };
        // Cutting the board up gives pieces that have a tiling.
        let (mut left, style) = (case.cells.clone(), below(4));
        while let Some(seed) = left.pop_first() {
            let mut piece = Cells::from([seed]);
            for _ in 0..below(5).max(below(3)) {
                let reach = if below(30) == 0 { 2 } else { 1 };
                let distance =
                    |a: &[i32; 3], b: &[i32; 3]| (0..3).map(|i| (a[i] - b[i]).abs()).sum::<i32>();
                let is_near = |a: &&[i32; 3]| piece.iter().any(|b| reach == distance(a, b));
                let near = left.iter().filter(is_near).copied().collect_vec();
                piece.extend(near.get(below(near.len().max(1))).and_then(|cell| left.take(cell)));
            }
            let forms = case.forms(&piece);
            match case.pieces.iter().position(|(known, ..)| case.forms(known) == forms) {
                Some(known) => case.pieces[known].1 += 1,
                None => case.pieces.push((piece, 1, 0)),
            }
        }
        for (piece, low, high) in &mut case.pieces {
            (*low, *high) = match if style < 2 { 0 } else { below(5) } {
                0 | 1 => (*low, *low),
                2 if piece.len() > 1 => (0, u32::MAX),
                3 => (below(3) as u32, 2 + below(2) as u32),
                _ => (0, *low + below(2) as u32),
            };
        }
        case
    }

    /// The orientations of `piece`, each with its first cell at the origin.
    fn forms(&self, piece: &Cells) -> BTreeSet<Cells> {
        let is_allowed = |matrix: &[[i32; 3]; 3]| match (self.turning, self.size[0] > 1) {
            (Turning::Fixed, _) => (0..3).all(|i| matrix[i][i] == 1),
            (Turning::OneSided, false) => determinant(matrix) == 1 && matrix[0][0] == 1,
            _ => determinant(matrix) == 1,
        };
        let turned = MATRICES.iter().copied().filter(is_allowed).map(|m| multiply(&m, piece));
        turned.map(|cells| slide(&cells, first(&cells), [0; 3])).collect()
    }

    /// The same puzzle, as a user would give it.
    pub fn product(&self) -> Tilings {
        let draw = |cells: &Cells, inside: char, outside: char| {
            let square = |at| if cells.contains(&at) { inside } else { outside };
            let row = |layer, row| (0..self.size[2]).map(|at| square([layer, row, at])).join("");
            let layer = |layer| (0..self.size[1]).map(|at| row(layer, at)).join("\n");
            Source::new("picture", &(0..self.size[0]).map(layer).join("\n---\n"))
        };
        let mut pieces = Pieces::parse("domino:0").unwrap().turning(self.turning);
        for &(ref piece, low, high) in &self.pieces {
            let mut entry = Pieces::read(&draw(piece, '#', '.')).unwrap().entries.remove(0);
            entry.copies = Some(crate::cover::Bounds { low, high });
            pieces.entries.push(entry);
        }
        Tilings::new(Board::read(&draw(&self.cells, '.', '#')).unwrap(), &pieces)
    }

    /// `None` if there are too many for a quick test.
    pub fn tilings(&self) -> Option<BTreeSet<Tiling>> {
        let forms = self.pieces.iter().map(|(piece, ..)| self.forms(piece)).collect_vec();
        let mut found = BTreeSet::new();
        let mut pending = vec![(self.cells.clone(), Tiling::new(), vec![0; forms.len()])];
        for _ in 0..800 {
            let Some((left, tiling, used)) = pending.pop() else { return Some(found) };
            if left.is_empty() && used.iter().zip(&self.pieces).all(|(&n, piece)| n >= piece.1) {
                found.insert(tiling.clone());
            }
            for kind in (0..forms.len()).filter(|&kind| used[kind] < self.pieces[kind].2) {
                let placed = forms[kind].iter().map(|form| slide(form, [0; 3], first(&left)));
                for cells in placed.filter(|cells| cells.is_subset(&left)) {
                    let (mut tiling, mut used) = (tiling.clone(), used.clone());
                    used[kind] += 1;
                    tiling.insert(cells.clone());
                    pending.push((&left - &cells, tiling, used));
                }
            }
        }
        None
    }

    /// The number of each tiling's class: that of the first tiling that a symmetry maps to it.
    pub fn classes(&self, tilings: &BTreeSet<Tiling>) -> BTreeMap<Tiling, usize> {
        let moved = |matrix, cells: &Cells| {
            let origin = first(&multiply(matrix, &self.cells));
            slide(&multiply(matrix, cells), origin, first(&self.cells))
        };
        let symmetries =
            MATRICES.iter().filter(|m| moved(m, &self.cells) == self.cells).collect_vec();
        let mut classes = BTreeMap::new();
        for (number, tiling) in tilings.iter().enumerate() {
            if !classes.contains_key(tiling) {
                let images =
                    symmetries.iter().map(|m| tiling.iter().map(|p| moved(m, p)).collect());
                classes.extend(images.filter(|image| tilings.contains(image)).map(|t| (t, number)));
            }
        }
        classes
    }
}
