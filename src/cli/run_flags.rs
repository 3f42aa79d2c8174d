//! The flags of any run, and what surrounds it: progress before, remarks and figures after.

use clap::{Args, ValueEnum, value_parser};

use super::exit::{Failure, say};
use super::progress;
use crate::cover::Engine;
use crate::search::Run;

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
    engine: EngineName,

    /// Say on stderr what ran, why, and how many steps it took
    #[arg(long, global = true)]
    stats: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineName {
    Auto,
    Plain,
    Sweep,
    Bits,
    Cells,
}

impl RunFlags {
    pub fn engine(&self) -> Engine {
        match self.engine {
            EngineName::Auto => Engine::Auto,
            EngineName::Plain => Engine::Plain,
            EngineName::Sweep => Engine::Sweep,
            EngineName::Bits => Engine::Bits,
            EngineName::Cells => Engine::Cells,
        }
    }

    /// Does `work` under these flags.
    pub fn perform<T>(&self, work: impl FnOnce(&Run) -> Result<T, Failure>) -> Result<T, Failure> {
        let mut run = Run::new();
        if let Some(threads) = self.threads {
            run = run.threads(threads.into());
        }
        if let Some(bytes) = self.memory {
            run = run.memory(bytes);
        }
        let result = progress::showing(&run, || work(&run));
        for remark in run.meter().remarks() {
            say(&format!("wantam: {remark}"));
        }
        if self.stats {
            for (name, value) in run.meter().notes() {
                say(&format!("{name}: {value}"));
            }
            say(&format!("nodes: {}", run.nodes()));
        }
        result
    }
}

/// Reads `512M`, `1.5 GB`, `2GiB` or a plain number of bytes. Units are powers of 1024.
pub(super) fn parse_size(text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number > 0.0 => {
            Ok((number * 1024f64.powi(power as i32)) as u64)
        }
        _ => Err("expected a size such as 512M or 8G".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::parse_size;

    #[test]
    fn sizes_read_as_people_type_them() {
        for text in ["1536M", "1.5G", "1.5 gb", "1.5GiB", "1610612736"] {
            assert_eq!(parse_size(text), Ok(3 << 29));
        }
        for text in ["", "G", "-1G", "0", "5X", "nan"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
