//! A state in parts, one from each rank, in a folder beside the checkpoint.
//!
//! The parts of a save are a new *generation*. The checkpoint names it only when all are on disk, and the
//! one before is removed only then. A state is the sum of its parts, so any rank may take any of them.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::beside;
use super::file::{self, Head, Place, State, WriteState};
use crate::search::run::{Fingerprint, Shard};

pub(super) struct Parts {
    folder: PathBuf,
    /// Not the checkpoint's, so that no part can pass for the whole.
    problem: u128,
}

impl Parts {
    pub fn of(checkpoint: &Path, problem: u128) -> Self {
        let problem = Fingerprint::new("part").numbers([problem as u64, (problem >> 64) as u64]);
        Self { folder: beside(checkpoint, ".parts"), problem: problem.value() }
    }

    fn path(&self, generation: u64, part: usize) -> PathBuf {
        self.folder.join(format!("{generation}-{part}"))
    }

    /// Returns its checksum.
    pub fn write(
        &self,
        generation: u64,
        part: usize,
        job: u128,
        state: WriteState,
    ) -> io::Result<u64> {
        std::fs::create_dir_all(&self.folder)?;
        let (mut head, state) = (Head::empty(), Some((job, State::Own(state))));
        head.write(&self.path(generation, part), self.problem, state)?;
        Ok(head.checksum)
    }

    pub fn open(
        &self,
        generation: u64,
        part: usize,
        checksum: u64,
    ) -> io::Result<impl Read + use<>> {
        let path = self.path(generation, part);
        let state = Head::read(&path, self.problem).and_then(|head| match head.unfinished {
            Some((_, Place::Within(start))) if head.checksum == checksum => {
                file::state(&path, start)
            }
            _ => Err(io::Error::other("it is from another save")),
        });
        state.map_err(|cause| io::Error::other(format!("its part {}: {cause}", path.display())))
    }

    /// Removes the parts of every other generation, and the folder if that leaves it empty. What cannot be
    /// removed only takes room.
    pub fn keep_only(&self, generation: Option<u64>) {
        let generation_of = |name: &str| {
            let (generation, part) = name.trim_end_matches(".partial").split_once('-')?;
            part.parse::<u32>().ok().and(generation.parse::<u64>().ok())
        };
        for entry in std::fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let own = entry.file_name().to_str().and_then(generation_of);
            if own.is_some() && own != generation {
                let _ = std::fs::remove_file(entry.path());
            }
        }
        let _ = std::fs::remove_dir(&self.folder);
    }
}

/// Which of so many `parts` the rank at `place` reads, each with the share of it that the rank keeps.
pub(super) fn shares(parts: usize, place: Shard) -> impl Iterator<Item = (usize, Shard)> {
    let (rank, ranks) = (place.index as usize, place.count as usize);
    (rank % parts.max(1)..parts).step_by(ranks).map(move |part| {
        let readers = if parts < ranks { (ranks - part).div_ceil(parts) } else { 1 };
        (part, Shard { index: (rank / parts) as u32, count: readers as u32 })
    })
}

#[test]
fn each_share_of_each_part_is_read_once() {
    for (parts, count) in itertools::iproduct!(1..9, 1..9) {
        let mut holders = vec![[0; 50]; parts];
        for (part, share) in (0..count).flat_map(|index| shares(parts, Shard { index, count })) {
            (0..50).filter(|&at| share.holds(at as u64)).for_each(|at| holders[part][at] += 1);
        }
        assert_eq!(holders, vec![[1; 50]; parts], "{count} ranks");
    }
}
