use clap::{Args, Subcommand};

use super::Built;
use crate::families::choices::Choices;
use crate::text::{InputError, Source};

#[derive(Subcommand)]
pub(in crate::cli) enum ChoicesArguments {
    /// The ways to pick K of N things
    #[command(after_help = "Examples:\n  wantam list combinations 5 3\n  \
        wantam list combinations 2 --items red,green,blue")]
    Combinations(Picking),

    /// The ways to arrange N things, or K of them
    #[command(after_help = "Examples:\n  wantam count permutations 10 3\n  \
        wantam list permutations --items a,a,b")]
    Permutations(Picking),

    /// The subsets of N things
    #[command(after_help = "Example:\n  wantam list subsets 3")]
    Subsets {
        /// How many things there are
        #[arg(required_unless_present = "items", value_parser = parse_number)]
        n: Option<usize>,

        /// Name the things. Equal names are interchangeable
        #[arg(long, value_name = "A,B,…", allow_hyphen_values = true)]
        items: Option<String>,
    },

    /// The ways to pick one number below each size
    #[command(after_help = "Examples:\n  wantam list products 2 3\n  \
        wantam list products --items S,M,L --items red,blue")]
    Products {
        /// How many things there are at each position
        #[arg(required_unless_present = "items", value_parser = parse_number)]
        sizes: Vec<usize>,

        /// Name the things: once for all positions, or once for each
        #[arg(long, value_name = "A,B,…", allow_hyphen_values = true)]
        items: Vec<String>,
    },

    /// The ways to write N as a sum, largest part first
    #[command(after_help = "Example:\n  wantam count partitions 1000")]
    Partitions {
        /// The sum of the parts
        #[arg(value_parser = parse_number)]
        n: usize,
    },
}

#[derive(Args)]
pub(in crate::cli) struct Picking {
    /// How many things there are; may be left out with --items
    #[arg(required_unless_present = "items", value_parser = parse_number)]
    n: Option<usize>,

    /// How many to pick
    #[arg(value_parser = parse_number)]
    k: Option<usize>,

    /// Name the things. Equal names are interchangeable
    #[arg(long, value_name = "A,B,…", allow_hyphen_values = true)]
    items: Option<String>,
}

impl ChoicesArguments {
    pub(super) fn build(&self) -> Built {
        Ok(Box::new(match self {
            Self::Combinations(picking) => match picking.read()? {
                (_, None, _) => return Err(InputError::new("say how many to pick: N K")),
                (_, Some(k), Some(items)) => Choices::combinations_of(&items, k),
                (n, Some(k), None) => Choices::combinations(n, k),
            },
            Self::Permutations(picking) => match picking.read()? {
                (n, k, Some(items)) => Choices::permutations_of(&items, k.unwrap_or(n)),
                (n, k, None) => Choices::permutations(n, k.unwrap_or(n)),
            },
            Self::Subsets { n, items: Some(items) } => Choices::subsets_of(&read_items(items, *n)?),
            Self::Subsets { n, items: None } => Choices::subsets(n.unwrap_or(0)),
            Self::Products { sizes, items } if items.is_empty() => Choices::products(sizes),
            Self::Products { sizes, items } => Choices::products_of(&factors(sizes, items)?),
            Self::Partitions { n } => Choices::partitions(*n),
        }))
    }
}

type Items = Vec<String>;

impl Picking {
    /// N, K and the items. With items, a number on its own is K.
    fn read(&self) -> Result<(usize, Option<usize>, Option<Items>), InputError> {
        let Some(items) = &self.items else { return Ok((self.n.unwrap_or(0), self.k, None)) };
        let items = read_items(items, self.k.and(self.n))?;
        Ok((items.len(), self.k.or(self.n), Some(items)))
    }
}

/// The items of each position. With one list, a position of size N takes its first N.
fn factors(sizes: &[usize], lists: &[String]) -> Result<Vec<Items>, InputError> {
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

fn parse_number(text: &str) -> Result<usize, String> {
    text.trim().parse().map_err(|_| format!("expected a whole number from 0 to {}", usize::MAX))
}
