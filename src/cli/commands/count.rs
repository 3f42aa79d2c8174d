use std::io::Write;

use clap::Args;
use wantam::BigUint;

use crate::exit::{Done, Outcome};
use crate::subject::{Problem, Subject};

/// Print the exact number of answers
#[derive(Args)]
#[command(after_help = "Example:\n  wantam count tilings 6x8 --pieces L3")]
pub(crate) struct Count {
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
        self.subject.perform_each(true, |Problem { family, .. }, run| {
            if let Some(shard) = self.subject.long.shard {
                let result = family.count_shard(run, shard)?.titled(self.subject.title());
                return Ok(writeln!(std::io::stdout(), "{result}")?);
            }
            let count =
                family.count(&if self.verify { run.clone().verify() } else { run.clone() })?;
            print_count(&count, self.json).map(drop)
        })?;
        Ok(Done::Success)
    }
}

pub(super) fn print_count(count: &BigUint, json: bool) -> Outcome {
    let line = if json {
        serde_json::json!({ "count": count.to_string() }).to_string()
    } else {
        count.to_string()
    };
    writeln!(std::io::stdout(), "{line}")?;
    Ok(Done::Success)
}
