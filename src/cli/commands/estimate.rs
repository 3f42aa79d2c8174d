use std::io::Write;
use std::time::Duration;

use clap::Args;

use crate::cli::exit::{Done, Outcome};
use crate::cli::families::Subject;
use crate::cli::quantities::parse_time;
use crate::families::estimate::estimate;
use crate::search::estimate::Method;
use crate::search::{self, Figure};

/// Predict the answers, nodes and time of a search, without running it
#[derive(Args)]
#[command(after_help = "Example:\n  wantam estimate tilings 12x12 --pieces tetrominoes")]
pub(in crate::cli) struct Estimate {
    /// The time to spend on the estimate, such as 0.5, 200ms, 10s or 2m
    #[arg(long, global = true, value_name = "TIME", default_value = "1s", value_parser = parse_budget)]
    budget: Duration,

    /// Seeds the probes
    #[arg(long, global = true, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Use Knuth's plain random probes, for comparison
    #[arg(long, global = true)]
    knuth: bool,

    /// Print one JSON object; each figure is {"value", "low", "high", "exact"}
    #[arg(long, global = true)]
    json: bool,

    #[command(flatten)]
    subject: Subject,
}

impl Estimate {
    pub fn run(self) -> Outcome {
        let method = if self.knuth { Method::Knuth } else { Method::Population };
        let found = self
            .subject
            .perform(|family, run| Ok(estimate(family, run, self.budget, method, self.seed)?))?;
        let report = if self.json { json(&found) } else { found.to_string() };
        writeln!(std::io::stdout(), "{report}")?;
        Ok(Done::Success)
    }
}

fn json(estimate: &search::Estimate) -> String {
    let figures: [(&str, Option<&Figure>); 6] = [
        ("answers", Some(&estimate.answers)),
        ("nodes", Some(&estimate.nodes)),
        ("seconds", Some(&estimate.seconds)),
        ("list_seconds", Some(&estimate.list_seconds)),
        ("peak_states", estimate.peak_states.as_ref()),
        ("peak_bytes", estimate.peak_bytes.as_ref()),
    ];
    let field =
        |(name, figure): (_, Option<&Figure>)| Some(format!(r#""{name}":{}"#, figure?.json()));
    let fields: Vec<String> = figures.into_iter().filter_map(field).collect();
    let (threads, seen) = (estimate.threads, estimate.answers.value() > 0.0);
    format!(r#"{{{},"threads":{threads},"answer_seen":{seen}}}"#, fields.join(","))
}

fn parse_budget(text: &str) -> Result<Duration, &'static str> {
    parse_time(text, 1e-3..=86_400.0)
        .ok_or("expected a time from 1ms to 24h, such as 0.5, 200ms or 2m")
}
