//! A program written against the released library, which uses each of its public items.

use std::error::Error;
use std::fmt::Debug;
use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use wantam::BigUint;
use wantam::cover::{BuildError, Builder, Cover, Engine};
use wantam::families::choices::Choices;
use wantam::families::covers::Covers;
use wantam::families::inputs::{Cap, Inputs};
use wantam::families::pairings::{FirstLine, Pairings};
use wantam::families::signs::Signs;
use wantam::families::tilings::{Board, Pieces, Tilings, Turning};
use wantam::families::words::{self, Dictionary, Paths, Scorer, Words};
use wantam::families::{Answer, Family};
use wantam::render::pictures::{self, Sheet};
use wantam::render::trace::{self, Trace};
use wantam::search::{
    Audit, Canceller, Cell, Estimate, Figure, Found, Grid, Mistake, MistakeKind, Picture, Problem,
    Run, Search, State, Step, Stop, audit,
};
use wantam::text::{InputError, Source};

type Outcome = Result<(), Box<dyn Error + Send + Sync>>;

/// Long enough for an estimate of a tiny problem to be exact on a busy machine.
const AMPLE: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, PartialEq)]
struct Queens {
    size: usize,
    columns: Vec<usize>,
}

fn queens(size: usize) -> Queens {
    Queens { size, columns: Vec::new() }
}

impl Problem for Queens {
    type Choice = usize;

    fn choices(&self) -> impl Iterator<Item = usize> {
        let above = || self.columns.iter().rev().zip(1..);
        (0..self.size).filter(move |&c| above().all(|(&q, up)| q != c && q.abs_diff(c) != up))
    }

    fn make(&mut self, column: usize) {
        self.columns.push(column);
    }

    fn undo(&mut self, _: usize) {
        self.columns.pop();
    }

    fn is_answer(&self) -> bool {
        self.columns.len() == self.size
    }

    fn picture(&self) -> Option<Picture> {
        Some(Picture::Text(format!("{:?}", self.columns)))
    }

    fn describe(&self, column: &usize) -> String {
        format!("column {column}")
    }

    fn dead_end(&self) -> String {
        "all attacked".into()
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Stairs(u32);

impl State for Stairs {
    fn successors(&self) -> impl Iterator<Item = Self> {
        [1, 2].into_iter().filter_map(|stride| self.0.checked_sub(stride).map(Stairs))
    }

    fn is_answer(&self) -> bool {
        self.0 == 0
    }

    fn picture(&self) -> Option<Picture> {
        None
    }

    fn describe(&self, before: &Self) -> String {
        format!("up {}", before.0 - self.0)
    }

    fn dead_end(&self) -> String {
        "stuck".into()
    }
}

fn strides(found: &Found<Stairs>) -> String {
    found.choices.iter().map(|Step { from, to, .. }| (from.0 - to.0).to_string()).collect()
}

#[test]
fn a_problem_has_every_verb() -> Outcome {
    let (problem, run) = (queens(8), Run::new());
    assert_eq!(problem.count(&run)?, BigUint::from(92u32));
    assert!(run.nodes() > 92);
    let Found { state, choices, .. } = problem.find(&run)?.unwrap();
    assert_eq!(choices, [0, 4, 7, 5, 2, 6, 1, 3]);
    assert_eq!(state.columns, choices);
    assert_eq!(problem.depth_first(&run).nth(1).unwrap()?.choices, [0, 5, 7, 2, 6, 3, 1, 4]);
    let mut first = Vec::new();
    problem.visit(&run, |_, choices| {
        first.extend_from_slice(choices);
        Break(())
    })?;
    assert_eq!(first, choices);
    let cost = |queens: &Queens| queens.columns.get(1).copied().unwrap_or(0);
    assert_eq!(problem.best(&run, cost, cost)?.unwrap().choices, [2, 0, 6, 4, 7, 1, 3, 5]);
    let drawn: Vec<_> = problem.sample(&run, 2, 7)?.into_iter().map(|one| one.choices).collect();
    assert_eq!(format!("{drawn:?}"), "[[2, 5, 1, 4, 7, 0, 6, 3], [2, 5, 3, 0, 7, 4, 6, 1]]");
    Ok(())
}

#[test]
fn a_state_has_every_verb() -> Outcome {
    let (run, key) = (Run::default().threads(2), |stairs: &Stairs| stairs.0);
    assert_eq!(Stairs(100).count_by_key(&run, key)?.to_string(), "573147844013817084101");
    assert_eq!(strides(&Stairs(5).breadth_first(&run).next().unwrap()?), "122");
    assert_eq!(Stairs(5).breadth_first_by_key(&run, key).count(), 1);
    for drawn in [Stairs(12).sample(&run, 3, 7)?, Stairs(12).sample_by_key(&run, 3, 7, key)?] {
        assert_eq!(
            drawn.iter().map(strides).collect::<Vec<_>>().join(" "),
            "1112111112 111211212 11121222"
        );
    }
    let far = Stairs(100).sample_by_key(&run, 1, 7, key)?;
    assert_eq!(
        strides(&far[0]),
        "1112121122111212111211111121112111111212122111122122221121111112122221212"
    );
    Ok(())
}

#[test]
fn an_estimate_has_its_figures() -> Outcome {
    let estimate = queens(6).estimate(&Run::new().threads(1), AMPLE)?;
    assert!(estimate.to_string().contains("answers"));
    let Estimate {
        answers, nodes, seconds, list_seconds, peak_states, peak_bytes, threads, ..
    } = estimate;
    let figure: Figure = answers;
    assert_eq!(figure.exact(), Some(&4u32.into()));
    for value in [figure.low(), figure.value(), figure.high(), 10f64.powf(figure.log10())] {
        assert!((value - 4.0).abs() < 1e-9);
    }
    assert_eq!(figure.to_string(), "4");
    assert!(nodes.value() > 4.0 && seconds.value() >= 0.0 && list_seconds.value() >= 0.0);
    assert_eq!((peak_states, peak_bytes, threads), (None, None, 1usize));
    Ok(())
}

#[test]
fn a_run_stops_and_says_why() {
    let stop = |run: Run| queens(30).count(&run).unwrap_err();
    assert_eq!(stop(Run::new().node_budget(1000)), Stop::Budget);
    assert_eq!(stop(Run::new().time_budget(Duration::from_millis(5))), Stop::Budget);
    let run = Run::new().time_budget(AMPLE);
    let canceller: Canceller = run.canceller();
    std::thread::spawn(move || canceller.cancel());
    assert_eq!(stop(run), Stop::Cancelled);
    let full = Stairs(1_000_000).count_by_key(&Run::new().memory(1000), |stairs| stairs.0);
    assert!(matches!(full, Err(Stop::Memory { needed: 1001.., allowed: 1000, .. })), "{full:?}");
    for stop in [Stop::Disk, Stop::Limit, Stop::Refused].map(|kind| kind("why".to_string())) {
        assert_eq!(std::io::Error::from(stop).to_string(), "why");
    }
}

#[test]
fn an_audit_finds_mistakes() -> Outcome {
    let sound: Audit<Queens> = audit(&queens(5))?;
    sound
        .once(|queens, _| queens.columns.clone())?
        .key(|queens| queens.columns.clone())?
        .bound(|_| 1, |_| 0)?
        .pruning(&queens(5), |_, choices| choices.to_vec())?;
    let Mistake { kind, choices, other, .. } = audit(&Stairs(2))?.once(|_, _| ()).unwrap_err();
    assert_eq!(format!("{choices:?} {other:?}"), r#"["up 1", "up 1"] Some(["up 2"])"#);
    use MistakeKind::{Duplicate, Key, LostAnswer, NoProgress, TooLarge, Undo};
    assert_eq!(kind, Duplicate);
    assert!(![Undo, NoProgress].contains(&kind));
    assert_eq!(audit(&Stairs(4))?.key(|_| ()).unwrap_err().kind, Key);
    assert_eq!(audit(&Stairs(4))?.bound(|_| 0, |_| 1).unwrap_err().kind, LostAnswer);
    assert_eq!(audit(&Stairs(900)).unwrap_err().kind, TooLarge);
    Ok(())
}

#[test]
fn a_cover_is_built_and_solved() -> Outcome {
    let mut builder: Builder<&str, char> = Builder::default();
    builder.primary(["a", "c"]).multiple(["b"], 0..=2).secondary(["x"]);
    assert_eq!(builder.option(["a", "b"]), 0);
    assert_eq!(builder.coloured_option(["a"], [("x", 'r')]), 1);
    builder.coloured_option(["b", "c"], [("x", 'r')]);
    builder.coloured_option(["c"], [("x", 'g')]);
    builder.option(["b"]);
    let (cover, run): (Cover, _) = (builder.build()?, Run::new());
    assert_eq!((cover.item_count(), cover.option_count()), (4, 5));
    assert_eq!(cover.count(&run)?, 5u32.into());
    let (mut listed, mut drawn) = (Vec::<Vec<usize>>::new(), Vec::<Vec<usize>>::new());
    cover.list(&run, |answer| {
        listed.push(answer.to_vec());
        Continue(())
    })?;
    cover.sample(&run, 5, 7, |answer| {
        drawn.push(answer.to_vec());
        Continue(())
    })?;
    assert_eq!(format!("{listed:?}"), "[[1, 2], [0, 3], [0, 2], [1, 2, 4], [0, 3, 4]]");
    assert_eq!(format!("{drawn:?}"), "[[0, 3], [0, 3], [0, 3], [0, 3], [0, 2]]");
    assert_eq!(cover.find(&run)?.as_ref(), listed.first());
    Ok(())
}

#[test]
fn a_builder_names_its_faults() {
    let fault = |add: fn(&mut Builder<u8>) -> usize| {
        let mut builder = Builder::new();
        add(builder.primary([0]));
        builder.build().unwrap_err()
    };
    let twice = fault(|builder| builder.secondary([0]).option([0]));
    assert_eq!(twice, BuildError::DeclaredTwice { declaration: 1 });
    let empty = fault(|cover| cover.multiple([1], std::ops::RangeInclusive::new(2, 1)).option([0]));
    assert_eq!(empty, BuildError::EmptyRange { declaration: 1 });
    let unknown = fault(|builder| builder.option([0, 1]));
    assert_eq!(unknown, BuildError::UnknownItem { option: 0, item: 1 });
    let repeated = fault(|builder| builder.option([0, 0]));
    assert_eq!(repeated, BuildError::RepeatedItem { option: 0, item: 1 });
    let coloured = fault(|builder| builder.coloured_option([], [(0, ())]));
    assert_eq!(coloured, BuildError::ColouredPrimary { option: 0, item: 0 });
}

fn count(family: &impl Family) -> u64 {
    family.count(&Run::new()).unwrap().try_into().unwrap()
}

/// The count, the last answer's JSON and two seeded draws, once the other verbs agree with them.
fn summary<F: Family + Clone + Debug + Send + Sync + 'static>(family: F) -> String {
    let (run, mut texts, mut json, mut drawn) = (Run::new(), vec![], String::new(), vec![]);
    let listed = family.list(&run, |answer| {
        texts.push(answer.text());
        json = answer.json();
        Continue(())
    });
    let sampled = Family::sample(&family, &run, 2, 7, |answer: &dyn Answer| {
        answer.write_text(&mut drawn);
        Continue(())
    });
    assert_eq!((listed, sampled), (Ok(()), Ok(())));
    assert_eq!(count(&family), texts.len() as u64);
    let found: String = family.find(&run).unwrap().unwrap();
    assert!(texts.iter().any(|text| found.starts_with(text.trim_end())), "{found}");
    let estimate = family.estimate(&run, AMPLE).unwrap();
    assert_eq!(estimate.answers.exact(), Some(&texts.len().into()));
    format!("{} {json} {}", texts.len(), String::from_utf8(drawn).unwrap().replace('\n', "/"))
}

fn source(text: &str) -> Source {
    Source::new("text", text)
}

#[test]
fn tilings() -> Outcome {
    let dominoes = Pieces::parse("domino")?;
    let board = || Board::rectangle(2, 3).unwrap();
    assert_eq!(
        summary(Tilings::new(board(), &dominoes)),
        concat!(
            r#"3 {"grid":["ABC","ABC"],"pieces":["#,
            r#"{"cells":[[0,0],[1,0]],"letter":"A","name":"domino"},"#,
            r#"{"cells":[[0,1],[1,1]],"letter":"B","name":"domino"},"#,
            r#"{"cells":[[0,2],[1,2]],"letter":"C","name":"domino"}]}"#,
            " ABB/ACC//ABB/ACC//"
        )
    );
    assert_eq!(count(&Tilings::new(board(), &dominoes).distinct()), 2);
    for engine in [Engine::default(), Engine::Plain, Engine::Sweep, Engine::Bits, Engine::Cells] {
        assert_eq!(count(&Tilings::new(Board::cuboid(2, 2, 2)?, &dominoes).engine(engine)), 9);
    }
    let notched = Board::from_fn(2, 2, |row, column| (row, column) != (0, 0))?;
    assert_eq!(Board::read(&source("#.\n..\n"))?, notched);
    assert_eq!(Board::read_with_cells(&source("ab\nbb\n"), "b")?, notched);
    let drawn = Pieces::read(&source("##\n#.\n"))?;
    for (turning, tilings) in [(Turning::Free, 2), (Turning::OneSided, 2), (Turning::Fixed, 0)] {
        assert_eq!(count(&Tilings::new(board(), &drawn.clone().turning(turning))), tilings);
    }
    assert_eq!(count(&Tilings::new(board(), &drawn.once())), 0);
    Ok(())
}

#[test]
fn pairings() -> Outcome {
    assert_eq!(
        summary(Pairings::parse("complete:6")?),
        r#"15 {"pairs":[["0","5"],["1","4"],["2","3"]]} 0 4, 1 2, 3 5/0 3, 1 4, 2 5/"#
    );
    assert_eq!(count(&Pairings::new(4, [(0, 1), (1, 2), (2, 3), (3, 0)])?.engine(Engine::Bits)), 2);
    let read = |first_line| Pairings::read(&source("a b\nb c\nc d\nd a\n"), first_line).unwrap();
    let readings = [FirstLine::Auto, FirstLine::Header, FirstLine::Data];
    assert_eq!(readings.map(|first_line| count(&read(first_line))), [2, 1, 2]);
    Ok(())
}

#[test]
fn words() -> Outcome {
    let (board, run) = (words::Board::read(&source("CAT/RSE"))?, Run::new());
    assert_eq!(
        summary(Paths::new(words::Board::read(&source("AA/AA"))?, "aaa")?),
        r#"24 {"path":[[1,1],[1,0],[0,1]]} 0,0 1,1 0,1/0,0 1,1 1,0/"#
    );
    assert!(!Paths::new(board.clone(), "tat")?.exists(&run)?);
    assert!(Paths::new(board.clone(), "tat")?.reuse(true).exists(&run)?);
    let dictionary = Dictionary::new(["cat", "cats", "dog", "tat", "caste"]);
    assert_eq!(
        summary(Words::new(board.clone(), dictionary.clone())),
        r#"3 {"word":"cats"} cats/cat/"#
    );
    assert_eq!(count(&Words::new(board.clone(), Dictionary::read(&source("tat"))?).reuse(true)), 1);
    let mut found: Vec<&str> = Scorer::new(&dictionary).reuse(true).words(&board, &run)?;
    found.sort_unstable();
    assert_eq!(found, ["caste", "cat", "cats", "tat"]);
    assert_eq!(Scorer::new(&dictionary).score(&board, &run)?, 4u64);
    Ok(())
}

#[test]
fn signs_covers_and_inputs() -> Outcome {
    let signs = Signs::read(&source("-+0++++--+"))?.range(-4..=4)?;
    assert!(signs.accepts(&[-2, 4, -2, 1]) && !signs.accepts(&[2, 4, -2, 1]));
    assert_eq!(summary(signs), r#"4 {"values":[-1,4,-3,2]} -1 4 -3 1/-1 4 -3 1/"#);

    let covers = Covers::read(&source("a b | x\na\nb\na b\nx\n"))?;
    assert_eq!(covers.warnings().iter().map(InputError::line).collect::<Vec<_>>(), [Some(5)]);
    assert_eq!(
        summary(covers.engine(Engine::Auto)),
        r#"2 {"indices":[0,1],"options":[["a"],["b"]]} a b//a b//"#
    );

    let spec = source("n in 1..3\na[n] in 0..2\n");
    assert_eq!(summary(Inputs::read(&spec)?), r#"39 {"input":"3\n2 2 2\n"} 3/0 1 2//1/2//"#);
    assert_eq!(count(&Inputs::read_capped(&spec, &[Cap::all(1)])?), 2);
    assert_eq!(count(&Inputs::read_capped(&spec, &[Cap::named("n", 2)])?), 12);
    Ok(())
}

#[test]
fn choices() -> Outcome {
    assert_eq!(summary(Choices::combinations(6, 3)), r#"20 {"values":[3,4,5]} 1 2 3/0 3 5/"#);
    let items = ["a", "a", "b"];
    let counts = [
        Choices::permutations(4, 2),
        Choices::subsets(4),
        Choices::products(&[2, 3]),
        Choices::partitions(5),
        Choices::combinations_of(&items, 2),
        Choices::permutations_of(&items, 3),
        Choices::subsets_of(&items),
        Choices::products_of(&[["S", "L"], ["red", "blue"]]),
    ];
    assert_eq!(counts.each_ref().map(count), [12, 16, 6, 7, 2, 3, 6, 4]);
    let (pairs, run, mut rank) = (Choices::combinations(5, 2), Run::new(), BigUint::ZERO);
    pairs.for_each(|answer: &[usize]| {
        assert_eq!(pairs.rank(answer, &run), Ok(Some(rank.clone())));
        assert_eq!(pairs.unrank(&rank, &run), Ok(Some(answer.to_vec())));
        rank += 1u32;
        Continue(())
    })?;
    assert_eq!(rank, 10u32.into());
    Ok(())
}

struct Terse;

impl Answer for Terse {
    fn write_text(&self, out: &mut Vec<u8>) {
        out.extend(b"yes\n");
    }

    fn json(&self) -> String {
        "{}".into()
    }
}

#[test]
fn a_user_can_write_an_answer() {
    let answer: Box<dyn Answer> = Box::new(Terse);
    assert_eq!((&*answer.text(), &*answer.json(), answer.picture()), ("yes\n", "{}", None));
}

#[test]
fn pictures_are_drawn() -> Outcome {
    let cells = vec![Cell::Blocked, Cell::Empty, Cell::Label("x".into()), Cell::Piece(0, 'A')];
    let grid = Grid::new(2, 2, cells);
    assert_eq!((grid.rows, grid.columns, grid.cells.len(), grid.path.len()), (2, 2, 4, 0));
    let picture = Picture::Grid(grid);
    assert_eq!(pictures::plain(&picture), "# .\nx A\n");
    assert!(pictures::coloured(&picture).contains("\x1b["));
    assert!(pictures::svg(&picture).contains("<svg"));
    let mut sheet = Sheet::new();
    sheet.add(&picture);
    assert!(sheet.bytes() > Sheet::default().bytes() && sheet.to_string().contains("</svg>"));

    let mut drawn = None;
    Pairings::new(2, [(0, 1)])?.list(&Run::new(), |answer| {
        drawn = answer.picture();
        Break(())
    })?;
    let Some(Picture::Graph { names, edges, chosen, .. }) = drawn else { panic!("{drawn:?}") };
    assert_eq!((names.join(" "), edges, chosen), ("0 1".into(), vec![(0, 1)], vec![(0, 1)]));
    Ok(())
}

fn log(family: &impl Family) -> String {
    Trace::of_family(family).unwrap().text(&Run::new()).unwrap()
}

#[test]
fn searches_are_traced() -> Outcome {
    let run = Run::new();
    assert_eq!(
        Trace::new(queens(2)).limit(2).text(&run)?,
        "\
start
| []
  choose column 0
  dead end: all attacked
  | [0]
  undo column 0
  | []
cut short after 2 nodes: 0 answers and 1 dead end so far
"
    );
    assert!(Trace::new(Stairs(3)).title("Three stairs").html(&run)?.contains("Three stairs"));
    assert!(log(&Choices::subsets(2)).contains("4 answers"));
    assert_eq!(
        trace::comparison(&Pairings::parse("complete:4")?, &run)?,
        "\
search           nodes  answers
every order         13        6
canonical order      7        3
states merged        7        3

Choosing in every order finds 2 times the answers, by repeating them.
"
    );
    Ok(())
}

#[test]
fn text_is_read_and_faults_have_a_place() -> Outcome {
    let decoded = Source::decode("bytes", b"\xff\xfea\0\r\0\n\0")?;
    assert_eq!((decoded.name(), decoded.text()), ("bytes", "a\n"));
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, "a b\na c\n")?;
    let fault: InputError = Covers::read(&Source::open(file.path())?).unwrap_err();
    assert_eq!((fault.line(), fault.column()), (Some(2), Some(3)));
    assert!(fault.to_string().contains(&format!(":2:3: {}", fault.cause())));
    Ok(())
}

#[test]
fn types_keep_their_traits() {
    fn shared<T: Clone + Debug + Send + Sync + 'static>(value: T) -> String {
        let copy = value.clone();
        std::thread::spawn(move || format!("{copy:?}")).join().unwrap()
    }
    let debugged = [
        shared(Run::new()),
        shared(Run::new().canceller()),
        shared(source("a")),
        shared(Builder::<u8>::new()),
        shared(Builder::<u8>::new().build()),
        shared(queens(1).find(&Run::new())),
        shared(queens(1).estimate(&Run::new(), AMPLE)),
        shared(Pieces::parse("no such piece")),
        shared((Cap::all(1), Turning::default(), FirstLine::default(), Sheet::new())),
        format!("{:?}", Trace::new(Stairs(1))),
    ];
    assert!(debugged.iter().all(|text| !text.is_empty()));
}
