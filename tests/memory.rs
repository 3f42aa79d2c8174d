//! Every verb of every family keeps to its allowance, as the allocator itself counts it.
//!
//! The allocator is the whole process's, so this is a program of its own, with one test.
//! `ONLY=queens cargo test --test memory` takes the problems whose names start so.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use itertools::Itertools;
use wantam::families::{Answer, Arguments, Custom, Family, Layered, SIGNATURES, Selection};
use wantam::render::trace::{Comparison, Form, Trace};
use wantam::search::{Frontier, Goal, Problem, Run, Shard};
use wantam::text::Source;

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;
static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

fn grow(bytes: usize) {
    PEAK.fetch_max(HELD.fetch_add(bytes, Relaxed) + bytes, Relaxed);
}

// SAFETY: every call goes to `System` as it came.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        grow(layout.size());
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        HELD.fetch_sub(layout.size(), Relaxed);
        grow(size);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}

/// What counts as the program itself: buffers, and the first megabyte of a few tables.
const UNCLAIMED: usize = 3 << 20;

/// Problems that would each take far more than the least allowance: by their states, depth or parts.
fn problems() -> Vec<Arguments> {
    let named = |line: &str| {
        let mut words = line.split(' ');
        let family = Arguments::new(words.next().unwrap());
        words.fold(family, |so_far, word| match word.split_once('=') {
            Some((name, value)) => so_far.with(name, value),
            None => so_far.switch(word),
        })
    };
    let file = |line, name, text: String| named(line).with_source(name, Source::new(name, &text));
    let scatter = |at: usize| (at * at * 7919 + at * 104_729) % 1_000_003;
    let dense = (0..38).array_combinations().filter(|[a, b]| scatter(a * 38 + b) % 2 == 0);
    let islands = (0..30_000).map(|at| format!("a{at} b{at}\na{at}\nb{at}\n")).join("");
    let items = (0..30_000).map(|at| format!("a{at} b{at}")).join(" ");
    let sum = |from, to| (from..=to).map(|at| scatter(at) as i64 % 101 - 50).sum::<i64>();
    let signs = (0..60).flat_map(|from| {
        (from..60).map(move |to| ["-", "0", "+"][(sum(from, to).signum() + 1) as usize])
    });
    let mut roads = (2..20_000).map(|at| format!("p{} p{at} 1\np{} p{at} {at}\n", at / 3, at - 1));
    let cities =
        (1..=300).map(|at| format!("{at} {} {}\n", scatter(at), scatter(at + 300))).join("");
    let letters = ["A".repeat(7).as_str(); 7].join("/");
    vec![
        named("tilings board=16x16 pieces=tetrominoes"),
        named("tilings board=200x200 pieces=domino"),
        named("tilings board=200x200 pieces=monomino"),
        named("tilings board=4x8000 pieces=domino"),
        named("tilings board=30x30 pieces=hexominoes distinct"),
        named("pairings graph=grid:200x200"),
        file("pairings", "graph", dense.map(|[a, b]| format!("p{a} p{b}\n")).join("")),
        named("paths graph=grid:200x200 from=first to=last"),
        named("paths graph=knight:12x12 length=..14"),
        named("cycles graph=knight:100x100 hamiltonian"),
        file(
            "cycles",
            "graph",
            format!("DIMENSION: 300\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{cities}"),
        )
        .switch("hamiltonian"),
        named(&format!("words board={letters} word={}", "A".repeat(30))),
        named(&format!("words board={letters} word={} reuse", "A".repeat(3000))),
        named(&format!("signs string={} range=-50..50", signs.collect::<String>())),
        named("trees graph=grid:200x200"),
        file("trees", "graph", roads.join("")),
        named("matchings graph=king:60x60"),
        named("independent-sets graph=grid:100x100"),
        named("independent-sets graph=complete:300"),
        named("colourings graph=grid:30x30 colours=5"),
        named("colourings graph=king:100x100 colours=300"),
        named("combinations n=100000 k=50000"),
        named("permutations items=20000"),
        named("subsets n=100000"),
        named("products sizes=1000000 sizes=1000000"),
        named("partitions n=20000"),
        named("queens n=300"),
        named("sudoku grid=25x25"),
        file("covers", "file", format!("{items}\n{islands}")),
        file("inputs", "spec", "n in 1..300\na[n] in 1..1000000000".into()),
    ]
}

/// A user's tree: 200 numbers, each below `width`.
#[derive(Clone)]
struct Digits {
    width: u64,
    made: usize,
}

impl Problem for Digits {
    type Choice = u64;

    fn choices(&self) -> impl Iterator<Item = u64> {
        0..if self.is_answer() { 0 } else { self.width }
    }

    fn make(&mut self, _: u64) {
        self.made += 1;
    }

    fn undo(&mut self, _: u64) {
        self.made -= 1;
    }

    fn is_answer(&self) -> bool {
        self.made == 200
    }
}

/// A user's frontier: a long row of seats, with no two neighbours taken.
#[derive(Clone)]
struct Seats;

impl Frontier for Seats {
    type State = bool;

    fn levels(&self) -> usize {
        100_000
    }

    fn start(&self) -> bool {
        false
    }

    fn next(&self, _: usize, was_taken: bool, choice: u32) -> Option<bool> {
        (!was_taken || choice == 0).then_some(choice == 1)
    }
}

fn own_problems() -> [(String, Box<dyn Family>); 3] {
    let digits = |width| Box::new(Custom::new("digits", Digits { width, made: 0 }));
    [
        ("own tree, 2,000 wide".into(), digits(2000)),
        ("own tree, 30,000 wide".into(), digits(30_000)),
        ("own frontier".into(), Box::new(Layered::new("seats", Seats))),
    ]
}

type Verb = fn(&dyn Family, &Run);

fn select(family: &dyn Family, run: &Run, selection: Selection) {
    let _ = family.select(run, &selection, &mut |_: &dyn Answer| ControlFlow::Continue(()));
}

fn trace(family: &dyn Family, run: &Run, form: Form) {
    let _ =
        Trace::of_family(family).unwrap().without_pictures().write(run, form, &mut std::io::sink());
}

const VERBS: [(&str, Verb); 15] = [
    ("count", |family, run| _ = family.count(run)),
    ("count a shard", |family, run| _ = family.count_shard(run, Shard::new(0, 3).unwrap())),
    ("count by size", |family, run| _ = family.count_by(run, "size")),
    ("count to a limit", |family, run| _ = family.count_up_to(run, &u64::MAX.into())),
    ("best", |family, run| select(family, run, Selection::best(Goal::least().answers(1000)))),
    ("find at random", |family, run| select(family, run, Selection::any(1))),
    ("find", |family, run| select(family, run, Selection::one())),
    ("list", |family, run| select(family, run, Selection::all())),
    ("sample", |family, run| select(family, run, Selection::sample(100, 1))),
    ("clues", |family, run| _ = family.clues(run, 1000, 1)),
    ("estimate", |family, run| _ = family.estimate(run, Duration::from_millis(50))),
    ("export", |family, run| _ = family.export(run, &mut std::io::sink())),
    ("trace", |family, run| trace(family, run, Form::Plain)),
    ("trace a page", |family, run| trace(family, run, Form::Html)),
    ("compare", |family, run| _ = Comparison::of(family, run, None)),
];

#[test]
fn no_verb_holds_more_than_it_may() {
    let (problems, mut faults) = (problems(), String::new());
    for family in SIGNATURES {
        assert!(
            problems.iter().any(|it| it.to_string().starts_with(family.name)),
            "{}",
            family.name
        );
    }
    let only = std::env::var("ONLY").unwrap_or_default();
    let named = problems.iter().map(|arguments| (arguments.to_string(), arguments.read().unwrap()));
    let mut chosen =
        named.chain(own_problems()).filter(|(title, _)| title.starts_with(&only)).peekable();
    assert!(chosen.peek().is_some(), "no problem is called {only}");
    for (title, family) in chosen {
        for ((name, verb), allowance) in VERBS.into_iter().cartesian_product([1 << 20, 12 << 20]) {
            let run = Run::new()
                .threads(2)
                .memory(allowance as u64)
                .time_budget(Duration::from_millis(150));
            let before = HELD.load(Relaxed);
            PEAK.store(before, Relaxed);
            verb(&*family, &run);
            let held = PEAK.load(Relaxed) - before;
            // A growing table's spare room is counted here, though the system has not yet given it.
            if held > allowance + allowance / 4 + UNCLAIMED {
                faults +=
                    &format!("{name} {title:.50}: {} KB of {}\n", held >> 10, allowance >> 10);
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}
