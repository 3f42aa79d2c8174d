//! What a family calls a cover's items and options, for traces and exported files.

use crate::search::Picture;

pub(crate) trait Names: Sync {
    fn item(&self, item: u32) -> String {
        format!("i{item}")
    }

    fn option(&self, option: u32) -> String {
        format!("option {option}")
    }

    /// A word for a colour, in place of its number.
    fn colour(&self, _colour: u32) -> Option<&str> {
        None
    }

    /// The state in which these options are chosen.
    fn draw(&self, options: &[u32]) -> Picture {
        let lines: Vec<String> = options.iter().map(|&option| self.option(option)).collect();
        Picture::Text(lines.join("\n"))
    }

    /// The cells of the picture that stand for an item.
    fn cells(&self, _item: u32) -> Vec<usize> {
        Vec::new()
    }

    /// Lines that explain the items' names, at the head of an exported file.
    fn legend(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Calls them by their numbers.
impl Names for () {}
