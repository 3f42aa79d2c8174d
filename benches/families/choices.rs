use std::hint::black_box;
use std::io::Read;
use std::ops::ControlFlow;
use std::process::Stdio;

use itertools::Itertools;
use wantam::families::choices::Choices;

use crate::support::{header, row, selected, wantam};
use crate::{fastest_of_three, ratio};

/// How many answers there were, and a sum that depends on them.
#[derive(Debug, Default, PartialEq)]
struct Tally(u64, usize);

impl Tally {
    fn add(&mut self, answer: &[usize]) {
        let answer = black_box(answer);
        self.0 += 1;
        self.1 += answer[0] + 3 * answer[answer.len() - 1];
    }

    fn of(answers: impl Iterator<Item = Vec<usize>>) -> Self {
        let mut tally = Self::default();
        answers.for_each(|answer| tally.add(&answer));
        tally
    }
}

pub fn visiting() {
    header(&["visit", "`for_each`", "itertools", "speed-up"]);
    for (is_ordered, n, k) in [
        (false, 100, 4),
        (false, 32, 8),
        (false, 26, 13),
        (true, 10, 10),
        (true, 11, 9),
        (true, 24, 5),
    ] {
        let name = format!("{} {n} {k}", if is_ordered { "permutations" } else { "combinations" });
        if !selected(&format!("visit {name}")) {
            continue;
        }
        let (n, k) = black_box((n, k));
        let choices =
            if is_ordered { Choices::permutations(n, k) } else { Choices::combinations(n, k) };
        let (tally, ours) = fastest_of_three(|| {
            let mut tally = Tally::default();
            let visited = choices.for_each(|answer| {
                tally.add(answer);
                ControlFlow::Continue(())
            });
            visited.map(|()| tally).expect("short answers")
        });
        let (expected, theirs) = fastest_of_three(|| {
            if is_ordered {
                Tally::of((0..n).permutations(k))
            } else {
                Tally::of((0..n).combinations(k))
            }
        });
        assert_eq!(tally, expected);
        let each = |seconds: f64| format!("{:.1} ns", seconds * 1e9 / tally.0 as f64);
        row(&[name, each(ours), each(theirs), ratio(theirs, ours)]);
    }
}

pub fn listing() {
    header(&["`wantam list`", "size", "into a pipe"]);
    for problem in [
        "combinations 32 8",
        "permutations 11 9",
        "subsets 23",
        "products 300 300 300",
        "partitions 72",
    ] {
        if !selected(&format!("list {problem}")) {
            continue;
        }
        let (bytes, seconds) = fastest_of_three(|| {
            let mut command = wantam(&format!("list {problem} --threads 1"));
            let mut child = command.stdout(Stdio::piped()).spawn().expect("wantam starts");
            let (mut pipe, mut block) = (child.stdout.take().expect("piped"), vec![0; 1 << 16]);
            let reads = std::iter::repeat_with(|| pipe.read(&mut block).expect("a readable pipe"));
            let bytes: usize = reads.take_while(|&read| read > 0).sum();
            assert!(child.wait().expect("wantam ends").success());
            bytes as f64
        });
        row(&[
            problem.into(),
            format!("{:.0} MB", bytes / 1e6),
            format!("{:.0} MB/s", bytes / 1e6 / seconds),
        ]);
    }
}
