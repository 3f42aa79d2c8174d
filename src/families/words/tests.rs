use itertools::Itertools;

use super::scorer::Found;
use super::*;
use crate::families::Family;
use crate::families::checks::{assert_answers, assert_uniform, mutated};
use crate::search::{Random, Run};
use crate::text::Source;

fn board(text: &str) -> Board {
    Board::read(&Source::new("board", text)).unwrap()
}

fn random_text(pieces: &[&str], length: u64, random: &mut Random) -> Vec<String> {
    (0..length).map(|_| pieces[random.below(pieces.len() as u64) as usize].into()).collect()
}

/// Every path that extends `path` to spell `rest`, found by trying every cell.
fn naive_paths(board: &Board, rest: &str, reuse: bool, path: &[usize]) -> Vec<Vec<usize>> {
    if rest.is_empty() {
        return vec![path.into()];
    }
    let may_follow = |&cell: &usize| {
        let distance = |last| {
            (0..2).map(|axis| board.place(last)[axis].abs_diff(board.place(cell)[axis])).max()
        };
        path.last().is_none_or(|&last| distance(last) == Some(1))
            && (reuse || !path.contains(&cell))
    };
    let extend = |cell| {
        Some(naive_paths(
            board,
            rest.strip_prefix(board.label(cell))?,
            reuse,
            &[path, &[cell]].concat(),
        ))
    };
    (0..board.cells()).filter(may_follow).filter_map(extend).flatten().collect()
}

/// Small boards, and some too large for a bitboard.
fn random_board(case: usize, random: &mut Random) -> Board {
    let (side, cells): (_, &[_]) = match case % 5 {
        0 => (8, &["a", "a", "b", "c", "d", "ab", "한", "x", "x"]),
        1 => (1, &["a", "b", "ab", "bab"]),
        _ => (1, &["a", "a", "b", "한"]),
    };
    let (rows, columns) = (side + random.below(3), side + random.below(4));
    Board::new(columns as usize, random_text(cells, rows * columns, random))
}

#[test]
fn paths_agree_with_trying_every_cell() {
    let mut random = Random::new(1);
    for case in 0..600 {
        let (board, reuse) = (random_board(case, &mut random), case % 3 == 0);
        let word = random_text(&["a", "a", "b"], 1 + random.below(7), &mut random).concat();
        let line = |path: Vec<usize>| {
            path.into_iter().map(|cell| board.place(cell).iter().join(",")).join(" ") + "\n"
        };
        let expected = naive_paths(&board, &word, reuse, &[]).into_iter().map(line).collect_vec();
        assert_answers(&Paths::new(board, &word.to_uppercase()).unwrap().reuse(reuse), &expected);
    }
}

#[test]
fn words_agree_with_trying_each_in_turn() {
    let mut random = Random::new(2);
    for case in 0..200 {
        let (board, reuse) = (random_board(case, &mut random), case % 3 == 0);
        let word =
            |_| random_text(&["a", "b", "c", "한"], 1 + random.below(6), &mut random).concat();
        let mut list = (0..80).map(word).collect_vec();
        if case % 4 == 0 {
            // Commoner letters leave the board's without flags.
            list.push(('α'..='ρ').chain('а'..='я').collect::<String>().repeat(40));
        }
        let is_spelled = |word: &&String| !naive_paths(&board, word, reuse, &[]).is_empty();
        let expected = list.iter().filter(is_spelled).sorted().dedup().collect_vec();
        let dictionary = Dictionary::new(&list);
        for isa in crate::search::vector::Isa::available().filter(|_| !reuse) {
            let mut found = Found::new(&dictionary);
            if bitboard::Bitboard::new(isa).search(&dictionary, &board, &mut found).is_some() {
                assert_eq!(dictionary.sorted_words(found.nodes()), expected);
            }
        }
        let lines = expected.iter().map(|word| format!("{word}\n")).collect_vec();
        assert_answers(&Words::new(board, dictionary).reuse(reuse), &lines);
    }
}

#[test]
fn one_scorer_serves_boards_of_different_shapes() {
    let (dictionary, run) =
        (Dictionary::new(["at", "tea", "eat", "quote", "quotable"]), Run::new());
    let mut scorer = Scorer::new(&dictionary);
    for (text, score) in [("TEA", 1), ("TE/AX", 2), ("QuOTA/XELB", 13), ("TE/AX", 2), ("Z", 0)] {
        assert_eq!(scorer.score(&board(text), &run), Ok(score), "{text}");
    }
}

#[test]
fn boards_of_one_letter_cost_little() {
    let (plain, run) = (["AAAAA"; 5].join("/"), || Run::new().node_budget(20_000));
    for (word, reuse) in
        [("AAAAAAAAAB", true), ("AAAAAAAAAAAAAAAAAAAAB", false), (&"A".repeat(26), false)]
    {
        let paths = Paths::new(board(&plain), word).unwrap().reuse(reuse);
        assert_eq!((paths.count(&run()), paths.find(&run())), (Ok(0u32.into()), Ok(None)));
    }
    let dictionary = Dictionary::new((1..=30).map(|length| "a".repeat(length)));
    assert_eq!(Words::new(board(&plain), dictionary).count(&run()), Ok(25u32.into()));
}

#[test]
fn a_memo_that_runs_out_of_memory_starts_afresh() {
    // The directed Hamiltonian paths of the 4x4 king's graph.
    let paths = Paths::new(board("AAAA/AAAA/AAAA/AAAA"), &"A".repeat(16)).unwrap();
    assert_eq!(paths.count(&Run::new()), Ok(343_184u32.into()));
    assert_eq!(paths.count(&Run::new().memory(100_000)), Ok(343_184u32.into()));
}

#[test]
fn a_very_long_word_needs_no_stack() {
    let paths = Paths::new(board("AB"), &"AB".repeat(200_000)).unwrap().reuse(true);
    assert_eq!(paths.count(&Run::new()), Ok(1u32.into()));
    assert_eq!(paths.exists(&Run::new()), Ok(true));
}

#[test]
fn samples_are_uniform_where_even_steps_are_not() {
    for reuse in [false, true] {
        assert!(!assert_uniform(&Paths::new(board("AAA/AAA"), "AAAA").unwrap().reuse(reuse)));
    }
    let dictionary = Dictionary::new(["a", "ab", "abc", "abd", "ac", "d"]);
    assert!(!assert_uniform(&Words::new(board("AB/CD"), dictionary)));
}

#[test]
fn boards_read_as_people_type_them() {
    for text in [
        "QuIT/EDS",
        "quit/eds",
        "QUIT\r\nEDS\r\n",
        "Qu I T\nE D S",
        "\"qu\",\"i\",\"t\"\n\"e\",\"d\",\"s\"\n,,\n",
        "\n\nQu;I;T \n\nE;D;S\n",
        "2 3\nQuIT\nEDS",
        "Tuesday\n\nQuIT\nEDS",
        "sep=,\nQu,I,T\nE,D,S",
        "Board of the day\nQuIT\nEDS",
        "# from the paper\nQuIT\nEDS",
    ] {
        let read = board(text);
        assert_eq!(
            (read.rows, read.letters.iter().collect::<String>()),
            (2, "qitedsu".into()),
            "{text}"
        );
    }
    assert_eq!(board("quit/ends").columns, 4);
    let greek = Paths::new(board("ΟΔ/ΣΟ"), "οδος").unwrap();
    assert_eq!(greek.count(&Run::new()), Ok(2u32.into()));
}

#[test]
fn dictionaries_read_as_people_save_them() {
    for text in [
        "tea\neat\nTEA\n",
        "My word list\n\n tea \r\neat # a verb\n",
        "tea, eat",
        "tea eat",
        "ate,count\n\"tea\",12\n\"eat\",3\n",
    ] {
        let dictionary = Dictionary::read(&Source::new("words", text)).unwrap();
        assert_eq!(
            Scorer::new(&dictionary).words(&board("TE/AX"), &Run::new()).unwrap(),
            ["eat", "tea"]
        );
    }
    assert!(Dictionary::read(&Source::new("words", "tea a drink\neat a verb\n")).is_err());
}

#[test]
fn damaged_files_are_answered_or_refused() {
    let (mut random, mut answered) = (Random::new(3), 0);
    for _ in 0..1000 {
        let mut damaged = |good| Source::new("file", &mutated(good, &mut random));
        let (board, words) = (damaged("2 3\nQuIT\n한DS\n"), damaged("quit\nits,3\n한\n"));
        if let (Ok(board), Ok(dictionary)) = (Board::read(&board), Dictionary::read(&words)) {
            assert!(Words::new(board, dictionary).count(&Run::new()).is_ok());
            answered += 1;
        }
    }
    assert!((50..950).contains(&answered), "{answered}");
}
