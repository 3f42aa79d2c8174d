//! Lists and seeded samples keep their order. `outputs.txt` has each command, then what it printed.

use xxhash_rust::xxh3::xxh3_64;

use crate::support::run;

/// A long output stands as its opening, its length and its hash.
fn abridged(output: &str) -> String {
    match output.lines().count() {
        0..=2 if output.len() <= 200 => output.into(),
        lines => {
            let opening: String = output.chars().take_while(|&c| c != '\n').take(60).collect();
            format!("{} … {lines} lines, {:016x}\n", opening.trim_end(), xxh3_64(output.as_bytes()))
        }
    }
}

#[test]
fn commands_print_what_they_printed() {
    let cases: Vec<&str> = include_str!("../fixtures/outputs.txt").split("$ ").skip(1).collect();
    assert!(cases.len() > 100);
    let mut changes = String::new();
    for (command, expected) in cases.iter().map(|case| case.split_once('\n').unwrap()) {
        let ran = run(command, &[]);
        let printed = abridged(&ran.stdout);
        if ran.status != Some(0) || printed != expected {
            changes += &format!("$ {command}\nwas: {expected}now: {printed}{}\n", ran.stderr);
        }
    }
    assert!(changes.is_empty(), "{changes}");
}
