use super::{Written, read, write};
use crate::cover::{Bounds, plain};
use crate::search::{Random, Run};
use crate::text::{InputError, Source};

const EVERYTHING: &str =
    "| all of the format\np 2|q 0:2|r |x y\n\np q x:A\nr  q y\n | note\nx:A q\nr\n";

fn parsed(text: &str) -> Result<Written, InputError> {
    read(&Source::new("file", text))
}

fn count(text: &str) -> u64 {
    plain::count(&parsed(text).unwrap().cover, &Run::new()).unwrap().try_into().unwrap()
}

#[test]
fn reads_bounds_colours_and_comments() {
    let written = parsed(EVERYTHING).unwrap();
    let bounds = [(1, 1), (2, 2), (0, 2)].map(|(low, high)| Bounds { low, high });
    assert_eq!(written.cover.bounds(), bounds);
    assert_eq!(written.item_names, ["p", "q", "r", "x", "y"]);
    assert_eq!((written.option_text(1), written.option_text(2)), ("r q y", "x:A q"));
    assert_eq!(count(EVERYTHING), 4);
}

#[test]
fn what_is_written_reads_back() {
    let written = parsed(EVERYTHING).unwrap();
    let mut text = Vec::new();
    write(&written.cover, &written, &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert_eq!(text, "p 2|q 0:2|r | x y\np q x:1\nq r y\nq x:1\nr\n");
}

#[test]
fn a_matrix_reads_however_it_was_saved() {
    for text in [
        "1 1 0\n0 0 1\n1 0 0\n0 1 1",
        "1,1,0\n0,0,1\n,,\n1,0,0\n0,1,1\n",
        "a;b;c\n1;1;0\n0;0;1\n1;0;0\n0;1;1",
        "[[1, 1, 0],\n [0, 0, 1],\n [1, 0, 0],\n [0, 1, 1]]",
        "# saved\n1.0 1.0 0.0\n0. 0. 1.\n1 0 0\n0 1 1.000e+00",
        "sep=;\n1E+00;1;0\n0;0;1\n1;0;0\n0;1;1",
        "110\n001\n100\n011",
    ] {
        assert_eq!(count(text), 2, "{text}");
        assert_eq!(parsed(text).unwrap().option_text(3), "0 1 1");
    }
}

#[test]
fn items_may_be_named_0_and_1() {
    assert_eq!(count("0 1\n0\n1\n1 0"), 2);
    assert_eq!(count("0 1 |\n0 1\n0 1"), 2);
    assert_eq!(count("0 1 2\n0 1\n2"), 1);
    assert!(parsed("0 1\n0 1\n0 1").unwrap().warnings[0].cause().contains("read as a matrix"));
}

#[test]
fn faults_have_their_place_and_cause() {
    for (text, line, column, cause) in [
        ("| only a comment", 1, 17, "no items"),
        ("a b a", 1, 5, "named twice"),
        ("a | x | y", 1, 7, "second `|`"),
        ("a | 2|x", 1, 5, "secondary item"),
        ("a 3:2|b", 1, 3, "lower bound exceeds"),
        ("0|a", 1, 1, "upper bound is zero"),
        ("a -1|b", 1, 3, "bad multiplicity"),
        ("a 1:2", 1, 3, "cannot hold"),
        ("apple b\nb aple", 2, 3, "did you mean `apple`"),
        ("a b\nb a b", 2, 5, "twice"),
        ("a | x\na:1", 2, 1, "is primary"),
        ("a | x\na x:", 2, 3, "colour is missing"),
        ("a | x\na x:\x1b[2J", 2, 5, "control character"),
        ("1 0 1\n0 1", 2, 1, "2 columns"),
        ("1 0 1\n0 2 0", 2, 3, "0 or 1"),
        ("#N/A,1,1\n0,1,0", 1, 1, "0 or 1"),
        ("1 x 1\n0 1 0", 1, 3, "0 or 1"),
    ] {
        let error = parsed(text).unwrap_err();
        assert_eq!((error.line(), error.column()), (Some(line), Some(column)), "{error}");
        assert!(error.cause().contains(cause), "{error}");
    }
}

#[test]
fn mutations_are_answered_or_refused() {
    const NOISE: &[char] = &['|', ':', ' ', '\n', '0', '1', '9', 'q', 'x', ',', '#', '가'];
    let mut random = Random::new(4);
    let (mut answered, mut refused) = (0, 0);
    for round in 0..4000 {
        let mut text: Vec<char> =
            [EVERYTHING, "1 1 0\n0 0 1\n", "10\n01"][round % 3].chars().collect();
        for _ in 0..=random.below(3) {
            let at = random.below(text.len() as u64) as usize;
            let noise = NOISE[random.below(NOISE.len() as u64) as usize];
            match random.below(3) {
                0 => text[at] = noise,
                1 => text.insert(at, noise),
                _ => drop(text.remove(at)),
            }
        }
        match parsed(&String::from_iter(text)) {
            Ok(written) => {
                let count = |engine| crate::cover::count(&written.cover, engine, &Run::new());
                assert_eq!(count(crate::cover::Engine::Auto), count(crate::cover::Engine::Plain));
                answered += 1;
            }
            Err(error) => refused += usize::from(error.line().is_some()),
        }
    }
    assert!(answered > 200 && answered + refused == 4000, "{answered} + {refused}");
}
