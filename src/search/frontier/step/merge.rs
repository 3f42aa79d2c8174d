//! The second half of a step: the arcs into one part are grouped into blocks, planned, and added up.

use super::post::{Outbox, Source};
use super::{Step, hash, too_large};
use crate::search::frontier::layer::{Part, SetTable, Sums};
use crate::search::frontier::plans::{Plans, SAME};
use crate::search::frontier::series::{Shift, Span};
use crate::search::frontier::store::Store;
use crate::search::run::Reservation;
use crate::search::vector::{Isa, prefetch};
use crate::search::{Run, Stop};

const NONE: u32 = u32::MAX;

/// So many additions ahead, an old block is called from memory.
const LOOKAHEAD: usize = 6;

/// One thread's tables, kept from part to part.
pub(super) struct Merger {
    pub plans: Plans,
    /// Open addressing, from a high part to its block.
    table: Vec<u32>,
    highs: Vec<u64>,
    /// Each block's last arc.
    lasts: Vec<u32>,
    arcs: Vec<Arc>,
    additions: Vec<Addition>,
    /// The sets of the images that lead to one block.
    images: Vec<u32>,
    spare: Vec<u64>,
    claim: Reservation,
}

struct Arc {
    source: Source,
    /// The one before it that leads to the same block.
    earlier: u32,
    cost: u64,
}

/// An old block, to be added to a new one.
struct Addition {
    part: u32,
    from: u32,
    sources: u32,
    to: u32,
    pairs: u32,
    /// A row of places, once the new block's set is known, and until then the image's set.
    places: u32,
    cost: u64,
}

/// As in a [`Part`].
struct Blocks {
    highs: Vec<u64>,
    sets: Vec<u32>,
    spans: Vec<Span>,
    states: usize,
}

impl Merger {
    pub fn new(run: &Run) -> Result<Self, Stop> {
        let (table, highs, lasts, arcs, additions, images, spare) = Default::default();
        let (plans, claim) = (Plans::new(run)?, run.reserve(0)?);
        Ok(Self { plans, table, highs, lasts, arcs, additions, images, spare, claim })
    }

    /// Part `number` of the new layer, whose sets go in the given table. `None` if its counts need
    /// another limb.
    pub fn merge(
        &mut self,
        step: Step,
        outboxes: &[Outbox],
        number: usize,
        (table, sets): (usize, &mut SetTable),
        store: &Store,
    ) -> Result<Option<Part>, Stop> {
        let Step { old, semiring, run, .. } = step;
        run.check()?;
        match old.words {
            1 => self.group(step, outboxes, number, 1)?,
            words => self.group(step, outboxes, number, words)?,
        }
        let claim = run.reserve(Part::bytes(self.lasts.len(), old.words))?;
        let Blocks { highs, sets, spans, states } = self.plan(step, sets)?;
        let receive =
            |outbox: &Outbox| outbox.shuffle.as_ref().map(|it| it.receive(number, run)).transpose();
        let copies = outboxes.iter().map(receive).collect::<Result<Vec<_>, _>>()?;
        let mut sums = store.buffer(states * semiring.words(), semiring.zero(), run)?;
        if self.add_up(step, &copies, &mut sums.words)? >> 63 == 1 {
            return Ok(None);
        }
        Ok(Some(Part { highs, sets, table, spans, states, sums: store.keep(sums, run)?, claim }))
    }

    #[inline(always)]
    fn group(
        &mut self,
        step: Step,
        outboxes: &[Outbox],
        number: usize,
        words: usize,
    ) -> Result<(), Stop> {
        let stride = step.arc_words(words);
        let count = outboxes.iter().map(|outbox| outbox.arcs[number].len()).sum::<usize>() / stride;
        self.claim.grow_to(count as u64 * (180 + 16 * words as u64))?;
        let bits = (2 * count).max(2).next_power_of_two().ilog2();
        self.table.clear();
        self.table.resize(1 << bits, NONE);
        self.highs.clear();
        self.lasts.clear();
        self.arcs.clear();
        for arc in outboxes.iter().flat_map(|outbox| outbox.arcs[number].chunks_exact(stride)) {
            let high = &arc[..words];
            let mut place = (hash(high) as u32 >> (32 - bits)) as usize;
            let block = loop {
                let block = self.table[place] as usize;
                if self.table[place] == NONE {
                    self.table[place] = self.lasts.len() as u32;
                    high.iter().for_each(|&word| self.highs.push(word));
                    self.lasts.push(NONE);
                    break self.lasts.len() - 1;
                }
                if self.highs[block * words..][..words].iter().eq(high) {
                    break block;
                }
                place = (place + 1) & (self.table.len() - 1);
            };
            let earlier = std::mem::replace(&mut self.lasts[block], self.arcs.len() as u32);
            let (source, cost) = (Source::unpack(arc[words], arc[words + 1]), arc[stride - 1]);
            self.arcs.push(Arc { source, earlier, cost });
        }
        Ok(())
    }

    /// Lists the additions, and returns the blocks that have states.
    fn plan(&mut self, step: Step, table: &mut SetTable) -> Result<Blocks, Stop> {
        let Step { description, old, .. } = step;
        let (mut highs, mut spans) = (Vec::with_capacity(self.highs.len()), Vec::new());
        let (mut sets, mut states) = (Vec::with_capacity(self.lasts.len()), 0);
        self.additions.clear();
        for (high, &last) in self.highs.chunks_exact(old.words).zip(&self.lasts) {
            let (first, mut next) = (self.additions.len(), last);
            while let Some(&Arc { source, earlier, cost }) = self.arcs.get(next as usize) {
                next = earlier;
                if let Some(image) =
                    self.plans.image(description, old, source.set, source.change)?
                {
                    let (part, from, to) = (source.part, source.start, states as u32);
                    let (sources, pairs, places) = (image.sources, image.pairs, image.set);
                    self.additions.push(Addition { part, from, sources, to, pairs, places, cost });
                }
            }
            let additions = &mut self.additions[first..];
            let Some(mut set) = additions.first().map(|addition| addition.places) else { continue };
            if additions.iter().all(|addition| addition.places == set) {
                additions.iter_mut().for_each(|addition| addition.places = SAME);
            } else {
                self.images.clear();
                self.images.extend(additions.iter().map(|addition| addition.places));
                self.images.sort_unstable();
                self.images.dedup();
                let first_row;
                (set, first_row) = self.plans.union(&self.images)?;
                for Addition { places, .. } in &mut *additions {
                    let row =
                        first_row + self.images.partition_point(|image| image < places) as u32;
                    *places = if *places == set { SAME } else { row };
                }
            }
            high.iter().for_each(|&word| highs.push(word));
            sets.push(self.plans.export(set, table)?);
            spans.extend(step.is_series().then(|| align(additions)));
            states +=
                self.plans.states(set) * spans.last().map_or(1, |span: &Span| span.lanes as usize);
            if states > 1 << 28 {
                return Err(too_large());
            }
        }
        Ok(Blocks { highs, sets, spans, states })
    }

    fn add_up(
        &mut self,
        step: Step,
        copies: &[Option<Sums>],
        new: &mut [u64],
    ) -> Result<u64, Stop> {
        let Step { old, semiring, .. } = step;
        let (words, own) = (semiring.words(), old.semiring.words());
        let most = self.additions.iter().map(|addition| addition.sources).max().unwrap_or(0);
        let _spare = step.run.reserve(16 * u64::from(most) * words as u64)?;
        Isa::fastest().run(
            #[inline(always)]
            || {
                let mut tops = 0;
                for (at, addition) in self.additions.iter().enumerate() {
                    if let Some(later) = self.additions.get(at + LOOKAHEAD)
                        && let Some(Part { sums: Sums::Held(held), .. }) =
                            old.parts.get(later.part as usize)
                    {
                        let sums = &held.words[later.from as usize * own..];
                        sums[..(later.sources as usize * own).min(64)]
                            .iter()
                            .step_by(8)
                            .for_each(|word| prefetch(word));
                    }
                    let &Addition { part, from, sources, to, pairs, places, cost } = addition;
                    let states = from as usize..(from + sources) as usize;
                    let source = match (part as usize).checked_sub(old.parts.len()) {
                        None => &old.parts[part as usize].sums,
                        Some(outbox) => copies[outbox].as_ref().expect("it has sent them"),
                    };
                    let sums = source.read(states, [own, words], &mut self.spare)?;
                    let (new, targets) =
                        (&mut new[to as usize * words..], self.plans.targets(pairs, places));
                    tops |= match step.is_series() {
                        true => Shift::unpack(cost).add(semiring, new, sums, targets),
                        false => semiring.add(new, sums, targets, cost),
                    };
                }
                Ok(tops)
            },
        )
    }
}

/// Returns the span that the additions to one block of a series cover, and fits each into it.
#[inline(never)]
fn align(additions: &mut [Addition]) -> Span {
    let spans = additions.iter().map(|addition| Shift::unpack(addition.cost).span);
    let whole = spans.reduce(Span::covering).unwrap_or(Span::ONE);
    for addition in additions {
        let mut shift = Shift::unpack(addition.cost);
        addition.to += std::mem::replace(&mut shift.span.first, whole.lanes) - whole.first;
        (addition.sources, addition.cost) = (addition.sources * shift.old_lanes, shift.pack());
    }
    whole
}
