//! Every verb on every family.

use std::ops::ControlFlow;
use std::sync::mpsc::channel;
use std::time::Duration;

use itertools::Itertools;

use super::checks::{assert_answers_in, runs, shards, texts};
use super::covers::Covers;
use super::{Answer, Arguments, Custom, Family, SIGNATURES, Selection, Sink, Value};
use crate::cover::Builder;
use crate::graph::Graph;
use crate::render::trace::Trace;
use crate::search::run::in_fits;
use crate::search::{Goal, Modulus, Run, State, Stop, merge};
use crate::text::Source;

/// A family, its arguments and its count. `name<text` gives a file's text, and `name` is a switch.
/// Each family needs a row.
const PROBLEMS: &[(&str, &[&str], usize)] = &[
    ("tilings", &["board=4x6", "pieces=L3"], 18),
    ("tilings", &["board=4x4", "pieces=tetrominoes", "distinct"], 22),
    ("tilings", &["board<.#\n..", "pieces=domino"], 0),
    ("tilings", &["board=.../.#./...", "pieces=##", "pieces<#"], 47),
    ("tilings", &["board=hexagon:2", "lattice=triangle", "pieces=lozenge"], 20),
    ("tilings", &["board=hexagon:2", "lattice=hex", "pieces=dihex", "holes=1"], 2 + 6 * 3),
    ("tilings", &["board=4x2", "wrap=rows", "pieces=domino"], 9),
    ("tilings", &["board=LL../L.../....", "pieces=L3:4"], 2),
    ("tilings", &["board=AAB/ABB", "pieces=L3"], 1),
    ("pairings", &["graph=king:3x4"], 43),
    ("pairings", &["graph<a b\nb c\nc \"d e\"\n\"d e\" a", "no-header"], 2),
    ("paths", &["graph=grid:4x4", "from=first", "to=last"], 184),
    ("paths", &["graph=complete:4"], 6 + 12 + 12),
    ("paths", &["graph=knight:3x4", "hamiltonian"], 8),
    ("paths", &["graph=complete:5", "to=2", "length=..2"], 4 + 12),
    ("cycles", &["graph=grid:4x4"], 213),
    ("cycles", &["graph=cube:3", "hamiltonian"], 6),
    ("cycles", &["graph=grid:3x3", "hamiltonian"], 0),
    ("paths", &["graph=grid:.../.#./...", "from=1", "to=8"], 2),
    ("trees", &["graph=grid:3x3"], 192),
    ("trees", &["graph=knight:3x3"], 0),
    ("matchings", &["graph=grid:3x3"], 131),
    ("independent-sets", &["graph=king:3x4"], 93),
    ("independent-sets", &["graph<a b\nb \"c d\"\ne", "no-header"], 10),
    ("colourings", &["graph=cube:3", "colours=3"], 114),
    ("colorings", &["graph=torus:3x3", "colors=2"], 0),
    ("words", &["board=AAA/AAA", "word=AAAAAA"], 96),
    ("words", &["board=AA/AA", "word=AAAA", "reuse"], 4 * 27),
    ("words", &["board<qu u\nq a", "word=qua"], 2),
    ("words", &["board=CA/TR", "dictionary<cart\ntact\nart"], 2),
    ("signs", &["string=-+0++++--+"], 120),
    ("combinations", &["n=7", "k=3"], 35),
    ("permutations", &["items=a,a,b,c"], 12),
    ("subsets", &["n=5"], 32),
    ("subsets", &["items=a,a,b,c,c"], 18),
    ("products", &["sizes=2", "sizes=3", "sizes=4"], 24),
    ("partitions", &["n=10"], 42),
    ("queens", &["n=8"], 92),
    ("queens", &["n=3"], 0),
    ("queens", &["n=0"], 1),
    ("queens", &["n=8", "placed=.,.,.,3,.,.,.,."], 8),
    ("queens", &["n=4", "placed<Q..Q\n....\n....\n...."], 0),
    ("sudoku", &["grid=1..............."], 288 / 4),
    ("sudoku", &["grid<1...\n..2.\n.3..\n...4"], 1),
    ("sudoku", &["grid=11.............."], 0),
    ("covers", &["file<a 1:2|b | x\na x:1\nb x:1\nb\na b"], 6),
    ("inputs", &["spec<n in 1..9\np[n] permutation", "max=n=4"], 33),
];

pub(crate) fn read(family: &str, arguments: &[&str]) -> Box<dyn Family> {
    let give = |so_far: Arguments, argument: &&str| match argument.find(['=', '<']) {
        None => so_far.switch(argument),
        Some(at) => match argument.split_at(at) {
            (name, text) if text.starts_with('<') => {
                so_far.with_source(name, Source::new(name, &text[1..]))
            }
            (name, value) => so_far.with(name, &value[1..]),
        },
    };
    arguments.iter().fold(Arguments::new(family), give).read().unwrap()
}

/// A sum to pay in ones, twos and threes. Paying all but one is an answer too.
#[derive(Clone, Debug)]
struct Left(u32);

impl State for Left {
    fn successors(&self) -> impl Iterator<Item = Self> {
        (1..=3).filter_map(|coin| self.0.checked_sub(coin).map(Left))
    }

    fn is_answer(&self) -> bool {
        self.0 <= 1
    }
}

fn problems() -> impl Iterator<Item = (Box<dyn Family>, usize)> {
    let mut cover = Builder::new();
    cover.primary(0..4);
    (0..4).combinations(2).for_each(|pair| _ = cover.option(pair));
    let own: [(Box<dyn Family>, _); 2] = [
        (Box::new(Custom::new("coins", Left(9))), 149 + 81),
        (Box::new(cover.build().unwrap()), 3),
    ];
    PROBLEMS.iter().map(|&(family, arguments, count)| (read(family, arguments), count)).chain(own)
}

#[test]
fn every_family_has_a_problem_here() {
    let missing = |name| PROBLEMS.iter().all(|problem| problem.0 != name);
    assert_eq!(SIGNATURES.iter().map(|family| family.name).find(|&name| missing(name)), None);
}

#[test]
fn the_verbs_agree_with_each_other_and_with_the_count() {
    for ((family, count), run) in runs().flat_map(|run| problems().map(move |it| (it, run.clone())))
    {
        let all = texts(&*family, &run, Selection::all());
        assert_eq!(all.iter().unique().count(), count, "{all:?}");
        assert_answers_in(&run, &*family, &all, 5);
    }
}

/// `None` where an answer has no size.
fn size(answer: &dyn Answer) -> Option<usize> {
    Some(match answer.value() {
        Value::Tiling { pieces, .. } => pieces.len(),
        Value::Pairs { pairs, .. } | Value::Edges { edges: pairs } => pairs.len(),
        Value::Vertices { vertices } | Value::Colouring { vertices, .. } => vertices.len(),
        Value::Route { route, is_closed, .. } => route.len() - usize::from(!is_closed),
        Value::Path { path } => path.len(),
        Value::Word { word } => word.len(),
        Value::Sequence { values } => values.len(),
        Value::Numbers { values } | Value::Queens { columns: values } => values.len(),
        Value::Items { values } | Value::Choices { choices: values } => values.len(),
        Value::Options { indices, .. } => indices.len(),
        Value::Sudoku { rows } => rows.concat().len(),
        Value::Input { .. } | Value::Puzzle { .. } | Value::Text { .. } => return None,
    })
}

#[test]
fn with_no_costs_the_best_and_the_histogram_go_by_size() {
    for ((family, _), run) in runs().flat_map(|run| problems().map(move |it| (it, run.clone()))) {
        let pulled = |selection| family.answers(&run, selection).try_collect::<_, Vec<_>, _>();
        let all = pulled(Selection::all()).unwrap();
        let Some(sizes) = all.iter().map(|answer| size(&**answer)).collect::<Option<Vec<_>>>()
        else {
            assert!(matches!(family.count_by(&run, "size"), Err(Stop::Refused(_))));
            assert!(matches!(pulled(Selection::best(Goal::least())), Err(Stop::Refused(_))));
            continue;
        };
        let rows = sizes.iter().sorted().dedup_with_count();
        let rows = rows.map(|(count, size)| (size.to_string(), count.into())).collect_vec();
        assert_eq!(family.count_by(&run, "size"), Ok(rows.clone()));
        if let Ok(holes) = family.count_by(&run, "hole") {
            assert_eq!(family.count_by(&run, "cost"), Ok(holes));
            continue;
        }
        assert_eq!(family.count_by(&run, "cost"), Ok(rows));
        assert!(
            family.count_by(&run, "sise").unwrap_err().to_string().ends_with("did you mean size?")
        );
        for (goal, wanted) in
            [Goal::least(), Goal::most()].into_iter().cartesian_product([0, 1, 7, 999])
        {
            let best = pulled(Selection::best(goal.answers(wanted as u64))).unwrap();
            let ranked =
                sizes.iter().sorted_by_key(|&&size| size as i64 * goal.sign()).take(wanted);
            assert!(best.iter().map(|answer| size(&**answer).unwrap()).eq(ranked.copied()));
            assert!(best.iter().map(|answer| answer.text()).all_unique());
            for answer in best {
                let cost = size(&*answer).unwrap();
                assert!(
                    all.iter()
                        .any(|other| answer.text() == format!("cost {cost}\n{}", other.text()))
                );
                assert!(
                    answer.json().ends_with(&format!(",\"cost\":\"{cost}\"}}"))
                        && answer.is_proven()
                );
            }
        }
    }
}

#[test]
fn a_count_can_be_cut_short_or_reduced_and_a_find_can_be_seeded() {
    for ((family, count), run) in runs().flat_map(|run| problems().map(move |it| (it, run.clone())))
    {
        for limit in [0, 1, count, count + 1] {
            assert_eq!(family.count_up_to(&run, &limit.into()), Ok(limit.min(count).into()));
        }
        let mut lines = String::new();
        for modulus in [4, 7, 6] {
            let run = run.clone().modulo(Modulus::new(modulus as u64).unwrap());
            assert_eq!(family.count(&run.clone().verify()), Ok((count % modulus).into()));
            assert_eq!(texts(&*family, &run, Selection::all()).len(), count);
            lines += &shards(2).map(|shard| family.count_shard(&run, shard).unwrap()).join("\n");
        }
        let merged = merge(&[Source::new("shards", &lines)]).unwrap();
        assert_eq!((merged.count, merged.modulus), ((count % 84).into(), Some(84u32.into())));

        let values =
            |selection| family.answers(&run, selection).map(|answer| answer.unwrap().json());
        let (all, found) = (
            values(Selection::all()).collect_vec(),
            (0..12).flat_map(|seed| values(Selection::any(seed))).collect_vec(),
        );
        assert!(
            found.iter().all(|answer| all.contains(answer)) && found.len() == 12 * count.min(1)
        );
        assert!(found.iter().unique().count() >= count.min(2), "{found:?}");
        assert!(values(Selection::any(0)).eq(found.into_iter().take(1)));
    }
}

#[test]
fn a_limit_takes_the_quicker_of_a_list_and_a_count() {
    let (one, brief) = (1u32.into(), Run::new().node_budget(1000));
    assert_eq!(read("queens", &["n=500"]).count_up_to(&brief, &one), Ok(one));
    let (run, trillion) = (Run::new(), 10u64.pow(12).into());
    assert_eq!(read("subsets", &["n=200"]).count_up_to(&run, &trillion).as_ref(), Ok(&trillion));
    assert_eq!(read("subsets", &["n=39"]).count_up_to(&run, &trillion), Ok((1u64 << 39).into()));
    assert_eq!(read("queens", &["n=24"]).count_up_to(&run, &3000u32.into()), Ok(3000u32.into()));
}

#[test]
fn a_stopped_search_for_the_best_gives_what_it_had_as_unproven() {
    let run = Run::new().node_budget(100_000);
    let given =
        Custom::new("coins", Left(500)).answers(&run, Selection::best(Goal::least())).collect_vec();
    let [Ok(answer), Err(Stop::Budget)] = &given[..] else { panic!("an answer, then the stop") };
    assert!(!answer.is_proven() && answer.cost() == run.progress().best);
    assert!(
        answer.text().contains(" (unproven)\n") && answer.json().ends_with("\"proven\":false}")
    );
}

#[test]
fn answers_can_be_pulled_and_have_every_form() {
    for (family, count) in problems() {
        let run = Run::new();
        for selection in [Selection::all().skip(1u32), Selection::one(), Selection::sample(3, 7)] {
            let pulled: Vec<_> = family.answers(&run, selection.clone()).try_collect().unwrap();
            assert!(pulled.iter().map(|answer| answer.text()).eq(texts(&*family, &run, selection)));
        }
        let answers = family.answers(&run, Selection::all()).map(Result::unwrap).collect_vec();
        assert_eq!(answers.iter().map(|answer| answer.json()).unique().count(), count);
        assert!(answers.iter().all(|answer| answer.json().starts_with("{\"")));
        assert!(answers.iter().map(|answer| answer.picture().is_some()).all_equal());
    }
}

#[test]
fn an_iterator_is_lazy_and_its_end_leaves_the_run_alone() {
    let (endless, run) = (Custom::new("coins", Left(500)), Run::new());
    assert_eq!(endless.answers(&run, Selection::all()).take(2000).flatten().count(), 2000);
    assert_eq!(Custom::new("coins", Left(1)).count(&run), Ok(2u32.into()));
    run.canceller().cancel();
    let ends = endless.answers(&run, Selection::all()).map(Result::err).collect_vec();
    assert_eq!(ends, [Some(Stop::Cancelled)]);
}

#[test]
fn estimates_traces_and_exports_have_the_count() {
    let mut exported = 0;
    for (family, count) in problems() {
        let (run, mut file) = (Run::new(), Vec::new());
        let estimate = family.estimate(&run, Duration::from_secs(100)).unwrap();
        assert_eq!(estimate.answers.exact(), Some(&count.into()));
        let log = Trace::of_family(&family).unwrap().limit(1 << 20).without_pictures().text(&run);
        assert!(log.unwrap().lines().last().unwrap().contains(&format!(" {count} answer")));
        match family.export(&run, &mut file).map_err(std::io::Error::downcast) {
            Err(error) => assert!(matches!(error, Ok(Stop::Refused(_)))),
            Ok(()) => {
                let again = Covers::read(&Source::decode("export", &file).unwrap()).unwrap();
                assert_eq!(again.count(&run), Ok(count.into()));
                exported += 1;
            }
        }
    }
    assert!(exported >= 9, "{exported}");
}

/// Takes a few answers, and then breaks.
struct Sipping(Vec<String>, usize);

impl Sink for Sipping {
    fn answer(&mut self, answer: &dyn Answer) -> ControlFlow<()> {
        self.0.push(answer.text());
        crate::search::go_on(!self.0.len().is_multiple_of(self.1))
    }
}

#[test]
fn counts_and_lists_resume_from_their_checkpoints() {
    for (family, count) in problems() {
        let folder = tempfile::tempdir().unwrap();
        let saving = |name| Run::new().checkpoint(folder.path().join(name));
        let (again, mut sink) = (saving("count"), Sipping(Vec::new(), 1 + count / 3));
        assert_eq!(family.count(&saving("count")), Ok(count.into()));
        assert_eq!((family.count(&again), again.nodes()), (Ok(count.into()), 0));
        assert!(matches!(
            family.select(&again, &Selection::all(), &mut sink),
            Err(Stop::Refused(_))
        ));
        (0..5).for_each(|_| family.select(&saving("list"), &Selection::all(), &mut sink).unwrap());
        assert_eq!(sink.0, texts(&*family, &Run::new(), Selection::all()));
    }
}

#[test]
fn long_counts_resume_wherever_they_were_stopped() {
    let long: [Box<dyn Family>; 4] = [
        Box::new(Custom::new("coins", Left(22))),
        read("queens", &["n=10"]),
        read("words", &["board=AAAA/AAAA/AAAA", "word=AAAAAAAAAAA"]),
        read("words", &["board=AAAA/AAAA/AAAA", &format!("word={}", "A".repeat(900)), "reuse"]),
    ];
    for family in long {
        let count = |run: &Run| family.count(&run.clone().engine(crate::cover::Engine::Cells));
        assert_eq!(Ok(in_fits(count)), family.count(&Run::new()));
    }
}

#[test]
fn queens_are_the_permutations_with_none_on_a_diagonal() {
    for n in 0..8usize {
        let is_safe = |row: &Vec<usize>| {
            (0..n).array_combinations().all(|[a, b]| row[a].abs_diff(row[b]) != b - a)
        };
        let expected =
            (0..n).permutations(n).filter(is_safe).map(|row| row.iter().join(" ") + "\n");
        let queens = read("queens", &[&format!("n={n}")]);
        let listed = texts(&*queens, &Run::new(), Selection::all());
        assert!(listed.iter().cloned().sorted().eq(expected), "{n}");
    }
}

#[test]
fn queens_are_found_at_once_for_every_size() {
    for n in (4..60).chain([998, 999, 1000]) {
        let found = read("queens", &[&format!("n={n}")]).find(&Run::new()).unwrap().unwrap();
        let row = found.lines().next().unwrap().split(' ').map(|column| column.parse().unwrap());
        let queens: Vec<(i32, i32)> = (0..).zip(row).collect();
        assert!(queens.iter().map(|queen| queen.1).sorted().eq(0..n));
        assert!(queens.iter().map(|(row, column)| row + column).all_unique(), "{n}");
        assert!(queens.iter().map(|(row, column)| row - column).all_unique(), "{n}");
    }
}

#[test]
fn waiting_for_an_answer_loses_none() {
    let (gate, (open, opened)) = (Custom::new("coins", Left(3)), channel::<()>());
    let run = Run::new().watch(Duration::ZERO, move || _ = opened.recv());
    let mut answers = gate.answers(&run, Selection::all());
    assert!(!answers.wait(Duration::from_millis(20)));
    drop(open);
    assert!(answers.wait(Duration::MAX) && answers.wait(Duration::ZERO));
    assert_eq!(answers.by_ref().flatten().count(), 4 + 2);
    assert!(answers.wait(Duration::ZERO));
}

#[test]
fn a_watch_can_cancel_its_own_run() {
    for endless in [read("queens", &["n=30"]), Box::new(Custom::new("coins", Left(500)))] {
        let run = Run::new().threads(1);
        let canceller = run.canceller();
        let run = run.watch(Duration::from_millis(5), move || canceller.cancel());
        assert_eq!(endless.count(&run), Err(Stop::Cancelled));
    }
}

#[test]
fn a_graph_or_a_cover_that_was_built_answers_in_its_own_names() {
    let names = |words: &str| words.split(' ').map(String::from).collect_vec();
    let graph = Graph::with_names(names("ann bo cy di"), [(0, 2), (1, 3), (1, 2)]).unwrap();
    let pairings = Arguments::new("pairings").with_graph("graph", graph).read().unwrap();
    assert_eq!(texts(&*pairings, &Run::new(), Selection::all()), ["ann cy, bo di\n"]);
    let looped = Graph::with_names(names("ann bo"), [(1, 1)]).unwrap_err();
    assert_eq!(looped.cause(), "bo is paired with itself");

    let mut cover = Builder::new();
    cover.primary(0..2).option([1, 0]);
    let named = |items| Covers::with_names(cover.build().unwrap(), names(items), [["b", "a"]]);
    assert_eq!(texts(&named("a b").unwrap(), &Run::new(), Selection::all()), ["b a\n\n"]);
    assert!(named("a").is_err());
}

#[test]
fn bad_arguments_are_refused_by_name() {
    let queens = || Arguments::new("queens");
    for (arguments, cause) in [
        (Arguments::new("quens"), "there is no family quens; did you mean queens?"),
        (queens(), "queens needs N"),
        (queens().with("size", "8"), "there is no parameter size; they are n, placed"),
        (queens().with("n", "8").with("n", "9"), "N is given twice"),
        (queens().switch("n"), "N needs a value"),
        (queens().with_source("n", Source::new("n", "8")), "N is not a file"),
        (
            queens().with("n", "1001"),
            "invalid value '1001' for N: expected a whole number from 0 to 1000",
        ),
        (queens().with_graph("n", Graph::new(0, []).unwrap()), "N is not a graph"),
        (Arguments::new("words").with("reuse", "no"), "--reuse takes no value"),
    ] {
        assert_eq!(arguments.read().err().unwrap().cause(), cause);
    }
}

#[test]
fn a_wide_sparse_graph_is_refused_with_its_width() {
    for (family, arguments) in [
        ("matchings", &["graph=grid:50x50"][..]),
        ("independent-sets", &["graph=grid:70x70"]),
        ("colourings", &["graph=grid:30x30", "colours=5"]),
    ] {
        let stop = read(family, arguments).count(&Run::new()).unwrap_err();
        assert!(stop.to_string().starts_with("out of reach: the narrowest frontier"), "{stop}");
    }
}
