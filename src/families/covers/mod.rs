//! Any exact cover, from a file in Knuth's format or a 0/1 matrix.

mod every_order;

use every_order::EveryOrder;
use num_bigint::BigUint;

use super::{Answer, Solver, Visit};
use crate::cover::format::{self, Written};
use crate::cover::{self, Cover, Engine, Narrator, WalkTree};
use crate::search::run::{Fingerprint, Part, Shard};
use crate::search::{Order, ProblemTree, Random, Run, Stop, Tree};
use crate::text::{InputError, Source};

/// The answers of an exact cover file.
///
/// ```
/// use wantam::families::{Family, covers::Covers};
/// use wantam::{search::Run, text::Source};
///
/// let covers = Covers::read(&Source::new("example", "a b | x\na x\nb x\nb\n"))?;
/// assert_eq!(covers.find(&Run::new())?.as_deref(), Some("a x\nb\n\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Covers {
    written: Written,
    engine: Engine,
}

impl Covers {
    /// Reads Knuth's format or a 0/1 matrix.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        Ok(Self { written: format::read(source)?, engine: Engine::Auto })
    }

    /// Forces an engine.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// What was read in a way its writer may not expect, such as an option with no primary item.
    pub fn warnings(&self) -> &[InputError] {
        &self.written.warnings
    }

    /// Does `search`, handing its answers to `visit` with their options in the file's order.
    fn relay(
        &self,
        visit: Visit,
        search: impl FnOnce(cover::Visit) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut chosen = Chosen { written: &self.written, options: Vec::new() };
        search(&mut |options| {
            options.clone_into(&mut chosen.options);
            chosen.options.sort_unstable();
            visit(&chosen)
        })
    }
}

impl Solver for Covers {
    fn count_answers(&self, run: &Run) -> Result<BigUint, Stop> {
        cover::count(&self.written.cover, self.engine, run)
    }

    fn list_answers(&self, run: &Run, visit: Visit) -> Result<(), Stop> {
        self.relay(visit, |visit| cover::list(&self.written.cover, self.engine, run, visit))
    }

    fn sample_answers(
        &self,
        run: &Run,
        draws: u64,
        random: &mut Random,
        visit: Visit,
    ) -> Result<(), Stop> {
        let cover = &self.written.cover;
        self.relay(visit, |visit| cover::sample(cover, self.engine, run, draws, random, visit))
    }

    fn tree(&self, order: Order) -> Option<Box<dyn Tree + '_>> {
        Some(match order {
            Order::Canonical => Box::new(WalkTree::new(&self.written.cover, &self.written).ok()?),
            Order::Every => Box::new(ProblemTree::new(EveryOrder::new(&self.written))),
        })
    }

    fn engine(&self) -> Engine {
        self.engine
    }

    fn fingerprint(&self) -> Fingerprint {
        self.written.cover.fingerprint("cover")
    }

    fn count_shard(&self, run: &Run, shard: Shard) -> Result<Part, Stop> {
        cover::count_shard(&self.written.cover, self.engine, run, shard)
    }

    fn list_shard(&self, run: &Run, shard: Shard, visit: Visit) -> Result<(), Stop> {
        let cover = &self.written.cover;
        self.relay(visit, |visit| cover::list_shard(cover, self.engine, run, shard, visit))
    }

    fn cover(&self) -> Option<&Cover> {
        Some(&self.written.cover)
    }
}

impl Narrator for &Written {
    fn item(&self, item: u32) -> String {
        self.item_names[item as usize].clone()
    }

    fn option(&self, option: u32) -> String {
        self.option_text(option).into()
    }
}

struct Chosen<'a> {
    written: &'a Written,
    options: Vec<u32>,
}

impl Answer for Chosen<'_> {
    fn write_text(&self, out: &mut Vec<u8>) {
        for &option in &self.options {
            out.extend_from_slice(self.written.option_text(option).as_bytes());
            out.push(b'\n');
        }
        out.push(b'\n');
    }

    fn json(&self) -> String {
        let words = |&option| self.written.option_text(option).split(' ').collect();
        let options: Vec<Vec<&str>> = self.options.iter().map(words).collect();
        serde_json::json!({ "indices": self.options, "options": options }).to_string()
    }
}
