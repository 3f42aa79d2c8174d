//! A count's progress on disk.
//!
//! A count is one or more *jobs*, each named by a fingerprint. The `file` holds the results of the
//! finished jobs and the saved state of at most one other. Where ranks share that job, its state is in
//! `parts`. Only rank 0 writes the file itself.

mod file;
mod parts;

use std::cell::LazyCell;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use file::{Head, Place, State};
use num_bigint::BigUint;
use parts::Parts;

use super::host::HAS_FILES;
use super::wire::nonsense;
use super::{Fingerprint, Instant, Run, Shard, Stop};
use crate::search::lock;

/// By default a save waits this long, and this many times as long as the last one took.
const DEFAULT_INTERVAL: Duration = Duration::from_secs(60);
const DEFAULT_PATIENCE: u32 = 50;

#[derive(Debug)]
pub(super) struct Checkpoint {
    path: PathBuf,
    problem: u128,
    interval: Option<Duration>,
    /// Whether an earlier run began the file.
    is_old: bool,
    /// Whether this rank writes it.
    is_own: bool,
    contents: Mutex<Contents>,
}

#[derive(Debug)]
struct Contents {
    head: Head,
    next_save: Option<Instant>,
    saves: u32,
    saving: Duration,
}

fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

impl Checkpoint {
    /// Reads the file at `path`, or starts one if there is none.
    fn open(path: &Path, problem: u128, run: &Run) -> Result<Self, Stop> {
        let (interval, is_own) = (run.checkpoint_every, run.place().index == 0);
        let next_save = Instant::now().checked_add(interval.unwrap_or(DEFAULT_INTERVAL));
        let contents =
            Contents { head: Head::empty(), next_save, saves: 0, saving: Duration::ZERO };
        let (is_old, contents) = (path.exists(), Mutex::new(contents));
        let checkpoint = Self { path: path.into(), problem, interval, is_old, is_own, contents };
        let read = || Head::read(path, problem).map(|head| checkpoint.contents().head = head);
        let opened = match is_own.then(read) {
            Some(Err(error)) if error.kind() == io::ErrorKind::NotFound => checkpoint.write(None),
            opened => opened.unwrap_or(Ok(())),
        };
        opened.map_err(|error| match error.kind() {
            io::ErrorKind::StorageFull
            | io::ErrorKind::FileTooLarge
            | io::ErrorKind::QuotaExceeded => checkpoint.cannot_save(error),
            _ => checkpoint.refusal(error),
        })?;
        let own = checkpoint.contents().head.checksum;
        let [checksum] = run.most([own])?;
        if !is_own && (read().is_err() || checkpoint.contents().head.checksum != checksum) {
            let cause = "it is not the file that rank 0 has; choose a folder that all ranks share";
            return Err(checkpoint.refusal(io::Error::other(cause)));
        }
        // None may be reading when rank 0 first replaces it.
        run.wait_for_all()?;
        Ok(checkpoint)
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        lock(&self.contents)
    }

    fn parts(&self) -> Parts {
        Parts::of(&self.path, self.problem)
    }

    fn place_of(&self, job: u128) -> Option<Place> {
        let unfinished = self.contents().head.unfinished.clone();
        unfinished.filter(|&(saved, _)| saved == job).map(|(_, place)| place)
    }

    fn refusal(&self, cause: io::Error) -> Stop {
        let path = self.path.display();
        Stop::within(cause, |cause| {
            Stop::Refused(format!("{path}: cannot use this checkpoint: {cause}"))
        })
    }

    fn cannot_save(&self, cause: io::Error) -> Stop {
        let path = self.path.display();
        Stop::within(cause, |cause| {
            Stop::Disk(format!("{path}: cannot save the checkpoint: {cause}"))
        })
    }

    fn write(&self, unfinished: Option<(u128, State)>) -> io::Result<()> {
        let head = &mut self.contents().head;
        if self.is_own {
            head.write(&self.path, self.problem, unfinished)?;
            self.parts().keep_only(head.generation());
        } else {
            head.version = file::VERSION;
            head.unfinished = match unfinished {
                Some((job, State::Parts(number, sums))) => Some((job, Place::Parts(number, sums))),
                _ => None,
            };
        }
        Ok(())
    }
}

/// A job's place in the run's checkpoint. Without a checkpoint it is never due and holds nothing.
pub(crate) struct Slot<'a> {
    run: &'a Run,
    place: Option<(&'a Checkpoint, u128)>,
}

impl Run {
    fn open_checkpoint(&self) -> Option<&Checkpoint> {
        self.checkpoint.as_deref().filter(|_| HAS_FILES)
    }

    /// The result of `count`, or the one the checkpoint has for the same `job`.
    pub(crate) fn resumable(
        &self,
        job: impl FnOnce() -> Fingerprint,
        count: impl FnOnce(&Slot) -> Result<BigUint, Stop>,
    ) -> Result<BigUint, Stop> {
        let Some(checkpoint) = self.open_checkpoint() else {
            return count(&Slot::none(self));
        };
        let job = job().value();
        if let Some(result) = checkpoint.contents().head.finished.get(&job) {
            if checkpoint.is_old {
                self.meter.note("resumed from", checkpoint.path.display());
            }
            return Ok(result.clone());
        }
        let result = count(&Slot { run: self, place: Some((checkpoint, job)) })?;
        checkpoint.contents().head.finished.insert(job, result.clone());
        Ok(result)
    }

    /// The same for a job of which each rank does a share.
    pub(crate) fn shared_job(
        &self,
        job: impl FnOnce() -> Fingerprint,
        count: impl FnOnce(&Slot) -> Result<BigUint, Stop>,
    ) -> Result<BigUint, Stop> {
        let job = LazyCell::new(job);
        let name = || Fingerprint::clone(&job);
        self.resumable(name, |slot| self.divided(name, || count(slot)))
    }

    pub(crate) fn has_checkpoint(&self) -> bool {
        self.open_checkpoint().is_some()
    }

    /// Whether the checkpoint has the result or the state of `job`.
    pub(crate) fn has_begun(&self, job: impl FnOnce() -> Fingerprint) -> bool {
        self.open_checkpoint().is_some_and(|checkpoint| {
            let job = job().value();
            checkpoint.place_of(job).is_some()
                || checkpoint.contents().head.finished.contains_key(&job)
        })
    }

    /// Does `work` with the checkpoint open, if one was asked for. A file that is damaged or is not
    /// of `task` is refused. At the end it holds only the finished jobs.
    pub(crate) fn saving<T>(
        &self,
        task: impl FnOnce() -> Fingerprint,
        work: impl FnOnce(&Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let Some(path) = &self.checkpoint_path else { return work(self) };
        if !HAS_FILES {
            return Err(Stop::Disk("cannot keep a checkpoint: there are no files".into()));
        }
        let checkpoint = Arc::new(Checkpoint::open(path, task().value(), self)?);
        let result = work(&Self { checkpoint: Some(Arc::clone(&checkpoint)), ..self.unsaved() })?;
        // Another rank may yet fail, and lose its share of the result.
        self.wait_for_all()?;
        // The result is worth more than the file.
        if let Err(error) = checkpoint.write(None) {
            self.meter.remark(checkpoint.cannot_save(error).to_string());
        }
        Ok(result)
    }

    /// For the verbs that save nothing. Going without a checkpoint changes no result.
    pub(crate) fn declining_to_save(&self) -> Self {
        if self.checkpoint_path.is_some() {
            self.meter.remark("no checkpoint was kept: only count and list save their progress");
        }
        self.unsaved()
    }
}

impl<'a> Slot<'a> {
    /// For a job that saves nothing.
    pub fn none(run: &'a Run) -> Self {
        Self { run, place: None }
    }

    fn place(&self) -> Option<(&'a Checkpoint, u128)> {
        self.place.filter(|_| HAS_FILES)
    }

    /// Whether the run has a checkpoint.
    pub fn is_kept(&self) -> bool {
        self.place().is_some()
    }

    /// Whether an earlier run had this checkpoint, though it may have saved nothing.
    pub fn follows_a_run(&self) -> bool {
        self.place().is_some_and(|(checkpoint, _)| checkpoint.is_old)
    }

    /// The format version of the state that `load` reads.
    pub fn version(&self) -> u64 {
        self.place().map_or(file::VERSION, |(checkpoint, _)| checkpoint.contents().head.version)
    }

    /// Whether to save now: the interval has passed, or the run is cancelled and about to stop.
    pub fn is_due(&self) -> bool {
        self.place().is_some_and(|(checkpoint, _)| {
            let late = checkpoint.contents().next_save.is_some_and(|next| Instant::now() >= next);
            late || self.run.check().is_err()
        })
    }

    /// What `read` makes of the state last saved, if there is one, for a job that ranks do not share. It
    /// may fail with a [`Stop`] inside its error.
    pub fn load<T>(
        &self,
        read: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Result<Option<T>, Stop> {
        let (mut read, mut loaded) = (Some(read), None);
        self.load_shares(&mut |input, _| {
            loaded = Some(read.take().ok_or_else(nonsense)?(input)?);
            Ok(())
        })?;
        Ok(loaded)
    }

    /// Shows `read` each part of the state last saved that falls to this rank, with the share of it to keep.
    /// There is at least one, if anything was saved.
    pub fn load_shares(
        &self,
        read: &mut dyn FnMut(&mut dyn Read, Shard) -> io::Result<()>,
    ) -> Result<(), Stop> {
        let Some((checkpoint, job)) = self.place() else { return Ok(()) };
        let (Some(place), run) = (checkpoint.place_of(job), self.run) else { return Ok(()) };
        run.meter().note("resumed from", checkpoint.path.display());
        let load = || match place {
            Place::Within(start) => read(&mut file::state(&checkpoint.path, start)?, run.place()),
            Place::Parts(generation, checksums) => parts::shares(checksums.len(), run.place())
                .try_for_each(|(part, share)| {
                    read(&mut checkpoint.parts().open(generation, part, checksums[part])?, share)
                }),
        };
        run.together(|| Fingerprint::new("load"), || load().map_err(|it| checkpoint.refusal(it)))
    }

    /// Replaces the saved state of a job that ranks do not share with what `write` writes. On failure the
    /// last one stays.
    pub fn save(
        &self,
        mut write: impl FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Stop> {
        self.timed(&mut |checkpoint, job| checkpoint.write(Some((job, State::Own(&mut write)))))
    }

    /// The same where they do. Each writes its share, at the same moment.
    pub fn save_share(
        &self,
        mut write: impl FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Stop> {
        let run = self.run;
        if !run.has_company() {
            return self.save(write);
        }
        self.timed(&mut |checkpoint, job| {
            // After a job that rank 0 saved alone, the ranks remember different files.
            let last = checkpoint.contents().head.generation();
            let [generation] = run.most([last.map_or(0, |last| last + 1)])?;
            let (parts, rank) = (checkpoint.parts(), run.place().index as usize);
            let checksums =
                run.gather(&[parts.write(generation, rank, job, &mut write)?])?.concat();
            checkpoint.write(Some((job, State::Parts(generation, checksums))))?;
            // The next generation must wait until rank 0 has removed the last.
            Ok(run.wait_for_all()?)
        })
    }

    fn timed(&self, save: &mut dyn FnMut(&Checkpoint, u128) -> io::Result<()>) -> Result<(), Stop> {
        let Some((checkpoint, job)) = self.place() else { return Ok(()) };
        let (began, meter) = (Instant::now(), self.run.meter());
        let (saved, took) = (save(checkpoint, job), began.elapsed());
        let interval = checkpoint.interval.unwrap_or(DEFAULT_INTERVAL.max(took * DEFAULT_PATIENCE));
        let mut contents = checkpoint.contents();
        contents.next_save = Instant::now().checked_add(interval);
        contents.saves += 1;
        contents.saving += took;
        meter.note("saves", contents.saves);
        meter.note("seconds saving", format!("{:.4}", contents.saving.as_secs_f64()));
        saved.map_err(|error| checkpoint.cannot_save(error))
    }
}

/// Counts with a checkpoint, in runs that each stop after a small share of the nodes. The share
/// grows, since each run must first prepare the search again, but is never the whole.
#[cfg(test)]
pub(crate) fn in_fits(count: impl Fn(&Run) -> Result<BigUint, Stop>) -> BigUint {
    let (folder, whole) = (tempfile::tempdir().unwrap(), Run::miniature().threads(1));
    count(&whole).unwrap();
    for fit in 0..200 {
        let nodes = whole.nodes() * (2 + 2 * fit as u64).min(80) / 100;
        let run = Run::miniature().threads(1 + fit % 3).node_budget(nodes);
        let run = run.checkpoint(folder.path().join("checkpoint"));
        match run.saving(|| Fingerprint::new("problem"), &count) {
            Err(stop) => assert_eq!(stop, Stop::Budget),
            Ok(count) => {
                assert!(fit > 2, "it was stopped only {fit} times in {} nodes", whole.nodes());
                return count;
            }
        }
    }
    panic!("the count makes no progress")
}
