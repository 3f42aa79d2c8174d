//! The family's arguments.

use std::ops::RangeInclusive;

use super::Signs;
use crate::families::arguments::Read;
use crate::families::{Arguments, Parameter, Signature};
use crate::text::Source;

pub(in crate::families) const SIGNATURE: Signature = Signature {
    name: "signs",
    about: "Integer sequences whose range sums have the given signs",
    examples: "Example:\n  wantam find signs -+0++++--+ --range -5..5",
    parameters: &[
        Parameter::positional(
            "string",
            "STRING",
            "The sign (+, - or 0) of each range sum: the upper triangle, row by row",
        )
        .required(false)
        .hyphenated(),
        Parameter::flag("file", "FILE", "Read the signs from a file instead").file(),
        Parameter::flag("range", "LO..HI", "The least and the greatest value [default: -10..10]")
            .hyphenated(),
    ],
    read,
};

fn read(arguments: &Arguments) -> Read {
    arguments.exclusive("string", "file")?;
    let range = arguments.parse("range", "two whole numbers, such as -10..10", parse_range)?;
    let source = match arguments.text("string") {
        Some(signs) => Source::new("STRING", signs),
        None if arguments.has("file") => arguments.source("file")?,
        None => return Err(arguments.needs(&["string", "file"])),
    };
    if source.text().trim().is_empty() {
        return Err(source.error("there are no signs"));
    }
    Ok(Box::new(range.into_iter().try_fold(Signs::read(&source)?, Signs::range)?))
}

fn parse_range(text: &str) -> Option<RangeInclusive<i64>> {
    let text = text.replace('−', "-").replace("..=", "..");
    let (low, high) = text.split_once("..")?;
    Some(low.trim().parse().ok()?..=high.trim().parse().ok()?)
}
