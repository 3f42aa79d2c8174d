//! A count that is a weighted sum of the counts of several covers, as symmetry makes it.

use std::cell::Cell;

use num_bigint::{BigInt, BigUint};
use num_integer::{Integer, gcd};

use super::{Cover, Engine, count, count_shard, tally};
use crate::search::run::{Origin, Part, Shard, Threshold};
use crate::search::{Histogram, Rule, Run, Scores, Stop};

pub(crate) struct Term {
    pub cover: Cover,
    pub weight: i64,
    /// The score of each option, if the sum is by a statistic.
    pub scores: Vec<i64>,
    /// This shard's place among those that count the term, if they are not all.
    pub team: Option<Shard>,
}

/// How shards divide a sum. Every shard has a piece of every term, unless the first term shows that pieces
/// are short. Preparing them would then take longer than counting, and a small term goes to a few shards.
pub(crate) struct Sharing {
    pub shard: Shard,
    is_short: Cell<bool>,
}

impl Sharing {
    /// Fewer shards lose little.
    const FEWEST: Threshold<u32> = Threshold { full: 8, miniature: 3 };

    /// No shard has a piece of a small term that is expected to be more than this part of its work.
    const PIECE: f64 = 0.25;

    /// This shard's place, if any, in a team that does about this `share` of all the work. The team is some of
    /// the shards of `among`, from the one numbered `next` on, which is then moved past them.
    pub fn team(&self, share: f64, among: Shard, next: &mut u32) -> Option<Shard> {
        let wanted = (share * f64::from(self.shard.count) / Self::PIECE).ceil() as u32;
        if !self.is_short.get() || wanted >= among.count {
            return Some(among);
        }
        let (index, count) = ((among.index + among.count - *next) % among.count, wanted.max(1));
        *next = (*next + count) % among.count;
        (index < count).then_some(Shard { index, count })
    }
}

pub(crate) trait WeightedSum {
    /// What the sum has to be divided by.
    fn divisor(&self) -> u64;

    /// Visits each cover with its weight, the largest first: its figures are the ones reported. Were
    /// a term subtracted, a shard's part could be less than nothing, so with `sharing` none is.
    fn each_term(
        &self,
        sharing: Option<&Sharing>,
        visit: &mut dyn FnMut(Term) -> Result<(), Stop>,
    ) -> Result<(), Stop>;

    /// Whether shards gain by the terms that come with `sharing`.
    fn divides(&self) -> Result<bool, Stop>;
}

/// The count, or a shard's part of it.
pub(crate) fn add_up(
    sum: &impl WeightedSum,
    shard: Option<Shard>,
    engine: Engine,
    run: &Run,
) -> Result<Part, Stop> {
    let (factor, divisor, run) = &division(sum.divisor(), run);
    let whole = || {
        let mut total = BigInt::ZERO;
        each_term(sum, None, run, &mut |Term { cover, weight, .. }| {
            total += BigInt::from(count(&cover, engine, run)?) * weight;
            Ok(())
        })?;
        let total = run.modulus().map_or(total.clone(), |modulus| total.mod_floor(&modulus.into()));
        let total = BigUint::try_from(total).expect("it is a count") * factor;
        debug_assert_eq!(&total % divisor, BigUint::ZERO);
        Ok(total / divisor)
    };
    let Some(shard) = shard else { return Ok(Part::new(whole()?, "")) };
    if !sum.divides()? {
        return Part::left_to_the_first(shard, run, whole);
    }
    let (sharing, mut origin) = (Sharing { shard, is_short: Cell::new(false) }, Origin::Repeated);
    let mut sums = [(); 2].map(|()| Part { divisor: *divisor, ..Part::new(BigUint::ZERO, "") });
    each_term(sum, Some(&sharing), run, &mut |Term { cover, weight, team, .. }| {
        let (team, is_first) = (team.unwrap_or(shard), sums[0].cut.is_empty());
        let part = count_shard(&cover, engine, run, team)?;
        let name = (team == shard).then(|| cover.fingerprint("term").value());
        origin = origin.max(part.origin);
        // Where a term has no second count, its engine has checked it whole.
        for (sum, part) in sums.iter_mut().zip([&part, part.second.as_deref().unwrap_or(&part)]) {
            sum.cut.extend(name.map(|name| format!("{name:x} {};", part.cut)));
            sum.count += &part.count * u64::try_from(weight).expect("none is subtracted");
        }
        let are_many = shard.count >= Sharing::FEWEST.at(run.scale());
        if is_first && are_many && part.origin == Origin::ShortPiece {
            sharing.is_short.set(true);
            sums[0].cut += &format!("teams with {engine:?};");
        }
        Ok(())
    })?;
    let [first, second] = sums.map(|sum| Part { count: run.reduced(sum.count) * factor, ..sum });
    let has_second = origin >= Origin::Piece && run.is_verifying();
    Ok(Part { origin, ..first }.seconded(has_second.then_some(second)))
}

/// How to divide a sum: times a factor and over a divisor, with its terms counted under that run.
///
/// Modulo M, the part of the divisor that is prime to M has an inverse. The rest really divides,
/// so the terms are counted modulo M times that.
fn division(divisor: u64, run: &Run) -> (BigUint, u64, Run) {
    let Some(modulus) = run.modulus() else { return (1u32.into(), divisor, run.clone()) };
    let mut coprime = divisor;
    while let common @ 2.. = gcd(coprime, modulus) {
        coprime /= common;
    }
    let wider = u128::from(modulus) * u128::from(divisor / coprime);
    let inverse = BigUint::from(coprime).modinv(&wider.into()).expect("they are coprime");
    (inverse, divisor / coprime, run.working_modulo(wider))
}

/// The answers of each score. All that a symmetry joins must score alike.
pub(crate) fn add_up_by(
    sum: &impl WeightedSum,
    rule: &Rule,
    engine: Engine,
    run: &Run,
) -> Result<Histogram, Stop> {
    let (mut added, mut subtracted) = (Histogram::new(), Histogram::new());
    each_term(sum, None, run, &mut |Term { cover, weight, scores, .. }| {
        let side = if weight < 0 { &mut subtracted } else { &mut added };
        for (score, count) in
            tally(&cover, &Scores { values: scores, rule: rule.clone() }, engine, run)?
        {
            *side.entry(score).or_default() += count * weight.unsigned_abs();
        }
        Ok(())
    })?;
    for (score, count) in &mut added {
        *count -= subtracted.remove(score).unwrap_or_default();
        debug_assert_eq!(&*count % sum.divisor(), BigUint::ZERO);
        *count /= sum.divisor();
    }
    Ok(added)
}

/// Leaves the figures of the first term.
fn each_term(
    sum: &impl WeightedSum,
    sharing: Option<&Sharing>,
    run: &Run,
    count: &mut dyn FnMut(Term) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let mut figures = None;
    sum.each_term(sharing, &mut |term| {
        count(term)?;
        figures.get_or_insert_with(|| run.statistics());
        Ok(())
    })?;
    figures.into_iter().flatten().for_each(|(name, value)| run.meter().note(name, value));
    Ok(())
}
