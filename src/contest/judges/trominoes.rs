//! BOARDCOVER within the judge's limits, where building and planning a cover would cost more than
//! the count. Even with the sweep's own path for small boards, 30 cases as tilings take about five
//! times as long: longer than starting a process, which a hunt would pay on every run.
//!
//! Invariant: the first uncovered cell is covered next, so the cells left decide the rest.

use rustc_hash::FxHashMap;

/// The cells after a tromino's first, as rows down and columns across.
const SHAPES: [[(usize, isize); 2]; 4] =
    [[(0, 1), (1, 0)], [(0, 1), (1, 1)], [(1, 0), (1, 1)], [(1, 0), (1, -1)]];

/// The ways to cover the `.` cells, or `None` if they are more than 64.
pub(super) fn count_small(rows: &[String]) -> Option<u64> {
    let mut cells = Vec::new();
    for (row, text) in rows.iter().enumerate() {
        let open = text.bytes().enumerate().filter(|&(_, cell)| cell == b'.');
        cells.extend(open.map(|(column, _)| (row, column)).take(65 - cells.len()));
    }
    if cells.len() > 64 {
        return None;
    }
    // Short rows leave few cells half-decided.
    let mut turned: Vec<_> = cells.iter().map(|&(row, column)| (column, row)).collect();
    turned.sort_unstable();
    let longest =
        |cells: &[(usize, usize)]| cells.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).max();
    if longest(&turned) < longest(&cells) {
        cells = turned;
    }
    let starting_at = |(first, &(row, column)): (usize, &(usize, usize))| {
        let bit = |(down, across): (usize, isize)| {
            Some(
                1u64 << cells
                    .binary_search(&(row + down, column.checked_add_signed(across)?))
                    .ok()?,
            )
        };
        SHAPES.map(|[second, third]| Some(1 << first | bit(second)? | bit(third)?))
    };
    let trominoes: Vec<_> = cells.iter().enumerate().map(starting_at).collect();
    let all = u64::MAX.unbounded_shr(64 - cells.len() as u32);
    let known = &mut FxHashMap::with_capacity_and_hasher(400, Default::default());
    Some(if cells.len() % 3 == 0 { ways(all, &trominoes, known) } else { 0 })
}

/// At most 4 to the power of 21.
fn ways(left: u64, trominoes: &[[Option<u64>; 4]], known: &mut FxHashMap<u64, u64>) -> u64 {
    if left == 0 {
        return 1;
    }
    if let Some(&ways) = known.get(&left) {
        return ways;
    }
    let fitting = trominoes[left.trailing_zeros() as usize].into_iter().flatten();
    let fitting = fitting.filter(|tromino| tromino & !left == 0);
    let sum = fitting.map(|tromino| ways(left ^ tromino, trominoes, known)).sum();
    known.insert(left, sum);
    sum
}
