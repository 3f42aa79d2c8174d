use super::{Builtin, between};
use crate::contest::hunt::sample::{Scale, one_in};
use crate::search::Random;

pub(super) const BUILTIN: Builtin = Builtin {
    spec: "cases 1..50\nn in 2..10, m in 0..n*(n-1)/2 where n % 2 == 0\ngraph on 0..n-1 with m edges on one line",
    plant,
    to_input: None,
};

/// A pairing of everybody, perhaps less one pair, among other friendships of some density.
fn plant(scale: Scale, random: &mut Random) -> String {
    let (students, percent) = match scale {
        Scale::Extreme(index) => (10, if index % 4 == 0 { 100 } else { 80 }),
        Scale::Within(reach) => {
            (2 * between(1, (reach as usize).clamp(2, 5), random), between(0, 100, random))
        }
    };
    let mut names: Vec<usize> = (0..students).collect();
    random.shuffle(&mut names);
    let first_planted = usize::from(one_in(4, random));
    let mut pairs = Vec::new();
    for (a, b) in (0..students).flat_map(|b| (0..b).map(move |a| (a, b))) {
        if (a / 2 == b / 2 && a >= first_planted) || between(1, 100, random) <= percent {
            pairs.push(format!("{} {}", names[a], names[b]));
        }
    }
    random.shuffle(&mut pairs);
    format!("{students} {}\n{}\n", pairs.len(), pairs.join(" "))
}
