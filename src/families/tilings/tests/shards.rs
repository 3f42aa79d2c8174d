use itertools::Itertools;
use num_bigint::BigUint;

use super::oracle::Case;
use super::{ENGINES, collect, listed};
use crate::cover::Engine;
use crate::families::Solver;
use crate::families::tilings::symmetry::{Union, burnside_terms};
use crate::families::tilings::{Board, Pieces, Tilings, Turning};
use crate::search::run::Shard;
use crate::search::{Random, Run};

fn shards(count: u32) -> impl Iterator<Item = Shard> {
    (0..count).map(move |index| Shard { index, count })
}

/// The count as `merge` finds it, and how it was cut. The shards differ in their threads.
fn merged(tilings: &Tilings, count: u32) -> (BigUint, String) {
    let run = |shard: Shard| Run::new().threads(1 + usize::from(shard.index == 1));
    let parts = shards(count).map(|at| tilings.count_shard(&run(at), at).unwrap()).collect_vec();
    let (cut, divisor) =
        parts.iter().map(|part| (&part.cut, part.divisor)).all_equal_value().unwrap();
    let sum: BigUint = parts.iter().map(|part| &part.count).sum();
    assert_eq!(&sum % divisor, BigUint::ZERO);
    (sum / divisor, cut.clone())
}

fn subtracts(Tilings { puzzle, .. }: &Tilings) -> bool {
    let terms = |supply| burnside_terms(puzzle, supply, Union::Signed, &Run::new()).unwrap();
    puzzle.supply.as_deref().is_ok_and(|supply| terms(supply).iter().any(|term| term.weight < 0))
}

#[test]
fn shards_of_random_puzzles_add_up_and_partition_the_list() {
    let (mut random, run) = (Random::new(4), Run::new().threads(1));
    for round in 0..100 {
        let case = Case::random(&mut random);
        let (plain, count) = (case.product().engine(ENGINES[round % 5]), 1 + round as u32 % 4);
        let Some(all) = case.tilings() else { continue };
        let classes = case.classes(&all).values().unique().count();
        for (tilings, expected) in [(plain.clone(), all.len()), (plain.distinct(), classes)] {
            assert_eq!(merged(&tilings, count).0, expected.into(), "{case:?}");
            let mut parts = Vec::new();
            for shard in shards(count) {
                tilings.list_shard(&run, shard, &mut collect(&mut parts)).unwrap();
            }
            parts.sort();
            assert_eq!(parts, listed(&tilings, &run), "{case:?}");
        }
    }
}

#[test]
fn walks_divide_even_where_the_whole_count_subtracts() {
    let (mut random, run, mut divided) = (Random::new(5), Run::new().threads(1), 0);
    for round in 0..90 {
        let (size, names, turning) = [
            ("3x4", "L4,S4,O4,L3,domino", Turning::OneSided),
            ("3x3", "1x2,2x1,1x3,3x1,L3,monomino", Turning::Fixed),
            ("2x2x2", "1x1x2,1x2x1,2x1x1,L3,monomino", Turning::Fixed),
        ][if round % 15 == 0 { 2 } else { random.below(2) as usize }];
        let copies = ["", ":0..1", ":0..1", ":0..2", ":1..3", ":1.."];
        let with_copies = |name| format!("{name}{}", copies[random.below(6) as usize]);
        let list = names.split(',').map(with_copies).join(",");
        let (board, pieces) = (Board::from_size(size).unwrap(), Pieces::parse(&list).unwrap());
        let engine = [Engine::Auto, Engine::Bits, Engine::Cells, Engine::Sweep][round % 4];
        let tilings =
            Tilings::new(board.unwrap(), &pieces.turning(turning)).distinct().engine(engine);
        let (total, cut) = merged(&tilings, 3);
        assert_eq!(total, listed(&tilings, &run).len().into(), "{size} {list}");
        divided += usize::from(subtracts(&tilings) && cut.contains("walk"));
    }
    assert!(divided > 20, "{divided}");
}
