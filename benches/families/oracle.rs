use crate::support::{header, measure, row, selected, time, wantam};
use crate::{dice, file_of};

/// Thirty boards of the judge's largest size, each with 48 cells that trominoes can cover.
fn input() -> String {
    let (mut roll, mut text) = (dice(1), String::from("30\n"));
    for _ in 0..30 {
        let (mut board, mut placed) = ([[b'#'; 20]; 20], 0);
        while placed < 16 {
            let (row, column, gap) = (5 + roll(9), 5 + roll(9), roll(4));
            let cells = (0..4)
                .filter(|&corner| corner != gap)
                .map(|corner| (row + corner / 2, column + corner % 2));
            if cells.clone().all(|(row, column)| board[row][column] == b'#') {
                cells.for_each(|(row, column)| board[row][column] = b'.');
                placed += 1;
            }
        }
        text += "20 20\n";
        board.iter().for_each(|row| text += &format!("{}\n", String::from_utf8_lossy(row)));
    }
    text
}

pub fn boardcover() {
    if !selected("oracle") {
        return;
    }
    header(&["`oracle boardcover`", "whole process"]);
    let open = format!("30\n{}", format!("6 8\n{}", "........\n".repeat(6)).repeat(30));
    for (name, text) in
        [("no case", "0".into()), ("30 random 20x20 boards", input()), ("30 open 6x8 boards", open)]
    {
        let file = file_of(&text);
        let seconds =
            (0..100).map(|_| measure(wantam("oracle boardcover").arg(file.path())).seconds);
        row(&[name.into(), time(seconds.fold(f64::INFINITY, f64::min))]);
    }
}
