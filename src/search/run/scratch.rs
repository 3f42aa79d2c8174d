//! A file in the scratch folder. It has no name, so the system removes it however the process ends.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use super::{Run, Stop};
use crate::search::lock;

pub(crate) struct Scratch(Mutex<File>);

impl Scratch {
    pub fn new(run: &Run) -> Result<Self, Stop> {
        let folder = run.scratch_folder().expect("only a run with a scratch folder spills");
        run.meter().note("spilled to", folder.display());
        Ok(Self(Mutex::new(tempfile::tempfile_in(folder).map_err(Self::stop)?)))
    }

    /// Returns the byte at which they start.
    pub fn append(&self, bytes: &[u8]) -> Result<u64, Stop> {
        let mut file = lock(&self.0);
        let start = file.seek(SeekFrom::End(0)).map_err(Self::stop)?;
        file.write_all(bytes).map(|()| start).map_err(Self::stop)
    }

    pub fn read(&self, start: u64, bytes: &mut [u8]) -> Result<(), Stop> {
        let mut file = lock(&self.0);
        file.seek(SeekFrom::Start(start)).map_err(Self::stop)?;
        file.read_exact(bytes).map_err(Self::stop)
    }

    /// A failure of the file, or the [`Stop`] that it carries.
    pub fn stop(error: io::Error) -> Stop {
        Stop::within(error, |error| Stop::Disk(format!("cannot use the scratch folder: {error}")))
    }
}
