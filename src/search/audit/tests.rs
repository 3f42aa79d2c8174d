use super::MistakeKind::{self, *};
use super::{Mistake, audit};
use crate::search::{Problem, State};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    None,
    UndoForgetsFives,
    AnyOrder,
    ZeroCoin,
    PrunesSmallRests,
}

/// The ways to pay a sum in coins of 5, 2 and 1, largest first.
#[derive(Clone, Debug, PartialEq)]
struct Change {
    left: u32,
    coins: Vec<u32>,
    flaw: Flaw,
}

fn change(left: u32, flaw: Flaw) -> Change {
    Change { left, coins: Vec::new(), flaw }
}

impl Problem for Change {
    type Choice = u32;

    fn choices(&self) -> impl Iterator<Item = u32> {
        [5, 2, 1, 0].into_iter().filter(|&coin| {
            let ordered = self.coins.last().is_none_or(|&last| coin <= last);
            coin <= self.left
                && (ordered || self.flaw == Flaw::AnyOrder)
                && (coin > 0 || (self.flaw == Flaw::ZeroCoin && self.left == 1))
                && (self.flaw != Flaw::PrunesSmallRests || (coin, self.left) != (2, 3))
        })
    }

    fn make(&mut self, coin: u32) {
        self.left -= coin;
        self.coins.push(coin);
    }

    fn undo(&mut self, coin: u32) {
        self.coins.pop();
        if self.flaw != Flaw::UndoForgetsFives || coin != 5 || self.coins.is_empty() {
            self.left += coin;
        }
    }

    fn is_answer(&self) -> bool {
        self.left == 0
    }
}

fn sorted(_: &Change, coins: &[u32]) -> Vec<u32> {
    let mut coins = coins.to_vec();
    coins.sort_unstable();
    coins
}

fn coins_used(change: &Change) -> u32 {
    change.coins.len() as u32
}

#[track_caller]
fn assert_found(mistake: &Mistake, kind: MistakeKind, choices: &str, other: Option<&str>) {
    let shown = mistake.other.as_ref().map(|other| other.join(" "));
    assert_eq!(
        (mistake.kind, &*mistake.choices.join(" "), shown.as_deref()),
        (kind, choices, other)
    );
}

#[test]
fn a_sound_problem_passes_every_check() -> Result<(), Mistake> {
    let sound = change(12, Flaw::None);
    audit(&sound)?
        .once(sorted)?
        .key(|change| (change.left, change.coins.last().copied()))?
        .bound(coins_used, |change| coins_used(change) + change.left.div_ceil(5))?
        .pruning(&change(12, Flaw::AnyOrder), sorted)
        .map(drop)
}

#[test]
fn an_undo_that_forgets_is_found() {
    let mistake = audit(&change(12, Flaw::UndoForgetsFives)).unwrap_err();
    assert_found(&mistake, Undo, "5 5", None);
    assert!(mistake.to_string().contains("after: Change { left: 2, coins: [5]"), "{mistake}");
}

#[test]
fn an_answer_reached_in_two_orders_is_found() {
    let mistake = audit(&change(7, Flaw::AnyOrder)).unwrap().once(sorted).unwrap_err();
    assert_found(&mistake, Duplicate, "2 5", Some("5 2"));
    assert!(mistake.to_string().ends_with("\n  at: 2 → 5\n  and: 5 → 2"), "{mistake}");
}

#[test]
fn a_key_that_leaves_something_out_is_found() {
    let mistake = audit(&change(8, Flaw::None)).unwrap().key(|change| change.left).unwrap_err();
    assert_found(&mistake, Key, "1 1", Some("2"));
}

#[test]
fn pruning_that_loses_an_answer_is_found() {
    let pruned = audit(&change(8, Flaw::PrunesSmallRests)).unwrap();
    let mistake = pruned.pruning(&change(8, Flaw::None), sorted).unwrap_err();
    assert_found(&mistake, LostAnswer, "5 2 1", None);
    assert!(mistake.to_string().contains("choice number 2 is not offered"), "{mistake}");
}

#[test]
fn a_bound_that_is_too_high_is_found() {
    let bound = |change: &Change| coins_used(change) + change.left.div_ceil(2);
    let mistake = audit(&change(7, Flaw::None)).unwrap().bound(coins_used, bound).unwrap_err();
    assert_found(&mistake, LostAnswer, "", Some("5 2"));
}

#[test]
fn a_choice_that_can_be_repeated_for_ever_is_found() {
    assert_found(&audit(&change(6, Flaw::ZeroCoin)).unwrap_err(), NoProgress, "5 0", None);
}

#[test]
fn choices_that_run_in_a_circle_are_found() {
    #[derive(Clone, Debug, PartialEq)]
    struct At(u32);
    impl State for At {
        fn successors(&self) -> impl Iterator<Item = Self> {
            std::iter::once(At(self.0 % 2 + 1))
        }
        fn is_answer(&self) -> bool {
            false
        }
    }
    assert_found(&audit(&At(0)).unwrap_err(), NoProgress, "At(1) At(2) At(1)", Some("At(1)"));
}

#[test]
fn an_instance_too_large_to_check_does_not_pass() {
    assert_eq!(audit(&change(30, Flaw::AnyOrder)).unwrap_err().kind, TooLarge);
}
