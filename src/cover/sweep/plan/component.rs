//! A cover's independent parts, each with its own numbering and with what a state must remember
//! about each item.

use crate::cover::groups::Groups;
use crate::cover::sweep::tuning::Tuning;
use crate::cover::{Bounds, Cover, Entry};
use crate::search::Rows;

/// What a state remembers about a half-decided item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::cover::sweep) enum Kind {
    /// Whether an option holds it. At most one may, and one must if it is `needed`.
    Flag { needed: bool },
    /// How many options hold it.
    Counter(Bounds),
    /// Which of this many colours it has, if any.
    Colours(u32),
    /// Nothing: any number of options may hold it.
    Free,
}

impl Kind {
    pub const NEEDED: Self = Self::Flag { needed: true };

    /// The bits of its field in a key.
    pub fn bits(self) -> u32 {
        let length = |value: u32| u32::BITS - value.leading_zeros();
        match self {
            Self::Flag { .. } => 1,
            Self::Counter(bounds) => length(bounds.high) + 1,
            Self::Colours(count) => length(count) + length(length(count)),
            Self::Free => 0,
        }
    }

    /// How many options hold it in every answer, if that is fixed.
    pub fn exactly(self) -> Option<u32> {
        match self {
            Self::NEEDED => Some(1),
            Self::Counter(Bounds { low, high }) if low == high => Some(low),
            _ => None,
        }
    }
}

/// Some of a cover's items, with all the options that hold them. Primary items come first.
pub(in crate::cover::sweep) struct Component {
    pub kinds: Vec<Kind>,
    pub primary_count: usize,
    /// Colours are numbered from 1 for each item.
    pub options: Rows<Entry>,
    /// The options that hold each item.
    pub holders: Rows<u32>,
    /// The cover's number for each item, ascending.
    pub cover_items: Vec<u32>,
    /// The cover's number for each option.
    pub cover_options: Vec<u32>,
    pub tuning: Tuning,
}

/// The options that no bound of 0 forbids.
pub(super) fn open_options(cover: &Cover) -> Vec<u32> {
    let forbids =
        |entry: &Entry| cover.bounds().get(entry.item as usize).is_some_and(|b| b.high == 0);
    let open = cover.usable_options().filter(|(_, option)| !option.iter().any(forbids));
    open.map(|(index, _)| index).collect()
}

/// The options of each component, or `None` if some item has too few options to be covered.
pub(in crate::cover::sweep) fn options_by_component(cover: &Cover) -> Option<Rows<u32>> {
    let options = open_options(cover);
    let mut groups = Groups::new(cover.item_count());
    let mut degrees = vec![0; cover.item_count()];
    for &option in &options {
        let entries = cover.option(option);
        for entry in entries {
            degrees[entry.item as usize] += 1;
            groups.join(entries[0].item, entry.item);
        }
    }
    if cover
        .bounds()
        .iter()
        .zip(&degrees)
        .any(|(bounds, &degree)| bounds.low > bounds.high.min(degree))
    {
        return None;
    }
    let roots: Vec<u32> =
        options.iter().map(|&option| groups.of(cover.option(option)[0].item)).collect();
    let groups = Rows::grouped(cover.item_count(), roots.into_iter().zip(options.iter().copied()));
    let mut components = Rows::new();
    groups
        .iter()
        .filter(|group| !group.is_empty())
        .for_each(|group| components.push(group.iter().copied()));
    Some(components)
}

impl Component {
    /// `numbers` receives each item's number in the component; it must hold `u32::MAX` for them.
    pub fn new(
        cover: &Cover,
        cover_options: Vec<u32>,
        numbers: &mut [u32],
        tuning: Tuning,
    ) -> Self {
        let mut cover_items = Vec::new();
        for entry in cover_options.iter().flat_map(|&option| cover.option(option)) {
            if std::mem::replace(&mut numbers[entry.item as usize], 0) == u32::MAX {
                cover_items.push(entry.item);
            }
        }
        cover_items.sort_unstable();
        for (number, &item) in (0..).zip(&cover_items) {
            numbers[item as usize] = number;
        }
        let entries = cover_options.iter().flat_map(|&option| cover.option(option));
        let mut coloured: Vec<Entry> = entries.filter(|entry| entry.colour != 0).copied().collect();
        coloured.sort_unstable();
        coloured.dedup();
        let colours_before =
            |item, colour| coloured.partition_point(|&e| e < Entry { item, colour });

        let mut options = Rows::new();
        for &option in &cover_options {
            options.push(cover.option(option).iter().map(|&Entry { item, colour }| Entry {
                item: numbers[item as usize],
                colour: match colour {
                    0 => 0,
                    _ => (colours_before(item, colour) - colours_before(item, 0)) as u32 + 1,
                },
            }));
        }
        let pairs = (0..)
            .zip(options.iter())
            .flat_map(|(option, entries)| entries.iter().map(move |entry| (entry.item, option)));
        let holders = Rows::grouped(cover_items.len(), pairs);

        let kind = |(&item, holders): (&u32, &[u32])| {
            let degree = holders.len() as u32;
            match cover.bounds().get(item as usize) {
                Some(&Bounds { low: 0, high }) if high >= degree => Kind::Free,
                Some(&Bounds { low, high }) => match high.min(degree) {
                    1 => Kind::Flag { needed: low == 1 },
                    high => Kind::Counter(Bounds { low, high }),
                },
                None => match colours_before(item + 1, 0) - colours_before(item, 0) {
                    0 => Kind::Flag { needed: false },
                    colours => Kind::Colours(colours as u32),
                },
            }
        };
        let kinds = cover_items.iter().zip(holders.iter()).map(kind).collect();
        let primary_count = cover_items.partition_point(|&item| cover.is_primary(item));
        Self { kinds, primary_count, options, holders, cover_items, cover_options, tuning }
    }

    /// What tells it from the cover's other components: its first item.
    pub fn name(&self) -> u32 {
        self.cover_items[0]
    }

    pub fn item_count(&self) -> usize {
        self.kinds.len()
    }

    pub fn kind(&self, item: u32) -> Kind {
        self.kinds[item as usize]
    }

    /// The items of an option.
    pub fn items(&self, option: u32) -> impl Iterator<Item = u32> + Clone {
        self.options[option].iter().map(|entry| entry.item)
    }

    /// Where the first items lie in space, as far as the cover's hints say.
    pub fn positions(&self, cover: &Cover) -> Vec<[i32; 3]> {
        let primary = self.cover_items[..self.primary_count].iter();
        primary.map_while(|&item| cover.hints.positions.get(item as usize).copied()).collect()
    }
}
