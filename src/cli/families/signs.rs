use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::Built;
use crate::families::signs::Signs;
use crate::text::Source;

/// Integer sequences whose range sums have the given signs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wantam find signs -+0++++--+ --range -5..5")]
pub(in crate::cli) struct SignsArguments {
    /// The sign (+, - or 0) of each range sum: the upper triangle, row by row
    #[arg(allow_hyphen_values = true, required_unless_present = "file")]
    string: Option<String>,

    /// Read the signs from a file instead
    #[arg(long, value_name = "FILE", conflicts_with = "string")]
    file: Option<PathBuf>,

    /// The least and the greatest value
    #[arg(long, value_name = "LO..HI", default_value = "-10..10")]
    #[arg(allow_hyphen_values = true, value_parser = parse_range)]
    range: RangeInclusive<i64>,
}

impl SignsArguments {
    pub(super) fn build(&self) -> Built {
        let source = match &self.file {
            Some(file) => Source::open(file)?,
            None => Source::new("STRING", self.string.as_deref().unwrap_or_default()),
        };
        if source.text().trim().is_empty() {
            return Err(source.error("there are no signs"));
        }
        Ok(Box::new(Signs::read(&source)?.range(self.range.clone())?))
    }
}

fn parse_range(text: &str) -> Result<RangeInclusive<i64>, &'static str> {
    let text = text.replace('−', "-").replace("..=", "..");
    let end = |end: &str| end.trim().parse().ok();
    let range = text.split_once("..").and_then(|(low, high)| Some(end(low)?..=end(high)?));
    range.ok_or("expected two whole numbers, such as -10..10")
}
