//! The end of half a sweep: each state meets its turned complement, and their counts multiply.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::layer::{Form, Layer};
use super::layout::{Field, LOW_BITS};
use super::plan::{HalfTurn, Kind};
use super::products::Products;
use super::step::{Change, apply, choose, counter_start};
use super::sweeper::Progress;
use crate::search::vector::prefetch;
use crate::search::{Run, Stop};

/// Maps a key to that of the state which, turned, covers what it leaves open.
pub(super) struct Complement {
    words: usize,
    grain: usize,
    /// Each field, its image, and the sum of the two's values.
    fields: Vec<(Field, Field, u64)>,
    /// The image of each value of each byte of the low word's flags, `words` words each.
    low_flags: Vec<u64>,
    low_counters: Vec<(Field, Field, u64)>,
    /// The high bits whose images are high too.
    inner: Vec<u64>,
    /// A rule for each way to choose among the middle options, and their weight.
    middles: Vec<(Vec<Change>, i64)>,
}

impl Complement {
    pub fn new(Progress { plan, layout, weights, .. }: &Progress, turn: &HalfTurn) -> Self {
        let component = &*plan.component;
        let words = layout.words();
        let pair = |&(item, field): &(u32, Field)| {
            let sum = match component.kind(item) {
                Kind::Counter(bounds) => 2 * counter_start(field, bounds) + u64::from(bounds.high),
                _ => 1,
            };
            (field, layout.field(turn.items[item as usize]), sum)
        };
        let (lows, fields): (Vec<_>, Vec<_>) =
            layout.fields().iter().map(pair).partition(|pair| pair.0.is_low());
        let (flags, low_counters): (Vec<_>, Vec<_>) =
            lows.into_iter().partition(|pair| pair.0.bits == 1);
        let mut low_flags = vec![0; LOW_BITS as usize / 8 * 256 * words];
        for (field, image, _) in flags {
            for value in (0..256).filter(|value| value >> (field.shift % 8) & 1 == 0) {
                low_flags[(field.shift as usize / 8 * 256 + value) * words + image.word] |=
                    image.mask();
            }
        }
        let mut inner = vec![0; words];
        for (field, _, _) in fields.iter().filter(|(_, image, _)| !image.is_low()) {
            inner[field.word] |= field.mask();
        }
        let rule = |options: &Vec<u32>| {
            let mut rule = vec![Change::NONE; words];
            options.iter().for_each(|&option| choose(component, option, layout, &mut rule));
            let weight =
                |&option: &u32| weights.as_ref().map_or(0, |all| all.of(component, option));
            (rule, options.iter().map(weight).sum())
        };
        let middles = turn
            .middle_choices(component)
            .expect("the plan checked them")
            .iter()
            .map(rule)
            .collect();
        Self {
            words,
            grain: component.tuning.grain,
            fields,
            low_flags,
            low_counters,
            inner,
            middles,
        }
    }

    /// The answers whose first half is in `layer` and whose second is in `partners`. Over all pairs
    /// of the chunks of a last layer, that is the count.
    pub fn join(&self, layer: &Layer, partners: &Layer, run: &Run) -> Result<Products, Stop> {
        let parallel = layer.size.states > 2 * self.grain as u64 && run.thread_count() > 1;
        let cursor_bytes =
            size_of::<Cursor>() as u64 * partners.size.blocks * run.thread_count() as u64;
        let _room = run.reserve(layer.size.blocks * (64 + 8 * self.words as u64) + cursor_bytes)?;
        let meet = |(rule, weight): &(Vec<Change>, i64)| {
            let prepared =
                (0..layer.blocks.len()).filter_map(|block| self.prepare(layer, block, rule));
            let mut blocks: Vec<_> = prepared.collect();
            // In this order the same partner blocks are read again and again, front to back.
            blocks.sort_unstable_by(|a, b| {
                (&a.image[1..], a.image[0]).cmp(&(&b.image[1..], b.image[0]))
            });
            let sum =
                |blocks: &[Prepared]| self.sum(layer, partners, blocks, (rule[0], *weight), run);
            if parallel {
                blocks
                    .par_chunks(blocks.len().div_ceil(2 * run.thread_count()).max(1))
                    .map(sum)
                    .sum()
            } else {
                sum(&blocks)
            }
        };
        if parallel {
            run.in_parallel(|| self.middles.par_iter().map(meet).sum())?
        } else {
            self.middles.iter().map(meet).sum()
        }
    }

    fn prepare(&self, layer: &Layer, block: usize, rule: &[Change]) -> Option<Prepared> {
        let (mut key, mut image) = (vec![0; self.words], vec![0; self.words]);
        if !apply(&rule[1..], layer.high(block), &mut key[1..]) {
            return None;
        }
        for &(field, turned, sum) in &self.fields {
            image[turned.word] |= (sum - field.read(&key)) << turned.shift;
        }
        // Meeting is mutual, so one side of each pair of blocks stands for both.
        let inner =
            layer.high(block).iter().zip(&self.inner[1..]).map(|(word, inner)| word & inner);
        let order = inner.cmp(image[1..].iter().copied());
        order.is_le().then(|| Prepared { block, image, twice: order.is_lt() })
    }

    fn sum(
        &self,
        layer: &Layer,
        partners: &Layer,
        blocks: &[Prepared],
        (change, weight): (Change, i64),
        run: &Run,
    ) -> Result<Products, Stop> {
        const MOST_LINKS: usize = 1 << 18;
        let mut sums = [Products::default(), Products::default()];
        let mut cursors: Vec<Cursor> =
            (0..partners.blocks.len()).map(|block| Cursor::new(partners, block)).collect();
        // Blocks of one key set whose images have equal high words meet the same partner blocks.
        let (mut links, mut linked, mut met) = (Vec::new(), FxHashMap::default(), Vec::new());
        for blocks in blocks.chunk_by(|a, b| a.image[1..] == b.image[1..]) {
            for (at, Prepared { block, image, twice }) in blocks.iter().enumerate() {
                run.check()?;
                if at == 0 || links.len() > MOST_LINKS {
                    links.clear();
                    linked.clear();
                }
                let span = linked.entry(layer.blocks[*block].key_set).or_insert_with(|| {
                    let start = links.len();
                    self.link(layer.lows(*block), change, image, partners, &mut links);
                    start..links.len()
                });
                let (counts, sum) = (layer.counts(*block), &mut sums[usize::from(*twice)]);
                let shift = weight + layer.blocks[*block].shift;
                // Each partner lies in another block. All are called from memory before any is needed.
                met.clear();
                for &Link { place, block, low } in &links[span.clone()] {
                    let cursor = &mut cursors[block as usize];
                    if let Some(theirs) = cursor.seek(image[0] | low) {
                        prefetch(
                            cursor.counts.as_ptr().wrapping_add(theirs * cursor.limbs as usize),
                        );
                        met.push([place, block, theirs as u32]);
                    }
                }
                for [place, block, theirs] in met.iter().map(|met| met.map(|it| it as usize)) {
                    match counts.form() {
                        Form::Whole => sum.add(counts.get(place), cursors[block].count(theirs)),
                        Form::Residue { modulus, .. } => sum.add(
                            &[counts.residue(modulus, place)],
                            &[partners.counts(block).residue(modulus, theirs)],
                        ),
                        _ => {
                            let shift = shift + partners.blocks[block].shift;
                            sum.add_series(
                                (counts, place),
                                (partners.counts(block), theirs),
                                shift,
                            );
                        }
                    }
                }
            }
        }
        let [once, twice] = sums;
        Ok([once, twice.clone(), twice].into_iter().sum())
    }

    /// Adds a link for each of `lows` whose partner's block exists.
    fn link(
        &self,
        lows: &[u64],
        change: Change,
        image: &[u64],
        partners: &Layer,
        links: &mut Vec<Link>,
    ) {
        let mut partner = vec![0; self.words];
        for (place, &low) in (0..).zip(lows).filter(|&(_, &low)| change.allows(low)) {
            let low = change.result(low);
            for (word, partner) in partner.iter_mut().enumerate() {
                let byte = |byte: usize| {
                    self.low_flags
                        [(byte * 256 + (low >> (8 * byte)) as u8 as usize) * self.words + word]
                };
                let from_block = if word == 0 { 0 } else { image[word] };
                *partner =
                    (0..LOW_BITS as usize / 8).map(byte).fold(from_block, |all, part| all | part);
            }
            for &(field, turned, sum) in &self.low_counters {
                partner[turned.word] |= (sum - field.read(&[low])) << turned.shift;
            }
            links.extend(partners.find(&partner[1..]).map(|block| Link {
                place,
                block: block as u32,
                low: partner[0],
            }));
        }
    }
}

/// The state at `place` of a key set has its partner in `block`, and gives it these low bits.
struct Link {
    place: u32,
    block: u32,
    low: u64,
}

struct Prepared {
    block: usize,
    /// What the block's high words contribute to its states' partners.
    image: Vec<u64>,
    twice: bool,
}

/// A place in a block, with the key there at hand: most keys sought are that one or just before it.
struct Cursor<'a> {
    keys: &'a [u64],
    counts: &'a [u64],
    limbs: u32,
    place: u32,
    /// One more than the key before `place`, and the key at it.
    after: u64,
    key: u64,
}

impl<'a> Cursor<'a> {
    fn new(layer: &'a Layer, block: usize) -> Self {
        let (keys, counts) = (layer.lows(block), layer.counts(block));
        Self {
            keys,
            counts: counts.values(),
            limbs: counts.limbs() as u32,
            place: 0,
            after: 0,
            key: keys[0],
        }
    }

    /// The place of the state with `key`, if the block has it.
    #[inline]
    fn seek(&mut self, key: u64) -> Option<usize> {
        if !(self.after..=self.key).contains(&key) {
            let from = if key > self.key { self.place as usize } else { 0 };
            let near = &self.keys[from..self.keys.len().min(from + 16)];
            let passed = near.iter().take_while(|&&other| other < key).count();
            let far = if passed < 16 {
                0
            } else {
                self.keys[from + 16..].partition_point(|&other| other < key)
            };
            self.move_to(from + passed + far);
        }
        let place = self.place as usize;
        (key == self.key).then(|| {
            self.move_to(place + 1);
            place
        })
    }

    /// An exact count.
    #[inline]
    fn count(&self, place: usize) -> &'a [u64] {
        &self.counts[place * self.limbs as usize..][..self.limbs as usize]
    }

    #[inline]
    fn move_to(&mut self, place: usize) {
        self.place = place as u32;
        self.after = place.checked_sub(1).map_or(0, |before| self.keys[before] + 1);
        self.key = self.keys.get(place).copied().unwrap_or(u64::MAX);
    }
}
