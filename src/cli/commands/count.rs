use std::convert::identity;
use std::io::Write;

use clap::Args;
use num_bigint::BigUint;

use crate::cli::exit::{Done, Outcome};
use crate::cli::families::Subject;
use crate::cli::shard_file::ShardResult;
use crate::families::verified_count;

/// Print the exact number of answers
#[derive(Args)]
#[command(after_help = "Example:\n  wantam count tilings 6x8 --pieces L3")]
pub(in crate::cli) struct Count {
    /// Print {"count": "…"}
    #[arg(long, global = true)]
    json: bool,

    /// Count again by another route, modulo a random prime, and compare
    #[arg(long, global = true, conflicts_with = "shard")]
    verify: bool,

    #[command(flatten)]
    subject: Subject,
}

impl Count {
    pub fn run(self) -> Outcome {
        let Some(shard) = self.subject.long.shard else {
            let count = self.subject.perform_long(identity, |family, run| {
                if self.verify {
                    return Ok(verified_count(family, run)?);
                }
                Ok(run.resumable(
                    || family.fingerprint().text("count"),
                    |_| family.count_answers(run),
                )?)
            })?;
            return print_count(&count, self.json);
        };
        let result = self.subject.perform_long(identity, |family, run| {
            Ok(ShardResult::new(&family.fingerprint(), shard, family.count_shard(run, shard)?))
        })?;
        writeln!(std::io::stdout(), "{}", result.line())?;
        Ok(Done::Success)
    }
}

pub(super) fn print_count(count: &BigUint, json: bool) -> Outcome {
    let line = if json { format!(r#"{{"count":"{count}"}}"#) } else { count.to_string() };
    writeln!(std::io::stdout(), "{line}")?;
    Ok(Done::Success)
}
