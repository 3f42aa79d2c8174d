//! Names for choices, no two alike among the children of one node.

use rustc_hash::FxHashMap;

use crate::search::Tour;

/// For each node on the path: its name, and how often each has been given to its children.
#[derive(Default)]
pub(super) struct Siblings(Vec<(String, FxHashMap<String, u32>)>);

impl Siblings {
    /// The name of the node that `tour` has just entered.
    pub fn enter(&mut self, tour: &Tour) -> String {
        let mut name = String::new();
        if let Some((_, children)) = self.0.last_mut() {
            name = tour.tree.last_choice();
            let times = children.entry(name.clone()).or_default();
            *times += 1;
            if *times > 1 {
                name += &format!(" ({times})");
            }
        }
        self.0.push((name.clone(), FxHashMap::default()));
        name
    }

    pub fn leave(&mut self) -> String {
        self.0.pop().map(|(name, _)| name).unwrap_or_default()
    }
}
