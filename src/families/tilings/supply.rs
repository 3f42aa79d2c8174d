//! How many copies of each kind a tiling may use, and what the board's area says about that.
//!
//! Invariant: settling a supply changes none of its tilings, and treats kinds of equal size and
//! equal bounds alike, so it keeps every symmetry.

use std::collections::BTreeMap;

use num_integer::gcd;

use crate::cover::Bounds;
use crate::search::sort::SharedSort;
use crate::text::figures::counted;

/// The copies of each kind.
pub(super) type Supply = Vec<Bounds>;

pub(super) const UNLIMITED: Bounds = Bounds { low: 0, high: u32::MAX };
pub(super) const NONE: Bounds = Bounds { low: 0, high: 0 };

/// When the area leaves room for only this many copies, a search gains by knowing it.
const SCARCE: u64 = 16;

/// Whether a tiling has to count its copies of a kind with these bounds.
pub(super) fn is_limited(copies: Bounds) -> bool {
    copies != UNLIMITED && copies != NONE
}

/// The supply whose tilings are those of both `a` and `b`, unless their bounds exclude each other.
pub(super) fn intersect(a: &[Bounds], b: &[Bounds]) -> Option<Supply> {
    let both =
        |(a, b): (&Bounds, &Bounds)| Bounds { low: a.low.max(b.low), high: a.high.min(b.high) };
    a.iter().zip(b).map(both).map(|copies| (copies.low <= copies.high).then_some(copies)).collect()
}

/// Cuts `supply` into parts that share no tiling: at most one lies within `by`, and the others
/// share none with it.
pub(super) fn split(mut supply: Supply, by: &[Bounds]) -> Vec<Supply> {
    let mut parts = Vec::new();
    for (kind, within) in intersect(&supply, by).into_iter().flatten().enumerate() {
        let Bounds { low, high } = supply[kind];
        let fewer = (low < within.low).then(|| Bounds { low, high: within.low - 1 });
        let more = (within.high < high).then(|| Bounds { low: within.high + 1, high });
        for outside in fewer.into_iter().chain(more) {
            supply[kind] = outside;
            parts.push(supply.clone());
        }
        supply[kind] = within;
    }
    parts.push(supply);
    parts
}

/// The least and the most copies of all the kinds of each size together.
type Totals = BTreeMap<u64, (u64, u64)>;

/// Narrows the bounds to what the area allows, and lifts those that it enforces anyway.
/// `None` if no choice of pieces can have that area.
pub(super) fn settle(supply: &[Bounds], sizes: &[usize], area: usize) -> Option<Supply> {
    let area = area as u64;
    let mut supply = supply.to_vec();
    let mut by_size: Vec<usize> = (0..supply.len()).filter(|&kind| supply[kind] != NONE).collect();
    by_size.shared_sort_by_key(|&kind| sizes[kind]);
    for same_size in by_size.chunk_by(|&a, &b| sizes[a] == sizes[b]) {
        // Counting the copies of a kind that fills most of the board would prune little.
        let &[kind] = same_size else { continue };
        let stated = supply[kind];
        if stated.high > 1 && 2 * u64::from(stated.low) * sizes[kind] as u64 > area {
            supply[kind] = UNLIMITED;
            let (low, high) = narrow(totals(&supply, sizes, area), area)?[&(sizes[kind] as u64)];
            if low < u64::from(stated.low) || high > u64::from(stated.high) {
                supply[kind] = stated;
            }
        }
    }
    let stated = totals(&supply, sizes, area);
    let narrowed = narrow(stated.clone(), area)?;
    for kind in by_size {
        let size = sizes[kind] as u64;
        let (own_low, own_high) = clamped(supply[kind], size, area);
        let ((all_low, all_high), (least, most)) = (stated[&size], narrowed[&size]);
        let low = own_low.max(least.saturating_sub(all_high - own_high));
        let high = own_high.min(most - (all_low - own_low));
        let is_scarce = high <= SCARCE && 3 * high * size <= area;
        supply[kind] = match high {
            0 => NONE,
            _ if own_low == 0 && own_high == area / size && !is_scarce => UNLIMITED,
            _ => Bounds { low: low as u32, high: high as u32 },
        };
    }
    Some(supply)
}

fn clamped(copies: Bounds, size: u64, area: u64) -> (u64, u64) {
    (copies.low.into(), u64::from(copies.high).min(area / size))
}

fn totals(supply: &[Bounds], sizes: &[usize], area: u64) -> Totals {
    let mut totals = Totals::new();
    for (&copies, &size) in supply.iter().zip(sizes).filter(|&(&copies, _)| copies != NONE) {
        let (low, high) = clamped(copies, size as u64, area);
        let total = totals.entry(size as u64).or_default();
        *total = (total.0 + low, total.1 + high);
    }
    totals
}

/// Moves each size's ends inwards until the other sizes' range and divisor can make up the rest.
fn narrow(mut totals: Totals, area: u64) -> Option<Totals> {
    if totals.iter().any(|(size, &(low, _))| low > area / size) || (totals.is_empty() && area > 0) {
        return None;
    }
    loop {
        let before = totals.clone();
        for (&size, &(low, high)) in &before {
            let (mut least, mut most, mut step) = (0, 0, 0);
            for (&other, &(low, high)) in totals.iter().filter(|&(&other, _)| other != size) {
                (least, most) = (least + other * low, most + other * high);
                step = if low < high { gcd(step, other) } else { step };
            }
            let spare = area.checked_sub(least)?;
            let range = low.max(area.saturating_sub(most).div_ceil(size))..=high.min(spare / size);
            let mut possible = range.filter(|copies| (spare - copies * size).is_multiple_of(step));
            let first = possible.next()?;
            totals.insert(size, (first, possible.next_back().unwrap_or(first)));
        }
        if totals == before {
            return Some(totals);
        }
    }
}

/// Why [`settle`] found nothing.
pub(super) fn explain(supply: &[Bounds], sizes: &[usize], area: usize) -> String {
    let kinds = || supply.iter().zip(sizes).filter(|&(&copies, _)| copies != NONE);
    let cover = |end: fn(&Bounds) -> u32| -> u128 {
        kinds().map(|(copies, &size)| u128::from(end(copies)) * size as u128).sum()
    };
    let (least, most) = (cover(|copies| copies.low), cover(|copies| copies.high));
    let divisor = kinds().fold(0, |divisor, (_, &size)| gcd(divisor, size));
    let pieces = match area as u128 {
        _ if least == most => format!("the pieces have {least}"),
        area if area < least => format!("the pieces have at least {least}"),
        area if area > most => format!("the pieces have at most {most}"),
        _ if !area.is_multiple_of(divisor) => format!("the pieces cover a multiple of {divisor}"),
        _ => "no choice of the pieces has that many".into(),
    };
    format!("the areas cannot match: the board has {}, and {pieces}", counted(area as u64, "cell"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_area_decides_whether_a_spare_monomino_is_used() {
        let supply = [UNLIMITED, Bounds { low: 0, high: 1 }];
        assert_eq!(settle(&supply, &[3, 1], 15), Some(vec![UNLIMITED, NONE]));
        assert_eq!(settle(&supply, &[3, 1], 16), Some(vec![UNLIMITED, Bounds::ONCE]));
        assert_eq!(settle(&supply, &[3, 1], 17), None);
    }

    #[test]
    fn a_count_that_the_area_enforces_is_lifted() {
        let supply = [Bounds { low: 21, high: 21 }, Bounds::ONCE];
        assert_eq!(settle(&supply, &[3, 1], 64), Some(vec![UNLIMITED, Bounds::ONCE]));
    }
}
