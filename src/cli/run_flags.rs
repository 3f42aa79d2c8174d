//! The flags of any run, and what surrounds it: progress before, remarks and figures after.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};

use super::exit::{Failure, say};
use super::{allocator, progress};
use wantam::cover::Engine;
use wantam::search::Run;
use wantam::text::parse_size;

const ENGINES: [&str; 5] = ["auto", "plain", "sweep", "bits", "cells"];

#[derive(Args)]
#[command(next_help_heading = "Run")]
pub(super) struct RunFlags {
    /// Threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Memory to stay within, such as 512M or 8G [default: most of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,

    /// Force an exact cover engine
    #[arg(long, global = true, value_name = "NAME", default_value = "auto", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(ENGINES).try_map(|name| name.parse::<Engine>()))]
    pub engine: Engine,

    /// Say on stderr what ran, why, and how many steps it took
    #[arg(long, global = true)]
    stats: bool,
}

impl RunFlags {
    /// Does `work` under these flags.
    pub fn perform<T>(&self, work: impl FnOnce(&Run) -> Result<T, Failure>) -> Result<T, Failure> {
        let mut run = Run::new().engine(self.engine);
        if let Some(threads) = self.threads {
            run = run.threads(threads.into());
        }
        if let Some(bytes) = self.memory {
            run = run.memory(bytes);
            allocator::stay_near(bytes);
        }
        let result = progress::showing(&run, || work(&run));
        say_remarks(&run);
        if self.stats {
            for (name, value) in run.statistics() {
                say(&format!("{name}: {value}"));
            }
            say(&format!("nodes: {}", run.nodes()));
        }
        result
    }
}

pub(super) fn say_remarks(run: &Run) {
    for remark in run.remarks() {
        say(&format!("wantam: {remark}"));
    }
}
