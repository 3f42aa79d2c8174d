//! How much of a scratch file to take through a pass at once.
//!
//! Each part of a bucket that is cut up grows back, stage by stage, to the size of the whole. So
//! only a pass of a single stage may cut one.

use super::scratch_file::Extent;

/// A larger chunk is no faster, and the system could not hold the next one meanwhile.
const LARGE_ENOUGH: u64 = 512 << 20;

pub(super) struct Chunker<'a> {
    /// What is left, bucket by bucket.
    rest: &'a [Extent],
    room: u64,
    /// How many times larger a chunk is expected to get.
    growth: f64,
    /// The most to try, after what has not fitted.
    most: u64,
    pub may_split: bool,
}

impl<'a> Chunker<'a> {
    pub fn new(rest: &'a [Extent], room: u64, growth: f64, may_split: bool) -> Self {
        Self { rest, room, growth, most: room / 2, may_split }
    }

    pub fn next(&self) -> Option<&'a [Extent]> {
        let bucket = footprint(self.rest.chunk_by(|a, b| a.bucket == b.bucket).next()?);
        let likely = ((self.room as f64 / (1.0 + self.growth)) as u64).min(LARGE_ENOUGH);
        let most = likely.max(bucket).min(self.most);
        Some(&self.rest[..fitting(self.rest, if self.may_split { most } else { most.max(bucket) })])
    }

    pub fn likely_after(&self, chunk: &[Extent]) -> &'a [Extent] {
        Self { rest: &self.rest[chunk.len()..], ..*self }.next().unwrap_or_default()
    }

    /// Moves past `chunk`, which took `peak` bytes at its largest.
    pub fn finish(&mut self, chunk: &[Extent], peak: u64) {
        self.growth = (0.8 * self.growth).max(peak as f64 / footprint(chunk) as f64);
        self.rest = &self.rest[chunk.len()..];
    }

    /// Takes less from now on than `chunk`, which has not fitted, and says whether there is less.
    pub fn shrink(&mut self, chunk: &[Extent]) -> bool {
        self.most = self.most.min(footprint(chunk) / 2);
        self.next().is_some_and(|less| less.len() < chunk.len())
    }
}

pub(super) fn footprint(extents: &[Extent]) -> u64 {
    extents.iter().map(|extent| extent.footprint).sum()
}

/// How many of the first `extents` make a chunk of at most `most` bytes: whole buckets if one
/// fits, and at least one extent.
pub(super) fn fitting(extents: &[Extent], most: u64) -> usize {
    let mut sum = 0;
    let fits = |extent: &&Extent| {
        sum += extent.footprint;
        sum <= most
    };
    let count = extents.iter().take_while(fits).count();
    let Some(cut) = extents.get(count) else { return count };
    let whole = extents[..count].iter().rposition(|extent| extent.bucket != cut.bucket);
    whole.map_or(count.max(1), |last| last + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The footprints tried when only 25 fits, up to the end or to one that cannot be made smaller.
    fn tried(buckets: &[usize], may_split: bool) -> Vec<u64> {
        let extent = |&bucket: &usize| Extent { bucket, footprint: 10, place: 0..0 };
        let extents: Vec<Extent> = buckets.iter().map(extent).collect();
        let (mut chunker, mut tried) = (Chunker::new(&extents, 100, 1.0, may_split), Vec::new());
        while let Some(chunk) = chunker.next() {
            tried.push(footprint(chunk));
            if footprint(chunk) <= 25 {
                chunker.finish(chunk, footprint(chunk));
            } else if !chunker.shrink(chunk) {
                break;
            }
        }
        tried
    }

    #[test]
    fn a_footprint_that_has_not_fitted_is_not_tried_again() {
        assert_eq!(tried(&[0; 9], true), [50, 20, 20, 20, 20, 10]);
        assert_eq!(tried(&[0, 0, 1, 1, 2, 3, 4], false), [50, 20, 20, 20, 10]);
    }

    #[test]
    fn a_long_pass_gives_up_rather_than_cut_a_bucket() {
        assert_eq!(tried(&[0, 0, 0, 1, 2], false), [50, 30]);
    }
}
