//! A set of tests from a spec, from the smallest inputs to the extremes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use super::format::Format;
use super::process::Runner;
use super::sample::{EXTREMES, Reached, Scale};
use super::schedule::{Listing, pack_at, usual_count};
use super::setup::Setup;
use super::trial::{Answer, Timing};
use super::{Hunt, parallel};
use crate::families::inputs::Inputs;
use crate::search::{Random, Run, Stop};

/// The draws for one test, before it is left out.
const ATTEMPTS: u64 = 20;
const LONGEST_REACH: f64 = 100_000.0;

/// Takes a test of some kind, unless it is there already or not valid.
type Add<'a> = &'a mut dyn FnMut(&'static str, &[String]) -> Result<bool, Stop>;

/// Tests for a problem, as `wantam generate` writes them.
///
/// ```
/// use wantam::{contest::TestSet, families::inputs::Inputs, search::Run, text::Source};
///
/// let folder = tempfile::tempdir()?;
/// let inputs = Inputs::read(&Source::new("spec", "n in 1..1000\na[n] in 1..9"))?;
/// let written = TestSet::new(inputs).count(10).write(folder.path(), &Run::new())?;
/// assert_eq!(std::fs::read_to_string(&written[0])?, "1\n1\n");
/// assert!(std::fs::read_to_string(&written[9])?.starts_with("1000\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct TestSet {
    hunt: Hunt,
    count: usize,
}

impl TestSet {
    /// Thirty of the spec's inputs.
    pub fn new(inputs: Inputs) -> Self {
        Self {
            hunt: Hunt::new([""; 0]).inputs(inputs).time_limit(Duration::from_secs(60)),
            count: 30,
        }
    }

    /// How many tests to write, if the spec has so many inputs.
    pub fn count(self, count: usize) -> Self {
        Self { count, ..self }
    }

    /// A command, or a source file, that writes each test's answer. It may take a minute for one.
    pub fn reference(self, command: impl Into<String>) -> Self {
        Self { hunt: self.hunt.reference(command), ..self }
    }

    /// A command that must accept each input, with status 0 or 42.
    pub fn validator(self, command: impl Into<String>) -> Self {
        Self { hunt: self.hunt.validator(command), ..self }
    }

    /// Chooses the random inputs. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { hunt: self.hunt.seed(seed), ..self }
    }

    /// Writes `01-smallest.in` and so on into `folder`, with `.ans` files if there is a reference, and
    /// returns the inputs' paths. It overwrites nothing, and writes nothing unless all goes well.
    /// Limits that no test reaches are among the run's remarks.
    ///
    /// With a reference or a validator, it changes this process as [`Hunt::run`] does.
    pub fn write(&self, folder: impl AsRef<Path>, run: &Run) -> Result<Vec<PathBuf>, Stop> {
        let (folder, runner) = (folder.as_ref(), Runner::new(run)?);
        let setup = Setup::new(&self.hunt, &runner, run, &|_| ())?;
        let format = setup.format().expect("there is a spec");
        let tests = self.inputs(&setup, &format)?;
        let answers = match setup.references.first() {
            None => Vec::new(),
            Some(reference) => {
                let tester = setup.tester(reference.program.clone(), None);
                parallel::map(run.thread_count(), &tests, &|(_, input)| {
                    tester.answer(input.as_bytes(), Timing::STRICT, &|| true)
                })?
            }
        };
        let digits = tests.len().to_string().len().max(2);
        let path = |(number, (kind, _)): (usize, &(&str, _))| {
            folder.join(format!("{number:0digits$}-{kind}.in"))
        };
        let paths: Vec<_> = (1..).zip(&tests).map(path).collect();
        let inputs = paths.iter().cloned().zip(tests.iter().map(|(_, input)| input.as_bytes()));
        let answers = paths
            .iter()
            .map(|path| path.with_extension("ans"))
            .zip(answers.iter().filter_map(Answer::text));
        let files: Vec<_> = inputs.chain(answers).collect();
        let cannot = |path: &Path, cause: String| {
            Stop::Refused(format!("cannot write {}: {cause}", path.display()))
        };
        // An answer from an earlier set would pass for that of the new input.
        if let Some(path) = paths
            .iter()
            .flat_map(|path| [path.clone(), path.with_extension("ans")])
            .find(|path| path.exists())
        {
            return Err(cannot(&path, "it is there already".into()));
        }
        std::fs::create_dir_all(folder).map_err(|error| cannot(folder, error.to_string()))?;
        for (path, text) in files {
            std::fs::write(&path, text).map_err(|error| cannot(&path, error.to_string()))?;
        }
        Ok(paths)
    }

    /// A sixth are the smallest, a third are extremes, and the rest grow from one to the other.
    fn inputs(&self, setup: &Setup, format: &Format) -> Result<Vec<(&'static str, String)>, Stop> {
        let (smallest, extreme) = (self.count.div_ceil(6), (self.count + 1) / 3);
        let growing = self.count - smallest - extreme;
        let (mut tests, mut seen, reached) = (Vec::new(), FxHashSet::default(), Reached::default());
        let mut objection = None;
        let mut add = |kind, cases: &[String]| -> Result<bool, Stop> {
            if cases.is_empty() {
                return Ok(false);
            }
            let input = format.pack(cases);
            if !seen.insert(xxh3_128(input.as_bytes())) {
                return Ok(false);
            } else if let Some(said) = setup.jury.objection(input.as_bytes(), 1, &|| true)? {
                objection.get_or_insert(said);
                return Ok(false);
            }
            reached.note(format, cases);
            tests.push((kind, input));
            Ok(true)
        };
        let mut listing = Listing::new(format);
        let mut list = |wanted: usize, add: Add| {
            let mut added = 0;
            for _ in 0..ATTEMPTS as usize * self.count {
                let Some(cases) =
                    (added < wanted).then(|| listing.next_pack()).transpose()?.flatten()
                else {
                    break;
                };
                added += usize::from(add("smallest", &cases)?);
            }
            Ok::<_, Stop>(added)
        };
        let mut added = list(smallest, &mut add)?;
        for index in 0..growing + extreme {
            for attempt in 0..ATTEMPTS {
                let random = &mut Random::stream(self.hunt.seed, index as u64 * ATTEMPTS + attempt);
                let (kind, scale, count) = match index.checked_sub(growing) {
                    None => {
                        let reach = 3.0
                            * (LONGEST_REACH / 3.0).powf((index as f64 / growing as f64).powi(2));
                        ("random", Scale::Within(reach as u64 + attempt), usual_count(format))
                    }
                    // As many cases as allowed.
                    Some(1) if format.most_cases > 1 && attempt == 0 => {
                        ("extreme", Scale::Within(2), format.most_cases)
                    }
                    Some(index) => {
                        ("extreme", Scale::Extreme(index as u64 + attempt * EXTREMES), 1)
                    }
                };
                if add(kind, &pack_at(format, scale, count, random)?)? {
                    added += 1;
                    break;
                }
            }
        }
        list(self.count - added, &mut add)?;
        if tests.is_empty() && self.count > 0 {
            return Err(objection.map_or_else(
                || listing.no_input(),
                |said| Stop::Refused(format!("no input of the spec is valid: {said}")),
            ));
        }
        tests.sort_by_key(|(kind, _)| *kind != "smallest");
        for missed in reached.missed(format) {
            setup.run.meter().remark(format!("short of the limits: {missed}"));
        }
        Ok(tests)
    }
}
