//! The flags that let a run be resumed, spill to disk, or be one shard of many.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::exit::{Failure, warn};
use super::signals;
use wantam::search::{Run, Shard};
use wantam::text::{InputError, parse_time};

#[derive(Args)]
#[command(next_help_heading = "Long runs of count and list")]
pub(super) struct LongRunFlags {
    /// Save progress to FILE, and resume from it
    #[arg(long, global = true, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// The time between saves [default: 60s, or 50 times the last save if that is longer]
    #[arg(long, global = true, value_name = "TIME", value_parser = parse_interval)]
    checkpoint_every: Option<Duration>,

    /// Let a sweep's count that outgrows its memory spill into DIR
    #[arg(long, global = true, value_name = "DIR")]
    scratch: Option<PathBuf>,

    /// Do only part I of N, counted from 0
    #[arg(long, global = true, value_name = "I/N")]
    pub shard: Option<Shard>,
}

impl LongRunFlags {
    /// `run`, with the scratch folder and the checkpoint.
    pub fn apply(&self, run: &Run) -> Result<Run, Failure> {
        let run = self.scratch.iter().try_fold(run.clone(), Run::scratch)?;
        if self.checkpoint.is_some() {
            signals::cancel_first(&run.canceller());
        } else if self.checkpoint_every.is_some() {
            return Err(InputError::new("--checkpoint-every needs --checkpoint").into());
        }
        let run = self.checkpoint.iter().fold(run, Run::checkpoint);
        Ok(self.checkpoint_every.into_iter().fold(run, Run::checkpoint_every))
    }

    /// For the verbs that neither divide nor save. They say that they keep no checkpoint.
    pub fn decline(&self, run: &Run) -> Result<Run, InputError> {
        if self.shard.is_some() {
            return Err(InputError::new("only count and list can be cut into shards"));
        }
        self.decline_scratch();
        if self.checkpoint_every.is_some() {
            warn("--checkpoint-every has no effect: only count and list save their progress");
        }
        Ok(self.checkpoint.iter().fold(run.clone(), Run::checkpoint))
    }

    pub fn decline_scratch(&self) {
        if self.scratch.is_some() {
            warn("--scratch has no effect: only a count spills");
        }
    }

    pub fn is_for_one_problem(&self) -> bool {
        self.checkpoint.is_some() || self.shard.is_some()
    }
}

fn parse_interval(text: &str) -> Result<Duration, &'static str> {
    parse_time(text, ..).ok_or("expected a time, such as 30, 0.5 or 10m")
}
