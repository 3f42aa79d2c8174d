use crate::support::{assert_refused, count, output};

/// The board of Algospot BOGGLE's sample.
const BOARD: &str = "URLPM/XPRET/GIAET/XTNZY/XOQRS";

#[test]
fn paths_are_counted() {
    let plain = ["AAAAA"; 5].join("/");
    for (problem, expected) in [
        (format!("{BOARD} --word PRETTY"), "4"),
        (format!("{BOARD} --word REPEAT"), "0"),
        (format!("{BOARD} --word GIAZAPX"), "0"),
        (format!("{BOARD} --word GIAZAPX --reuse"), "1"),
        ("AAA/AAA/AAA --word AAAAAAAAA".into(), "784"),
        (format!("{plain} --word {} --reuse", "A".repeat(30)), "6891039710438694833330784"),
        ("A --word AA --reuse".into(), "0"),
        ("완전/색탐 --word 완전탐색".into(), "1"),
        ("\u{1112}\u{1161}\u{11ab}글 --word 한\u{1100}\u{1173}\u{11af}".into(), "1"),
    ] {
        assert_eq!(count(&format!("words {problem}"), ""), expected, "{problem}");
    }
}

#[test]
fn find_draws_the_path() {
    assert_eq!(output("find words - --word quit", "Qu,X\nT,I\n"), "0,0 1,1 1,0\nQu1 .\nT3  I2\n");
    assert_eq!(output("find words AB --word aba --reuse", ""), "0,0 0,1 0,0\nA1,3 B2\n");
}

#[test]
fn a_dictionarys_words_come_sorted() {
    let words = "pretty\r\nGirl\r\nrepeat\r\npanda\r\nPRETTY\r\n";
    assert_eq!(output(&format!("list words {BOARD} --dictionary -"), words), "Girl\npretty\n");
    assert_eq!(count(&format!("words {BOARD} --dictionary - --reuse"), words), "3");
}

#[test]
fn bad_boards_are_refused() {
    assert_refused("count words - --word A", "ABC\nDE\n", &["stdin:2:1", "row 2 has 2 cells"]);
    assert_refused("count words ABC/DE --word A", "", &["BOARD:1:5"]);
    assert_refused("count words missing.txt --word A", "", &["missing.txt", "cannot read"]);
    assert_refused("count words - --word A", "\n", &["no cells"]);
    assert_refused("count words AB --word ''", "", &["no letters"]);
}
