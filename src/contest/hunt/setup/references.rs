//! Building the references, trying them on the stored tests, and choosing those of each program.

use super::{Reference, Setup};
use crate::contest::hunt::program::{Builder, Program};
use crate::contest::hunt::trial::{Slowness, Tester, with_stderr};
use crate::contest::hunt::{excerpt, parallel};
use crate::contest::package::{Code, Submission};
use crate::search::Stop;
use std::path::Path;
use std::time::Duration;

/// A reference is run on stored tests, shortest first, until it has used this much time.
const VETTING_TIME: Duration = Duration::from_secs(2);

impl Setup<'_> {
    /// A reference that the user names must be right. One of a package's is merely left out.
    pub(super) fn gather_references(&mut self) -> Result<(), Stop> {
        let (hunt, threads) = (self.hunt, self.run.thread_count());
        let mut timed = parallel::map(threads, &hunt.references, &|line| {
            let role = if hunt.references.len() == 1 {
                "the reference".into()
            } else {
                format!("the reference {line}")
            };
            let program = hunt.builder(self.jury.runner).line(&role, line)?;
            Ok(Ok((self.vet(&program)?, Reference { program, code: None })))
        })?;
        let accepted: Vec<_> = self
            .submissions()
            .iter()
            .filter(|one| timed.is_empty() && one.claim.is_accepted())
            .collect();
        timed.extend(parallel::map(threads, &accepted, &|&Submission { code, .. }| match self
            .build(code)
            .and_then(|program| Ok((self.vet(&program)?, Reference { program, code: Some(code) })))
        {
            Err(Stop::Refused(cause)) => Ok(Err((&code.name, cause))),
            other => other.map(Ok),
        })?);
        if let (Some(Err((_, cause))), true) = (timed.first(), timed.iter().all(Result::is_err)) {
            return Err(Stop::Refused(format!(
                "no accepted submission can serve as a reference: {cause}"
            )));
        }
        for (name, cause) in timed
            .iter()
            .filter_map(|timed| timed.as_ref().err())
            .filter(|_| !hunt.command.is_empty())
        {
            let cause = cause.lines().next().unwrap_or_default().trim_end_matches(':');
            self.jury.note(format!("{name} is left out of the references: {cause}"));
        }
        let mut timed: Vec<_> = timed.into_iter().flatten().collect();
        timed.sort_by_key(|(time, _)| *time);
        self.references = timed.into_iter().map(|(_, reference)| reference).collect();
        Ok(())
    }

    /// Runs a reference on the stored tests. Returns the least time that one of them took it, with
    /// a penalty for an interpreted language, which tells only on large inputs.
    fn vet(&self, reference: &Program) -> Result<Duration, Stop> {
        let (jury, mut times) = (&self.jury, Vec::new());
        for test in &self.tests {
            let (input, answer) = self.read(test)?;
            let mut attempt =
                jury.execute(reference, true, &input, jury.helper_limits(), &|| true)?;
            if attempt.fault().is_none() && jury.checking.interactor.is_none() {
                let own = attempt.ran.stdout.clone();
                jury.assess(&mut attempt, &input, answer.as_deref().or(Some(&own)))?;
            }
            if attempt.is_slow() && !times.is_empty() {
                break;
            } else if attempt.fault().is_some() {
                let mut message =
                    format!("{} {} on {}", reference.role, attempt.describe(), test.name);
                if let (Some(answer), Some(_)) = (answer, &attempt.difference) {
                    message += &format!(
                        "\nexpected:\n{}got:\n{}",
                        excerpt::block(&answer),
                        excerpt::block(&attempt.ran.stdout)
                    );
                }
                return Err(Stop::Refused(with_stderr(message, &attempt.ran.stderr)));
            }
            if times.is_empty() {
                jury.trust_checkers(&input, &attempt.ran.stdout).map_err(|stop| match stop {
                    Stop::Refused(cause) => Stop::Refused(format!(
                        "the output of {} will not do as an answer file: {cause}",
                        reference.role
                    )),
                    stop => stop,
                })?;
            }
            times.push(attempt.ran.time);
            if times.iter().sum::<Duration>() > VETTING_TIME {
                break;
            }
        }
        let penalty =
            Duration::from_millis(if reference.is_warm() && !times.is_empty() { 20 } else { 0 });
        Ok(times.into_iter().min().unwrap_or_default() + penalty)
    }

    /// The trials of the program that the user has named.
    pub fn tester_of_command(&self) -> Result<Tester<'_>, Stop> {
        let hunt = self.hunt;
        let builder = Builder {
            sanitize: hunt.sanitize,
            memory: hunt.memory_limit,
            ..hunt.builder(self.jury.runner)
        };
        let program = match &hunt.command[..] {
            [line] if line.to_str().is_some_and(|line| line.contains(' ')) => {
                builder.line("the program", &line.to_string_lossy())?
            }
            words => builder.words("the program", words.to_vec())?,
        };
        Ok(self.tester(program, hunt.own_files().last().map(AsRef::as_ref)))
    }

    /// The trials of a program that is made from `source`. If that is an accepted submission, it is
    /// no witness for itself, and it takes two others to outweigh it.
    pub fn tester(&self, program: Program, source: Option<&Path>) -> Tester<'_> {
        let text = source.and_then(|source| std::fs::read(source).ok());
        let is_itself = |code: &Code| {
            Some(&*code.path) == source
                || (text.is_some() && std::fs::read(&code.path).ok() == text)
        };
        let is_accepted =
            self.submissions().iter().any(|one| one.claim.is_accepted() && is_itself(&one.code));
        let others = || self.references.iter().filter(|other| !other.code.is_some_and(is_itself));
        let is_kindred = |code: &Code| code.path.extension() == source.and_then(Path::extension);
        let mut baselines: Vec<_> = others()
            .filter(|other| other.code.is_some_and(is_kindred))
            .map(|other| &other.program)
            .collect();
        if baselines.is_empty() {
            baselines
                .extend(others().find(|other| other.code.is_some()).map(|other| &other.program));
        }
        let references: Vec<_> = others().map(|other| &other.program).collect();
        Tester {
            jury: &self.jury,
            program,
            witnesses: if is_accepted
                && self.hunt.references.is_empty()
                && self.jury.checking.interactor.is_none()
            {
                2
            } else {
                1
            },
            slowness: if is_accepted { Slowness::Excused } else { Slowness::Beside(baselines) },
            is_forgiving: references.len() > 1
                || !self.tests.is_empty()
                || self.hunt.package.is_some(),
            references,
            asks_first_only: false.into(),
            known: Vec::new().into(),
            found_at: std::time::Instant::now().into(),
            tally: Default::default(),
        }
    }
}
