//! Calling checkers and interactors, by testlib's convention or by Kattis's.

use std::ffi::{OsStr, OsString};
use std::path::MAIN_SEPARATOR_STR;

use tempfile::TempDir;

use super::helper_fault;
use super::jury::{Attempt, Jury};
use crate::contest::Convention;
use crate::contest::hunt::excerpt;
use crate::contest::hunt::parallel::IsWanted;
use crate::contest::hunt::process::{Dialogue, Ending, Party, Ran, Speaker, setup_error};
use crate::contest::hunt::program::{INTERACTOR, Program};
use crate::search::Stop;

pub(in crate::contest::hunt) struct Checking {
    pub checkers: Vec<Program>,
    pub interactor: Option<Program>,
    pub convention: Convention,
    pub arguments: Vec<String>,
    /// The answer file that an interactor gets; `None` for a copy of the input.
    pub interactor_answer: Option<Vec<u8>>,
    /// Kattis's validators say yes with status 42 alone.
    pub is_kattis_package: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Score {
    Full,
    /// From testlib's `quitp`.
    Points(f64),
    /// From testlib's `_pc`.
    Partial(f64),
    Nothing,
}

impl Score {
    /// Whether it is as good as the reference's.
    pub fn matches(self, reference: Self) -> bool {
        match (self, reference) {
            (Self::Points(own), Self::Points(full)) | (Self::Partial(own), Self::Partial(full)) => {
                own >= full - 1e-9 * full.abs()
            }
            _ => false,
        }
    }
}

/// The files of one call.
struct Call {
    folder: TempDir,
    arguments: Vec<OsString>,
}

impl Call {
    fn new(checking: &Checking, texts: [&[u8]; 3]) -> std::io::Result<Self> {
        let folder = tempfile::tempdir()?;
        let [input, output, answer] =
            ["input", "output", "answer"].map(|name| folder.path().join(name).into_os_string());
        for (path, text) in [&input, &output, &answer].into_iter().zip(texts) {
            std::fs::write(path, text)?;
        }
        let mut feedback = folder.path().as_os_str().to_owned();
        feedback.push(MAIN_SEPARATOR_STR);
        let files = match checking.convention {
            Convention::Testlib => [input, output, answer],
            Convention::Kattis => [input, answer, feedback],
        };
        Ok(Self {
            folder,
            arguments: files.into_iter().chain(checking.arguments.iter().map(Into::into)).collect(),
        })
    }

    fn arguments(&self) -> Vec<&OsStr> {
        self.arguments.iter().map(AsRef::as_ref).collect()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.folder.path().join(name)).unwrap_or_default()
    }

    /// The verdict of a checker or an interactor that has ended, and its words.
    fn verdict(
        &self,
        judge: &Program,
        convention: Convention,
        ran: &Ran,
        input: &[u8],
    ) -> Result<(Score, String), Stop> {
        let message = self.read("judgemessage.txt");
        let said =
            if message.is_empty() { [&ran.stdout[..], &ran.stderr].concat() } else { message };
        let amount = |lead: &str| {
            let text = String::from_utf8_lossy(&ran.stderr);
            text.lines()
                .find_map(|line| line.strip_prefix(lead)?.split([' ', ')']).next()?.parse().ok())
        };
        let score = match (convention, ran.ending) {
            (Convention::Kattis, Ending::Exited(42)) => Some(Score::Full),
            (Convention::Kattis, Ending::Exited(43)) => Some(Score::Nothing),
            (Convention::Testlib, Ending::Exited(status)) => {
                (amount("partially correct (").map(Score::Partial)).or(match status {
                    0 => Some(Score::Full),
                    7 => Some(amount("points ").map_or(Score::Nothing, Score::Points)),
                    // Wrong answer, wrong form, extra output, output ends early.
                    1 | 2 | 4 | 8 => Some(Score::Nothing),
                    _ => None,
                })
            }
            _ => None,
        };
        let Some(score) = score else {
            let hint = match (convention, ran.ending) {
                (Convention::Testlib, Ending::Exited(42 | 43)) => {
                    " (Kattis's verdict: add --checker-kind kattis)"
                }
                (Convention::Kattis, Ending::Exited(_)) => " (not 42 or 43)",
                _ => "",
            };
            return Err(helper_fault(judge, &(ran.ending.describe() + hint), input, &said));
        };
        Ok((score, excerpt::block(&said).trim_end().into()))
    }
}

impl Jury<'_> {
    /// `texts` are the input, the output and the answer.
    pub(super) fn check(
        &self,
        checker: &Program,
        texts: [&[u8]; 3],
    ) -> Result<(Score, String), Stop> {
        let (call, convention) =
            (Call::new(&self.checking, texts).map_err(setup_error)?, self.checking.convention);
        let stdin = if convention == Convention::Kattis { texts[1] } else { &[] };
        let ran =
            self.runner.run(checker, &call.arguments(), stdin, self.helper_limits(), &|| true)?;
        call.verdict(checker, convention, &ran, texts[0])
    }

    /// The run's output is what the interactor has written for a checker.
    pub(super) fn converse(
        &self,
        party: Party,
        interactor: &Program,
        input: &[u8],
        is_wanted: IsWanted,
    ) -> Result<Attempt, Stop> {
        let checking = &self.checking;
        let answer = checking.interactor_answer.as_deref().unwrap_or(input);
        let call = Call::new(checking, [input, &[], answer]).map_err(setup_error)?;
        let (arguments, limits) = (&call.arguments(), self.helper_limits());
        let other = Party { program: interactor, arguments, folder: None, limits };
        let Dialogue { program: ran, interactor: judged, lines, first_to_end, is_deadlock } =
            self.runner.converse(party, other, is_wanted)?;
        let ran = Ran { stdout: call.read("output"), ..ran };
        let mut attempt = Attempt { dialogue: Some(lines), is_deadlock, ..Attempt::new(ran) };
        // Whoever fails first is the cause of what happens to the other.
        let has_failed = attempt.fault().is_some() && first_to_end == Speaker::Program;
        if judged.ending == Ending::Abandoned {
            attempt.ran.ending = if has_failed { attempt.ran.ending } else { Ending::Abandoned };
        } else if !has_failed
            && let (Score::Nothing | Score::Partial(_), said) = call.verdict(
                interactor,
                checking.convention,
                &Ran { stdout: Vec::new(), ..judged },
                input,
            )?
        {
            attempt.ran.ending = Ending::Exited(0);
            attempt.reject(INTERACTOR, &said);
        }
        Ok(attempt)
    }
}
