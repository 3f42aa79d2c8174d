use std::time::Duration;

use super::population::Population;
use super::{Figure, mean};
use crate::search::{ProblemTree, Random, Run, Search, State};

/// A spine with `width` dead ends at each joint, and a full binary tree at its far end.
#[derive(Clone, Debug)]
enum Comb {
    Spine { joints: u32, width: u32, height: u32 },
    Tooth,
    Bush(u32),
}

impl State for Comb {
    fn successors(&self) -> impl Iterator<Item = Self> {
        match *self {
            Self::Spine { joints: 0, height, .. } => vec![Self::Bush(height)],
            Self::Spine { joints, width, height } => {
                let rest = Self::Spine { joints: joints - 1, width, height };
                std::iter::repeat_n(Self::Tooth, width as usize).chain([rest]).collect()
            }
            Self::Tooth | Self::Bush(0) => Vec::new(),
            Self::Bush(height) => vec![Self::Bush(height - 1); 2],
        }
        .into_iter()
    }

    fn is_answer(&self) -> bool {
        matches!(self, Self::Bush(0))
    }
}

/// The ways to write a number as a sum of parts that do not grow.
#[derive(Clone, Debug)]
struct Parts {
    left: u32,
    largest: u32,
}

impl State for Parts {
    fn successors(&self) -> impl Iterator<Item = Self> {
        (1..=self.largest.min(self.left))
            .map(|part| Parts { left: self.left - part, largest: part })
    }

    fn is_answer(&self) -> bool {
        self.left == 0
    }
}

/// The nodes and answers by `probes` probes of one size. No clock is involved.
fn probed(root: impl State, size: usize, probes: usize, seed: u64) -> [Figure; 2] {
    let (mut tree, run, mut random) = (ProblemTree::new(root), Run::new(), Random::new(seed));
    let mut population = Population::new(&mut tree, &run);
    let totals: Vec<_> =
        (0..probes).map(|_| population.probe(size, &mut random).unwrap()).collect();
    [
        mean(totals.iter().map(|totals| (size, totals.ln_nodes))),
        mean(totals.iter().map(|totals| (size, totals.ln_answers))),
    ]
}

#[test]
fn probes_of_any_size_are_unbiased() {
    let (parts, run) = (Parts { left: 14, largest: 14 }, Run::new());
    assert_eq!(parts.count(&run), Ok(135u32.into()));
    for size in [1, 2, 5, 20] {
        let [nodes, answers] = probed(parts.clone(), size, 20_000 / size, 1);
        assert!((answers.value() / 135.0 - 1.0).abs() < 0.03, "size {size}: {answers}");
        assert!((nodes.value() / run.nodes() as f64 - 1.0).abs() < 0.03, "size {size}: {nodes}");
    }
}

#[test]
fn intervals_hold_the_truth_nine_times_in_ten() {
    let holds = |&seed: &u64| {
        let [_, answers] = probed(Parts { left: 30, largest: 30 }, 16, 10, seed);
        assert!(answers.high() < 8.0 * answers.low(), "{answers}");
        (answers.low()..=answers.high()).contains(&5604.0)
    };
    assert!((0..100).filter(holds).count() >= 90);
}

#[test]
fn a_population_reaches_what_single_paths_miss() {
    let comb = Comb::Spine { joints: 30, width: 5, height: 1100 };
    let [_, by_paths] = probed(comb.clone(), 1, 2000, 0);
    assert!(by_paths.is_unseen() && by_paths.high() > 0.0);
    let [_, answers] = probed(comb, 8, 1, 0);
    assert!((answers.log10() - 1100.0 * 2f64.log10()).abs() < 1e-6, "{answers}");
}

#[test]
fn a_cheap_count_is_exact() {
    let estimate = Parts { left: 10, largest: 10 }.estimate(&Run::new(), Duration::from_secs(60));
    let estimate = estimate.unwrap();
    assert_eq!(estimate.answers.exact(), Some(&42u32.into()));
    assert!(estimate.to_string().contains("\nanswers      exactly 42\n"), "{estimate}");
}

#[test]
fn a_search_too_large_to_run_is_estimated() {
    let estimate = Comb::Bush(60).estimate(&Run::new(), Duration::from_millis(600)).unwrap();
    assert!((estimate.answers.value() / 2f64.powi(60) - 1.0).abs() < 1e-6, "{estimate}");
    assert!((estimate.nodes.value() / 2f64.powi(61) - 1.0).abs() < 1e-6, "{estimate}");
    assert!(estimate.seconds.low() > 1e6, "{estimate}");
}

#[test]
fn seeing_no_answer_is_never_a_confident_zero() {
    #[derive(Clone, Debug)]
    struct Lock(u32, u64);
    impl State for Lock {
        fn successors(&self) -> impl Iterator<Item = Self> {
            (0..if self.0 < 50 { 2 } else { 0 }).map(|bit| Lock(self.0 + 1, self.1 * 2 + bit))
        }
        fn is_answer(&self) -> bool {
            self.1 == 0x2_9e37_79b9_7f4a
        }
    }
    let estimate = Lock(0, 0).estimate(&Run::new(), Duration::from_millis(100)).unwrap();
    assert!(estimate.answers.exact().is_none() && estimate.answers.high() >= 1.0);
    assert!(estimate.to_string().contains("saw no answer"), "{estimate}");
}
