//! Boards scored a second. The peer runs as `COMMAND WORDS BOARDS`, where BOARDS has one board a
//! line, row by row, with `q` for the Qu cell. It prints the total score and the seconds it took.

use std::process::Command;

use itertools::Itertools;
use wantam::families::words::{Board, Dictionary, Scorer};
use wantam::search::Run;
use wantam::text::Source;

use crate::support::{flag_values, header, measure, row, selected};
use crate::{dice, fastest_of_three, file_of, ratio};

pub fn scoring() {
    let Some(path) = flag_values("words").pop() else { return };
    let list = Source::open(&path).expect("a word list");
    let dictionary = Dictionary::read(&list).expect("a word list");
    let common: Vec<char> = list.text().chars().filter(char::is_ascii_lowercase).collect();
    let even: Vec<char> = ('a'..='z').collect();
    header(&["boards", "mean score", "wantam", "peer", "speed-up"]);
    for (side, (letters, kind, count)) in [4, 5].into_iter().cartesian_product([
        (&even, "even letters", 50_000),
        (&common, "letters as in the list", 10_000),
    ]) {
        let name = format!("{side}x{side}, {kind}");
        if !selected(&format!("score {name}")) {
            continue;
        }
        let mut roll = dice(side as u64);
        let mut text =
            |_| (0..side * side).map(|_| letters[roll(letters.len())]).collect::<String>();
        let texts = (0..count).map(&mut text).collect_vec();
        let boards = texts.iter().map(|text| board(text, side)).collect_vec();
        let (mut scorer, run) = (Scorer::new(&dictionary), Run::new());
        let (total, ours) = fastest_of_three(|| {
            boards.iter().map(|board| scorer.score(board, &run).expect("no budget")).sum::<u64>()
        });
        let pace = |seconds: f64| format!("{:.0}/s", count as f64 / seconds);
        let mut cells = vec![name, (total / count).to_string(), pace(ours)];
        if let Some(peer) = flag_values("boggle").pop() {
            let file = file_of(&texts.join("\n"));
            let theirs = measure(Command::new(peer).arg(&path).arg(file.path())).stdout;
            let (score, seconds) = theirs.split_whitespace().collect_tuple().expect("two figures");
            assert_eq!(score, total.to_string());
            let seconds = seconds.parse().expect("seconds");
            cells.extend([pace(seconds), ratio(seconds, ours)]);
        }
        row(&cells);
    }
}

fn board(text: &str, side: usize) -> Board {
    let rows =
        text.to_uppercase().chars().chunks(side).into_iter().map(String::from_iter).join("/");
    Board::read(&Source::new("board", &rows.replace('Q', "Qu"))).expect("a square board")
}
