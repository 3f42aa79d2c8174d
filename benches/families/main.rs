//! The choices, pairings and words families, and an oracle, each beside its peer.
//!
//! `--python=PATH` names a Python that has thewalrus. `--words=FILE` is a word list, and
//! `--boggle=COMMAND` a peer's scorer; see `words.rs`. Tables that lack their peer leave it out.

mod choices;
mod oracle;
mod pairings;
#[path = "../support/mod.rs"]
mod support;
mod words;

use std::time::Instant;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

fn main() {
    choices::visiting();
    choices::listing();
    pairings::dense();
    pairings::shuffled_grids();
    words::scoring();
    oracle::boardcover();
}

/// The result of `work`, and the seconds of the fastest of three runs.
fn fastest_of_three<T>(mut work: impl FnMut() -> T) -> (T, f64) {
    let timed = |_| {
        let start = Instant::now();
        (work(), start.elapsed().as_secs_f64())
    };
    (0..3).map(timed).min_by(|a, b| a.1.total_cmp(&b.1)).expect("three runs")
}

/// A seeded source of numbers below a given bound.
fn dice(seed: u64) -> impl FnMut(usize) -> usize {
    let mut generator = ChaCha8Rng::seed_from_u64(seed);
    move |bound| (generator.next_u64() % bound as u64) as usize
}

fn file_of(text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(file.path(), text).expect("room for a temporary file");
    file
}

fn ratio(slower: f64, faster: f64) -> String {
    let ratio = slower / faster;
    format!("{ratio:.*}x", if ratio < 100.0 { 1 } else { 0 })
}
