//! Lesson 6: a long count of your own problem, in shards, killed, resumed and merged.
//!
//! `cargo run --example 6_shards`
//!
//! Run with no arguments, it starts a process for each shard, as a cluster would, and kills each
//! one once. `6_shards FOLDER I/N` is such a process.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use wantam::families::{Custom, Family};
use wantam::search::{Problem, Run, merge};
use wantam::text::Source;

const STEPS: usize = 17;
const SHARDS: usize = 3;

/// A walk on the square grid that never visits a point twice.
#[derive(Clone)]
struct Walk(Vec<(i8, i8)>);

impl Problem for Walk {
    type Choice = (i8, i8);

    fn choices(&self) -> impl Iterator<Item = (i8, i8)> {
        let (x, y) = self.0[self.0.len() - 1];
        let is_open = |point: &_| !self.is_answer() && !self.0.contains(point);
        [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)].into_iter().filter(is_open)
    }

    fn make(&mut self, point: (i8, i8)) {
        self.0.push(point);
    }

    fn undo(&mut self, _: (i8, i8)) {
        self.0.pop();
    }

    fn is_answer(&self) -> bool {
        self.0.len() == STEPS + 1
    }
}

/// Counts one shard, from its checkpoint if it has one, and leaves the result in `folder`.
pub fn count_shard(folder: &Path, shard: &str) -> Result<(), Box<dyn Error>> {
    let walks = Custom::new(format!("self-avoiding walks of {STEPS} steps"), Walk(vec![(0, 0)]));
    let file = folder.join(shard.replace('/', "-of-"));
    // The default is a save a minute.
    let run = Run::new().checkpoint(file.with_extension("checkpoint"));
    let run = run.checkpoint_every(Duration::from_millis(5));
    let result = walks.count_shard(&run, shard.parse()?)?;
    std::fs::write(file.with_extension("json"), result.to_string())?;
    Ok(std::fs::write(file.with_extension("nodes"), run.nodes().to_string())?)
}

/// `process` gives a command that calls `count_shard`.
pub fn count_all(process: impl Fn(&Path, &str) -> Command) -> Result<(), Box<dyn Error>> {
    let (folder, mut results, mut nodes) = (tempfile::tempdir()?, Vec::new(), 0);
    for index in 0..SHARDS {
        let shard = format!("{index}/{SHARDS}");
        let file = folder.path().join(shard.replace('/', "-of-"));

        // Kill it once it has saved a few times.
        let (mut child, mut seen, mut changes) = (process(folder.path(), &shard).spawn()?, None, 0);
        while changes < 12 && child.try_wait()?.is_none() {
            let now = std::fs::read(file.with_extension("checkpoint")).ok();
            changes += usize::from(now != seen);
            seen = now;
        }
        child.kill()?;
        child.wait()?;

        assert!(process(folder.path(), &shard).status()?.success());
        results.push(Source::open(file.with_extension("json"))?);
        nodes += std::fs::read_to_string(file.with_extension("nodes"))?.parse::<u64>()?;
    }
    let count = merge(&results)?.count;
    println!("{count} walks; the resumed runs visited {nodes} nodes");
    // OEIS A001411, and the sum of its terms up to there: the nodes of the whole tree.
    assert_eq!(count, 46_466_676u32.into());
    assert!(nodes < 73_870_000, "the shards started again from nothing");
    Ok(())
}

#[allow(dead_code, reason = "its test starts the processes in another way")]
fn main() -> Result<(), Box<dyn Error>> {
    match &Vec::from_iter(std::env::args())[..] {
        [_, folder, shard] => count_shard(Path::new(folder), shard),
        _ => {
            let program = std::env::current_exe()?;
            count_all(|folder, shard| {
                let mut command = Command::new(&program);
                command.arg(folder).arg(shard);
                command
            })
        }
    }
}
