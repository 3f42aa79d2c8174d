//! The searches of a cover that a trace shows.

use super::walk::Walk;
use super::{Cover, Engine, Entry, Names, plain};
use crate::search::run::Reservation;
use crate::search::{Order, Picture, Problem, ProblemTree, Run, Stop, Textbook};

pub(crate) fn textbook_tree<'a>(
    cover: &'a Cover,
    names: &'a dyn Names,
    order: Order,
    run: &Run,
) -> Textbook<'a> {
    Ok(Some(match order {
        Order::Canonical => Box::new(Walk::new(cover, Engine::Auto, run)?.into_tree(names, run)?),
        Order::Every => Box::new(EveryOrder::tree(cover, names, run)?),
    }))
}

/// Takes any option that fits, and so meets each answer in every order.
struct EveryOrder<'a> {
    cover: &'a Cover,
    names: &'a dyn Names,
    chosen: Vec<u32>,
    /// The colour given to each item by each chosen option that holds it.
    uses: Vec<Vec<u32>>,
    _memory: Reservation,
}

impl<'a> EveryOrder<'a> {
    fn tree(cover: &'a Cover, names: &'a dyn Names, run: &Run) -> Result<ProblemTree<Self>, Stop> {
        let _memory = run.reserve_for_problem(cover.bytes_at([0, 0, 48]))?;
        let uses = vec![Vec::new(); cover.item_count()];
        Ok(ProblemTree::new(Self { cover, names, chosen: Vec::new(), uses, _memory }))
    }
}

impl Problem for EveryOrder<'_> {
    type Choice = u32;

    fn choices(&self) -> impl Iterator<Item = u32> {
        let cover = self.cover;
        let fits = move |&entry: &Entry| plain::fits(cover, &self.uses, entry);
        (cover.usable_options())
            .filter(move |(index, option)| option.iter().all(fits) && !self.chosen.contains(index))
            .map(|(index, _)| index)
    }

    fn make(&mut self, option: u32) {
        self.chosen.push(option);
        for entry in self.cover.option(option) {
            self.uses[entry.item as usize].push(entry.colour);
        }
    }

    fn undo(&mut self, option: u32) {
        self.chosen.pop();
        for entry in self.cover.option(option) {
            self.uses[entry.item as usize].pop();
        }
    }

    fn is_answer(&self) -> bool {
        let mut items = self.cover.bounds().iter().zip(&self.uses);
        items.all(|(bounds, uses)| uses.len() >= bounds.low as usize)
    }

    fn picture(&self) -> Option<Picture> {
        Some(self.names.draw(&self.chosen))
    }

    fn describe(&self, &option: &u32) -> String {
        format!("take {}", self.names.option(option))
    }

    fn dead_end(&self) -> String {
        "no option fits".into()
    }
}
