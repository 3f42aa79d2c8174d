//! The five families' arguments.

use super::Choices;
use crate::families::arguments::Read;
use crate::families::{Arguments, Parameter, Signature};
use crate::text::{InputError, Source};

const N: Parameter =
    Parameter::positional("n", "N", "How many things there are; may be left out with --items")
        .required(false);
const K: Parameter = Parameter::positional("k", "K", "How many to pick").required(false);
const ITEMS: Parameter =
    Parameter::flag("items", "A,B,…", "Name the things. Equal names are interchangeable")
        .hyphenated();

pub(in crate::families) const COMBINATIONS: Signature = Signature {
    name: "combinations",
    about: "The ways to pick K of N things",
    examples: "Examples:\n  wantam list combinations 5 3\n  \
        wantam list combinations 2 --items red,green,blue",
    parameters: &[N, K, ITEMS],
    read: |arguments| match picking(arguments)? {
        (_, None, _) => Err(InputError::new("say how many to pick: N K")),
        (_, Some(k), Some(items)) => boxed(Choices::combinations_of(&items, k)),
        (n, Some(k), None) => boxed(Choices::combinations(n, k)),
    },
};

pub(in crate::families) const PERMUTATIONS: Signature = Signature {
    name: "permutations",
    about: "The ways to arrange N things, or K of them",
    examples: "Examples:\n  wantam count permutations 10 3\n  wantam list permutations --items a,a,b",
    parameters: &[N, K, ITEMS],
    read: |arguments| match picking(arguments)? {
        (n, k, Some(items)) => boxed(Choices::permutations_of(&items, k.unwrap_or(n))),
        (n, k, None) => boxed(Choices::permutations(n, k.unwrap_or(n))),
    },
};

pub(in crate::families) const SUBSETS: Signature = Signature {
    name: "subsets",
    about: "The subsets of N things",
    examples: "Example:\n  wantam list subsets 3",
    parameters: &[N, ITEMS],
    read: |arguments| match (number(arguments, "n")?, arguments.text("items")) {
        (n, Some(items)) => boxed(Choices::subsets_of(&read_items(items, n)?)),
        (n, None) => boxed(Choices::subsets(n.ok_or_else(|| arguments.needs(&["n", "items"]))?)),
    },
};

pub(in crate::families) const PRODUCTS: Signature = Signature {
    name: "products",
    about: "The ways to pick one number below each size",
    examples: "Examples:\n  wantam list products 2 3\n  \
        wantam list products --items S,M,L --items red,blue",
    parameters: &[
        Parameter::positional("sizes", "SIZES", "How many things there are at each position")
            .required(false)
            .repeatable(),
        Parameter { help: "Name the things: once for all positions, or once for each", ..ITEMS }
            .repeatable(),
    ],
    read: |arguments| {
        let sizes = arguments.numbers("sizes", usize::MAX)?;
        match Vec::from_iter(arguments.texts("items"))[..] {
            [] if sizes.is_empty() => Err(arguments.needs(&["sizes", "items"])),
            [] => boxed(Choices::products(&sizes)),
            ref lists => boxed(Choices::products_of(&factors(&sizes, lists)?)),
        }
    },
};

pub(in crate::families) const PARTITIONS: Signature = Signature {
    name: "partitions",
    about: "The ways to write N as a sum, largest part first",
    examples: "Example:\n  wantam count partitions 1000",
    parameters: &[Parameter::positional("n", "N", "The sum of the parts")],
    read: |arguments| boxed(Choices::partitions(arguments.numbers("n", usize::MAX)?[0])),
};

type Items = Vec<String>;

fn boxed(choices: Choices) -> Read {
    Ok(Box::new(choices))
}

fn number(arguments: &Arguments, name: &str) -> Result<Option<usize>, InputError> {
    Ok(arguments.numbers(name, usize::MAX)?.pop())
}

/// N, K and the items. With items, a number on its own is K.
fn picking(arguments: &Arguments) -> Result<(usize, Option<usize>, Option<Items>), InputError> {
    let (n, k) = (number(arguments, "n")?, number(arguments, "k")?);
    let Some(items) = arguments.text("items") else {
        return Ok((n.ok_or_else(|| arguments.needs(&["n", "items"]))?, k, None));
    };
    let items = read_items(items, k.and(n))?;
    Ok((items.len(), k.or(n), Some(items)))
}

/// The items of each position. With one list, a position of size N takes its first N.
fn factors(sizes: &[usize], lists: &[&str]) -> Result<Vec<Items>, InputError> {
    match lists {
        [list] if !sizes.is_empty() => {
            let items = read_items(list, sizes.iter().copied().max())?;
            Ok(sizes.iter().map(|&size| items[..size].to_vec()).collect())
        }
        _ if sizes.is_empty() || sizes.len() == lists.len() => {
            let sized = lists.iter().enumerate();
            sized.map(|(at, list)| read_items(list, sizes.get(at).copied())).collect()
        }
        _ => Err(InputError::new(format!(
            "there are {} sizes and {} lists of items: give one list, or one for each size",
            sizes.len(),
            lists.len()
        ))),
    }
}

fn read_items(list: &str, expected: Option<usize>) -> Result<Items, InputError> {
    let source = Source::new("--items", list);
    let list = source.text().trim();
    let items: Vec<&str> = list.split_terminator(',').map(str::trim).collect();
    if let Some(item) = items.iter().find(|item| item.is_empty()) {
        return Err(source.error_at(item, "an empty item"));
    }
    if let Some(item) = items.iter().find(|item| item.contains(char::is_control)) {
        return Err(source.error_at(item, "a control character: separate the items with commas"));
    }
    match expected {
        Some(n) if n != items.len() => {
            Err(source.error(format!("{n} things need {n} items, and there are {}", items.len())))
        }
        _ => Ok(items.into_iter().map(String::from).collect()),
    }
}
