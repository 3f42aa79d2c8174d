//! The benchmark's problems, generated in Knuth's format with names short enough for his programs.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Dense,
    Coloured,
    Multiple,
    Sparse,
}

pub struct Instance {
    pub name: &'static str,
    pub kind: Kind,
    pub text: fn() -> String,
}

pub const ALL: &[Instance] = &[
    Instance { name: "pentominoes-6x10", kind: Kind::Dense, text: || pentominoes([1, 6, 10]) },
    Instance { name: "pentominoes-2x5x6", kind: Kind::Dense, text: || pentominoes([2, 5, 6]) },
    Instance { name: "queens-14", kind: Kind::Dense, text: || queens(14) },
    Instance { name: "langford-12", kind: Kind::Dense, text: || langford(12) },
    Instance { name: "transversals-13", kind: Kind::Dense, text: || transversals(13) },
    Instance { name: "sudoku", kind: Kind::Dense, text: || sudoku(20) },
    Instance { name: "random", kind: Kind::Dense, text: || random(60, 750, 6) },
    Instance { name: "word-square", kind: Kind::Coloured, text: || word_square(5, 800) },
    Instance { name: "two-queens-a-line", kind: Kind::Multiple, text: || two_a_line(8) },
    Instance { name: "jigsaw", kind: Kind::Sparse, text: || jigsaw(15, 36) },
];

/// Long enough to be worth threads and shards.
pub const LONG: &[Instance] = &[
    Instance { name: "queens-15", kind: Kind::Dense, text: || queens(15) },
    Instance { name: "pentominoes-3x4x5", kind: Kind::Dense, text: || pentominoes([3, 4, 5]) },
];

fn file(items: impl IntoIterator<Item = String>, options: impl Iterator<Item = String>) -> String {
    format!("{}\n{}\n", items.into_iter().join(" "), options.format("\n"))
}

fn named(prefix: &str, count: usize) -> impl Iterator<Item = String> {
    (0..count).map(move |number| format!("{prefix}{number}"))
}

fn below(random: &mut ChaCha8Rng, bound: usize) -> usize {
    (random.next_u64() % bound as u64) as usize
}

fn shuffled(random: &mut ChaCha8Rng, count: usize) -> Vec<usize> {
    let keys: Vec<u64> = (0..count).map(|_| random.next_u64()).collect();
    (0..count).sorted_by_key(|&index| keys[index]).collect()
}

/// The twelve pentominoes in a box, with no symmetry removed.
fn pentominoes(size: [usize; 3]) -> String {
    const SHAPES: [&str; 12] = [
        ".##/##./.#.",
        "#####",
        "####/#...",
        "###./..##",
        "###/##.",
        "###/.#./.#.",
        "#.#/###",
        "###/#../#..",
        "##./.##/..#",
        ".#./###/.#.",
        "####/.#..",
        "##./.#./.##",
    ];
    let cells = || iproduct!(0..size[0], 0..size[1], 0..size[2]).map(<[usize; 3]>::from);
    let name = |[x, y, z]: [usize; 3]| format!("c{x}{y}{z}");
    let mut options = BTreeSet::new();
    for (piece, shape) in SHAPES.iter().enumerate() {
        let squares = shape.split('/').enumerate().flat_map(|(row, line)| {
            line.match_indices('#').map(move |(column, _)| [row as isize, column as isize])
        });
        let turns = iproduct!((0..3).permutations(2), [-1, 1], [-1, 1]);
        for ((axes, down, across), corner) in iproduct!(turns, cells()) {
            let place = |[row, column]: [isize; 2]| {
                let mut cell = corner;
                cell[axes[0]] = cell[axes[0]].checked_add_signed(row * down)?;
                cell[axes[1]] = cell[axes[1]].checked_add_signed(column * across)?;
                (0..3).all(|axis| cell[axis] < size[axis]).then(|| name(cell))
            };
            if let Some(names) = squares.clone().map(place).collect::<Option<BTreeSet<_>>>() {
                options.insert(format!("p{piece} {}", names.iter().join(" ")));
            }
        }
    }
    file(named("p", 12).chain(cells().map(name)), options.into_iter())
}

fn queen(n: usize, (row, column): (usize, usize)) -> String {
    format!("r{row} c{column} a{} b{}", row + column, n - 1 - row + column)
}

/// Ranks and files come from the middle outwards, the order Knuth found best for his programs.
fn queens(n: usize) -> String {
    let middle_first = (0..n).sorted_by_key(|&line| (2 * line).abs_diff(n - 1));
    let lines = middle_first.flat_map(|line| [format!("r{line}"), format!("c{line}")]);
    let diagonals = named("a", 2 * n - 1).chain(named("b", 2 * n - 1));
    let options = iproduct!(0..n, 0..n).map(|square| queen(n, square));
    file(lines.chain(["|".into()]).chain(diagonals), options)
}

/// Two queens on each rank and file, and at most two on each diagonal.
fn two_a_line(n: usize) -> String {
    let lines = named("2|r", n).chain(named("2|c", n));
    let diagonals = named("0:2|a", 2 * n - 1).chain(named("0:2|b", 2 * n - 1));
    file(lines.chain(diagonals), iproduct!(0..n, 0..n).map(|square| queen(n, square)))
}

fn langford(n: usize) -> String {
    let options = (iproduct!(0..n, 0..2 * n).filter(|(digit, slot)| slot + digit + 2 < 2 * n))
        .map(|(digit, slot)| format!("d{digit} s{slot} s{}", slot + digit + 2));
    file(named("d", n).chain(named("s", 2 * n)), options)
}

fn transversals(n: usize) -> String {
    let options = iproduct!(0..n, 0..n).map(|(r, c)| format!("r{r} c{c} s{}", (r + c) % n));
    file(named("r", n).chain(named("c", n)).chain(named("s", n)), options)
}

/// A sudoku with this many clues, taken at random from a full grid.
fn sudoku(clues: usize) -> String {
    const GRID: &[u8; 81] =
        b"534678912672195348198342567859761423426853791713924856961537284287419635345286179";
    let given = &shuffled(&mut ChaCha8Rng::seed_from_u64(1), 81)[..clues];
    let items = |cell: usize, digit: u8| {
        let (row, column, digit) = (cell / 9, cell % 9, char::from(digit));
        let block = row / 3 * 3 + column / 3;
        [
            format!("p{row}{column}"),
            format!("r{row}{digit}"),
            format!("c{column}{digit}"),
            format!("b{block}{digit}"),
        ]
    };
    let taken: BTreeSet<_> = given.iter().flat_map(|&cell| items(cell, GRID[cell])).collect();
    let all = iproduct!(0..81, b'1'..=b'9').map(|(cell, digit)| items(cell, digit));
    let open = (0..4).flat_map(|kind| all.clone().map(move |option| option[kind].clone()));
    let options = all.clone().filter(|option| option.iter().all(|item| !taken.contains(item)));
    file(open.unique().filter(|item| !taken.contains(item)), options.map(|items| items.join(" ")))
}

/// Options of `size - 1` to `size + 1` items, drawn uniformly.
fn random(items: usize, options: usize, size: usize) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let option = |_| {
        let size = size - 1 + below(&mut random, 3);
        shuffled(&mut random, items)[..size].iter().map(|item| format!("i{item}")).join(" ")
    };
    file(named("i", items), (0..options).map(option))
}

/// Rows and columns from made-up words, whose letters are about as frequent as in English.
fn word_square(n: usize, words: usize) -> String {
    const LETTERS: &[u8] = b"eeeeeeaaaaasssssoooorrrriiiitttlllnnnddduuccppmmhhgbykfwv";
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut letter = || char::from(LETTERS[below(&mut random, LETTERS.len())]);
    let words: BTreeSet<Vec<char>> =
        (0..words).map(|_| (0..n).map(|_| letter()).collect()).collect();
    let options = iproduct!(&words, 0..n).flat_map(|(word, line)| {
        let across = (0..n).map(|at| format!("x{}:{}", line * n + at, word[at])).join(" ");
        let down = (0..n).map(|at| format!("x{}:{}", at * n + line, word[at])).join(" ");
        [format!("a{line} {across}"), format!("d{line} {down}")]
    });
    file(named("a", n).chain(named("d", n)).chain(["|".into()]).chain(named("x", n * n)), options)
}

/// Square tiles that may turn, cut from a board whose edges have random colours.
fn jigsaw(n: usize, colours: usize) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    // A cell's edges, clockwise from the top. The rim has none.
    let edges = |cell: usize| {
        let (row, column) = (cell / n, cell % n);
        let (top, left) = ((row > 0).then(|| cell - n), (column > 0).then(|| n * n + cell - 1));
        [top, (column + 1 < n).then_some(n * n + cell), (row + 1 < n).then_some(cell), left]
    };
    let painted: Vec<char> =
        (0..2 * n * n).map(|_| char::from(b'A' + below(&mut random, colours) as u8)).collect();
    let options = iproduct!(0..n * n, 0..n * n, 0..4).filter_map(|(tile, cell, turn)| {
        let mut option = format!("t{tile} c{cell}");
        for side in 0..4 {
            match (edges(cell)[side], edges(tile)[(side + turn) % 4]) {
                (Some(edge), Some(cut)) => option += &format!(" e{edge}:{}", painted[cut]),
                (None, None) => {}
                _ => return None,
            }
        }
        Some(option)
    });
    let primary = named("t", n * n).chain(named("c", n * n));
    file(primary.chain(["|".into()]).chain(named("e", 2 * n * n)), options)
}
