//! The sets of one size among up to 32 vertices, as bit masks in colexicographic order. A set's rank
//! is then a sum of binomials, which gives it a row in a table over subsets.

use crate::search::ones;

pub(crate) const MAX_MEMBERS: usize = 32;

/// `BINOMIALS[n][k]` is n choose k.
pub(crate) static BINOMIALS: [[usize; MAX_MEMBERS + 1]; MAX_MEMBERS + 1] = {
    const SIDE: usize = MAX_MEMBERS + 1;
    let (mut table, mut at) = ([[0; SIDE]; SIDE], 0);
    while at < SIDE * SIDE {
        let (n, k) = (at / SIDE, at % SIDE);
        table[n][k] = match (n, k) {
            (_, 0) => 1,
            (0, _) => 0,
            _ => table[n - 1][k - 1] + table[n - 1][k],
        };
        at += 1;
    }
    table
};

#[inline(always)]
pub(crate) fn rank(set: u32) -> usize {
    ones(set).zip(1..).map(|(member, k)| BINOMIALS[member as usize][k]).sum()
}

/// The set of `size` members that has this `rank`.
pub(crate) fn unrank(size: usize, mut rank: usize) -> u32 {
    (1..=size).rev().fold(0, |set, k| {
        let member = BINOMIALS.partition_point(|row| row[k] <= rank) - 1;
        rank -= BINOMIALS[member][k];
        set | 1 << member
    })
}

/// The next set of the same size, by Gosper's step. After the last it means nothing.
#[inline(always)]
pub(crate) fn next(set: u32) -> u32 {
    let carried = set.wrapping_add(set & set.wrapping_neg());
    carried | ((set ^ carried) >> 2).unbounded_shr(set.trailing_zeros())
}

#[test]
fn the_steps_follow_the_ranks() {
    for size in [0, 1, 2, 3, 30, 31, 32] {
        let sets = std::iter::successors(Some(unrank(size, 0)), |&set| Some(next(set)));
        for (place, set) in sets.take(BINOMIALS[MAX_MEMBERS][size]).enumerate() {
            assert_eq!((set.count_ones() as usize, rank(set)), (size, place));
            assert_eq!(unrank(size, place), set);
        }
    }
}
