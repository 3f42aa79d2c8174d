use std::ops::ControlFlow;
use std::time::Duration;

use num_bigint::BigUint;

use crate::search::{Found, Problem, Run, Search, State, Stop};

/// A lopsided pseudo-random tree in which many paths meet, with answers at any depth.
#[derive(Clone, Debug, PartialEq)]
struct Maze {
    seed: u64,
    depth: usize,
    /// One room in this many is an answer.
    rarity: u64,
    /// The depth at which rooms have more doors than a dive may hold.
    halls: Option<usize>,
    rooms: Vec<u64>,
}

impl Maze {
    fn key(&self) -> (usize, u64) {
        (self.rooms.len(), self.rooms.last().copied().unwrap_or(0))
    }

    fn noise(&self, salt: u64) -> u64 {
        let words = [self.seed, self.key().0 as u64, self.key().1, salt];
        xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(&words))
    }

    fn cost(&self) -> u64 {
        self.rooms.iter().map(|room| room % 3).sum()
    }

    /// The answers' rooms, and the number of nodes, by plain recursion.
    fn by_recursion(&self) -> (Vec<Maze>, u64) {
        let (mut answers, mut nodes) = (Vec::from_iter(self.is_answer().then(|| self.clone())), 1);
        for room in self.choices() {
            let below = Maze { rooms: [&self.rooms[..], &[room]].concat(), ..*self }.by_recursion();
            answers.extend(below.0);
            nodes += below.1;
        }
        (answers, nodes)
    }
}

impl Problem for Maze {
    type Choice = u64;

    fn choices(&self) -> impl Iterator<Item = u64> {
        let doors = if self.rooms.len() < self.depth { self.noise(0) % 6 } else { 0 };
        let doors = if self.halls == Some(self.rooms.len()) { 4200 } else { doors };
        (1..=doors).map(|door| self.noise(door) % 4000 * 6 + door)
    }

    fn make(&mut self, room: u64) {
        self.rooms.push(room);
    }

    fn undo(&mut self, room: u64) {
        assert_eq!(self.rooms.pop(), Some(room));
    }

    fn is_answer(&self) -> bool {
        self.noise(9).is_multiple_of(self.rarity)
    }
}

/// From single nodes to trees that are shared among threads.
fn mazes() -> impl Iterator<Item = Maze> {
    let small = (0..40).map(|seed| (seed, seed as usize % 8, 1 + seed % 7));
    let large = [(1, 13, 50), (2, 13, 60_000), (3, 13, u64::MAX), (6, 13, 3_000)];
    let maze = |(seed, depth, rarity)| Maze { seed, depth, rarity, halls: None, rooms: Vec::new() };
    let wide = [(0, 1), (1, 9)]
        .map(|(depth, rarity)| Maze { halls: Some(depth), ..maze((1, depth + 3, rarity)) });
    small.chain(large).map(maze).chain(wide)
}

fn state(found: Found<Maze>) -> Maze {
    assert_eq!(found.state.rooms, found.choices);
    found.state
}

fn states(found: impl IntoIterator<Item = Result<Found<Maze>, Stop>>) -> Vec<Maze> {
    found.into_iter().map(|found| state(found.unwrap())).collect()
}

#[test]
fn every_verb_agrees_with_plain_recursion_on_any_number_of_threads() -> Result<(), Stop> {
    let mut shared = 0;
    for maze in mazes() {
        let (answers, nodes) = maze.by_recursion();
        shared += usize::from(nodes > 100_000);
        assert_eq!(states(maze.depth_first(&Run::new())), answers);
        let mut by_depth = answers.clone();
        by_depth.sort_by_key(|answer| answer.rooms.len());
        assert_eq!(states(maze.breadth_first(&Run::new())), by_depth);

        let drawn = states(maze.sample_by_key(&Run::new(), 20, 7, Maze::key)?.into_iter().map(Ok));
        assert_eq!(drawn.len(), if answers.is_empty() { 0 } else { 20 });
        assert!(drawn.iter().all(|answer| answers.contains(answer)));
        // Deep answers are the cheap ones, and many tie.
        let cost = |maze: &Maze| maze.cost() + 2 * (maze.depth - maze.rooms.len()) as u64;
        let cheapest = answers.iter().min_by_key(|answer| cost(answer));
        for run in [Run::new().threads(1), Run::new().threads(5), Run::miniature().threads(3)] {
            assert_eq!(maze.count(&run)?, answers.len().into());
            assert_eq!(run.nodes(), nodes);
            assert_eq!(maze.count_by_key(&run, Maze::key)?, answers.len().into());
            assert_eq!(maze.find(&run)?.map(state).as_ref(), answers.first());
            assert_eq!(maze.best(&run, cost, Maze::cost)?.map(state).as_ref(), cheapest);
            assert_eq!(maze.best(&run, |_| 1, |_| 0)?.map(state).as_ref(), answers.first());
            assert_eq!(states(maze.sample(&run, 20, 7)?.into_iter().map(Ok)), drawn);
        }
    }
    assert!(shared >= 2, "only {shared} mazes are large enough to share among threads");
    Ok(())
}

/// Arranges things, and an undo leaves the rest in another order, as a hash set's may.
#[derive(Clone)]
struct Restless(Vec<u32>, Vec<u32>);

impl Problem for Restless {
    type Choice = u32;

    fn choices(&self) -> impl Iterator<Item = u32> {
        self.0.iter().copied().filter(|&thing| thing as usize != self.1.len())
    }

    fn make(&mut self, thing: u32) {
        self.0.retain(|&other| other != thing);
        self.1.push(thing);
    }

    fn undo(&mut self, _: u32) {
        self.0.extend(self.1.pop());
    }

    fn is_answer(&self) -> bool {
        self.0.is_empty()
    }
}

#[test]
fn a_count_is_right_even_if_an_undo_reorders_the_choices() {
    let (things, derangements) = (Restless((0..9).collect(), Vec::new()), Ok(133_496u32.into()));
    for run in [Run::new().threads(1), Run::new().threads(4), Run::miniature().threads(3)] {
        assert_eq!(things.count(&run), derangements);
        let left = |things: &Restless| things.0.iter().map(|thing| 1 << thing).sum::<u32>();
        assert_eq!(things.count_by_key(&run, left), derangements);
    }
}

#[test]
fn a_problem_with_no_name_is_neither_saved_nor_verified() {
    for run in [Run::new().checkpoint("never written"), Run::new().verify()] {
        assert!(matches!(Stairs(3, 2).count(&run), Err(Stop::Refused(_))));
    }
}

/// The stairs left to climb, by strides of one up to the second number.
#[derive(Clone, Debug)]
struct Stairs(u64, u64);

impl State for Stairs {
    fn successors(&self) -> impl Iterator<Item = Self> {
        (1..=self.1.min(self.0)).map(|stride| Stairs(self.0 - stride, self.1))
    }

    fn is_answer(&self) -> bool {
        self.0 == 0
    }
}

#[test]
fn a_depth_of_a_million_fits_a_small_stack() {
    let climb = || -> Result<(), Stop> {
        let (stairs, run, one) = (Stairs(1_000_000, 1), Run::new(), BigUint::from(1u32));
        assert_eq!(stairs.count(&run)?, one);
        assert_eq!(stairs.count_by_key(&run, |stairs| stairs.0)?, one);
        let found = [
            stairs.find(&run)?,
            stairs.best(&run, |_| 0, |_| 0)?,
            stairs.sample(&run, 1, 0)?.pop(),
            stairs.breadth_first(&run).next().transpose()?,
        ];
        assert!(found.into_iter().all(|found| found.unwrap().choices.len() == 1_000_000));
        Ok(())
    };
    std::thread::Builder::new()
        .stack_size(512 << 10)
        .spawn(climb)
        .unwrap()
        .join()
        .unwrap()
        .unwrap();
}

#[test]
fn memoised_counts_outgrow_machine_words() {
    let count = Stairs(300, 300).count_by_key(&Run::new().threads(3), |stairs| stairs.0);
    assert_eq!(count, Ok(BigUint::from(1u32) << 299));
}

#[test]
fn samples_are_uniform_where_even_steps_would_not_be() {
    // Even steps would take the stride of 5, one answer of 16, a fifth of the time.
    let mut seen = std::collections::HashMap::<Vec<u64>, f64>::new();
    for found in Stairs(5, 5).sample(&Run::new(), 3200, 1).unwrap() {
        *seen.entry(found.choices.iter().map(|step| step.to.0).collect()).or_default() += 1.0;
    }
    let chi_square: f64 = seen.values().map(|times| (times - 200.0).powi(2) / 200.0).sum();
    assert_eq!(seen.len(), 16);
    assert!(chi_square < 37.7, "{chi_square} is past the 99.9th percentile");
}

#[test]
fn breadth_first_by_key_meets_each_key_once() {
    let found = Stairs(1000, 7).breadth_first_by_key(&Run::new(), |stairs| stairs.0);
    assert_eq!(found.map(|found| found.unwrap().choices.len()).collect::<Vec<_>>(), [143]);
}

#[test]
fn iterators_are_lazy_and_end_at_a_stop() {
    let run = Run::new();
    let mut answers = Stairs(200, 2).depth_first(&run);
    assert_eq!(answers.nth(1).unwrap().unwrap().choices.len(), 199);
    run.canceller().cancel();
    assert_eq!(answers.next().unwrap().unwrap_err(), Stop::Cancelled);
    assert!(answers.next().is_none());
}

#[test]
fn budgets_stop_every_verb() {
    let (endless, unique) = (Stairs(u64::MAX, 2), |stairs: &Stairs| stairs.0);
    let check = |run: &dyn Fn() -> Run, stopped: &dyn Fn(Stop) -> bool| {
        let stops = [
            endless.count(&run()).err(),
            endless.count_by_key(&run(), unique).err(),
            endless.find(&run()).err(),
            endless.best(&run(), |_| 1, |_| 0).err(),
            endless.sample(&run(), 1, 0).err(),
            endless.visit(&run(), |_, _| ControlFlow::Continue(())).err(),
            endless.breadth_first(&run()).next().and_then(Result::err),
        ];
        assert!(stops.iter().all(|stop| stop.clone().is_some_and(stopped)), "{stops:?}");
    };
    check(&|| Run::new().threads(3).node_budget(60_000), &|stop| stop == Stop::Budget);
    check(&|| Run::new().time_budget(Duration::from_millis(5)), &|stop| stop == Stop::Budget);
    check(&|| Run::new().memory(1 << 20), &|stop| matches!(stop, Stop::Memory { .. }));
}

#[test]
fn a_cost_that_is_not_a_number_is_never_the_best() {
    let cost = |maze: &Maze| if maze.rooms.is_empty() { f64::NAN } else { maze.cost() as f64 };
    let maze = Maze { seed: 1, depth: 3, rarity: 1, halls: None, rooms: Vec::new() };
    let best = maze.best(&Run::new(), cost, |_| f64::NAN).unwrap().unwrap();
    let least = maze.by_recursion().0[1..].iter().map(Maze::cost).min();
    assert_eq!((best.choices.is_empty(), Some(best.state.cost())), (false, least));
}
