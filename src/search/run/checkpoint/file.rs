//! The bytes of a checkpoint's file. `docs/formats.md` has the layout.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use num_bigint::BigUint;
use xxhash_rust::xxh3::Xxh3Default;

use crate::search::run::wire::{ReadWire, WriteWire, nonsense};

const MAGIC: &[u8; 18] = b"wantam checkpoint\n";
/// That of a file with a state of its own, or none. One whose state is in parts has the next.
pub(super) const VERSION: u64 = 2;
const CHECKSUM_BYTES: u64 = 16;

pub(super) type WriteState<'a> = &'a mut dyn FnMut(&mut dyn Write) -> io::Result<()>;

/// The results of the finished jobs.
pub(super) type Finished = BTreeMap<u128, BigUint>;

/// Where the state of an unfinished job is.
#[derive(Clone, Debug)]
pub(super) enum Place {
    /// From this byte of the file on.
    Within(u64),
    /// In a file for each rank, of this generation and with these checksums.
    Parts(u64, Vec<u64>),
}

/// What is to be written of an unfinished job.
pub(super) enum State<'a> {
    Own(WriteState<'a>),
    Parts(u64, Vec<u64>),
}

/// All of a file but a state.
#[derive(Debug)]
pub(super) struct Head {
    pub version: u64,
    pub finished: Finished,
    pub unfinished: Option<(u128, Place)>,
    pub checksum: u64,
}

impl Head {
    pub fn empty() -> Self {
        Self { version: VERSION, finished: Finished::new(), unfinished: None, checksum: 0 }
    }

    /// That of the saved state, if it is in parts.
    pub fn generation(&self) -> Option<u64> {
        let Some((_, Place::Parts(generation, _))) = self.unfinished else { return None };
        Some(generation)
    }

    /// Refuses a file that is damaged, or is not of `problem`.
    pub fn read(path: &Path, problem: u128) -> io::Result<Self> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        let mut file = BufReader::with_capacity(1 << 16, file);
        let mut magic = [0; MAGIC.len()];
        if file.read_exact(&mut magic).is_err() || magic != *MAGIC {
            return Err(io::Error::other("it is damaged, or it is not a wantam checkpoint"));
        }
        file.rewind()?;
        let mut summed = Summed(io::sink(), Xxh3Default::new());
        io::copy(&mut (&mut file).take(length - CHECKSUM_BYTES), &mut summed)?;
        let checksum = summed.1.digest128();
        if file.read_wide()? != checksum {
            return Err(io::Error::other("it is damaged: its checksum is wrong"));
        }
        file.seek(io::SeekFrom::Start(MAGIC.len() as u64))?;
        let version = file.read_number()?;
        if !(1..=VERSION + 1).contains(&version) {
            return Err(io::Error::other(format!(
                "its format version, {version}, needs a later wantam"
            )));
        }
        if file.read_wide()? != problem {
            return Err(io::Error::other(
                "it is for another problem, another shard or another list",
            ));
        }
        let mut finished = Finished::new();
        for _ in 0..file.read_number()? {
            finished.insert(file.read_wide()?, file.read_big()?);
        }
        let unfinished = match file.read_number()? {
            0 => None,
            1 => Some((file.read_wide()?, Place::Within(file.stream_position()?))),
            2 => Some((file.read_wide()?, Place::Parts(file.read_number()?, file.read_numbers()?))),
            _ => return Err(nonsense()),
        };
        Ok(Self { version, finished, unfinished, checksum: checksum as u64 })
    }

    /// Writes the finished jobs with `unfinished`, and becomes the head of that file. It replaces the one
    /// at `path` by renaming, so a run that is killed leaves the old file or the new one.
    pub fn write(
        &mut self,
        path: &Path,
        problem: u128,
        unfinished: Option<(u128, State)>,
    ) -> io::Result<()> {
        let draft = super::beside(path, ".partial");
        let file = File::options().write(true).create(true).truncate(false).open(&draft)?;
        if matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            return Err(io::Error::other("another run is writing it"));
        }
        let written = write_draft(&file, problem, &self.finished, unfinished);
        let renamed = written.and_then(|written| std::fs::rename(&draft, path).map(|()| written));
        (self.unfinished, self.checksum) =
            renamed.inspect_err(|_| drop(std::fs::remove_file(&draft)))?;
        self.version = VERSION;
        Ok(())
    }
}

/// Returns where the state is, and the checksum.
fn write_draft(
    file: &File,
    problem: u128,
    finished: &Finished,
    unfinished: Option<(u128, State)>,
) -> io::Result<(Option<(u128, Place)>, u64)> {
    file.set_len(0)?;
    let is_in_parts = matches!(unfinished, Some((_, State::Parts(..))));
    let mut head = MAGIC.to_vec();
    head.write_number(VERSION + u64::from(is_in_parts))?;
    head.write_wide(problem)?;
    head.write_number(finished.len() as u64)?;
    for (&job, count) in finished {
        head.write_wide(job)?;
        head.write_big(count)?;
    }
    head.write_number(u64::from(unfinished.is_some()) + u64::from(is_in_parts))?;
    unfinished.iter().try_for_each(|(job, _)| head.write_wide(*job))?;
    let mut out = BufWriter::with_capacity(1 << 18, Summed(file, Xxh3Default::new()));
    out.write_all(&head)?;
    let place = match unfinished {
        None => None,
        Some((job, State::Own(write))) => {
            write(&mut out)?;
            Some((job, Place::Within(head.len() as u64)))
        }
        Some((job, State::Parts(generation, checksums))) => {
            out.write_number(generation)?;
            out.write_numbers(checksums.iter().copied())?;
            Some((job, Place::Parts(generation, checksums)))
        }
    };
    let Summed(mut file, checksum) = out.into_inner()?;
    file.write_wide(checksum.digest128())?;
    file.sync_all()?;
    Ok((place, checksum.digest128() as u64))
}

/// The state that a file has from the byte `start` on.
pub(super) fn state(path: &Path, start: u64) -> io::Result<impl Read + use<>> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len().saturating_sub(start + CHECKSUM_BYTES);
    file.seek(io::SeekFrom::Start(start))?;
    Ok(BufReader::with_capacity(1 << 16, file.take(length)))
}

/// Passes bytes on, and keeps their checksum.
struct Summed<W>(W, Xxh3Default);

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.write(bytes)?;
        self.1.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
