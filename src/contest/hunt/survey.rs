//! A setter's view of a package: which submissions belie their folders, and the tests to add.

use std::fmt::Write;
use std::sync::atomic::Ordering::Relaxed;

use serde::Serialize;
use serde_json::value::RawValue;

use super::driver::{Driver, Explorer};
use super::report::{Remarks, Report, Verdict, json_line};
use super::setup::Setup;
use super::trial::{Failure, Slowness};
use super::{Stage, parallel};
use crate::contest::package::{Fault, Submission};
use crate::search::Stop;
use crate::text::figures::counted;
use crate::text::harmless;

const READ_THE_STATEMENT: &str = "an accepted submission fails on a new input: \
    if the statement rules that input out, it is the validator that needs mending";

/// What a [`Hunt`](super::Hunt) found in a package's submissions.
#[derive(Debug)]
pub struct Survey {
    lines: Vec<Line>,
    remarks: Remarks,
}

#[derive(Debug)]
struct Line {
    name: String,
    is_accepted: bool,
    belies_its_folder: bool,
    standing: Standing,
}

#[derive(Debug)]
enum Standing {
    NotRun(String),
    /// A stored test, and how it fails that.
    Fails(String, Verdict),
    /// It passes the stored tests.
    Hunted(Box<Report>),
    /// It is accepted and has failed, but so have others: the validator may let too much through.
    Disputed(Box<Report>),
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    remarks: &'a Remarks,
    submissions: Vec<JsonLine<'a>>,
    verdict: &'a str,
}

#[derive(Serialize)]
struct JsonLine<'a> {
    accepted: bool,
    belies: bool,
    error: Option<&'a str>,
    hunt: Option<Box<RawValue>>,
    name: &'a str,
    test: Option<&'a str>,
    verdict: Option<String>,
}

impl Survey {
    pub(super) fn new(setup: &Setup, notify: &(dyn Fn(Stage) + Sync)) -> Result<Self, Stop> {
        let is_chosen = |one: &&Submission| {
            setup.hunt.only.as_ref().is_none_or(|text| {
                one.code.name.contains(text) || one.kind == text.replace('-', "_")
            })
        };
        let mut submissions: Vec<_> = setup.submissions().iter().filter(is_chosen).collect();
        if submissions.is_empty() {
            return Err(Stop::Refused("there is no submission to hunt in".into()));
        }
        // What tells the wrong ones apart is tried on the accepted ones, and last on the one that
        // has given the answers.
        let rank = |one: &Submission| {
            setup
                .references
                .iter()
                .position(|own| own.code.is_some_and(|code| code.name == one.code.name))
        };
        submissions.sort_by_key(|one| (one.claim.is_accepted(), rank(one) == Some(0)));
        let built =
            parallel::map(setup.run.thread_count(), &submissions, &|one| match rank(one) {
                Some(rank) => Ok(Ok(setup.references[rank].program.clone())),
                None => match setup.build(&one.code) {
                    Err(Stop::Refused(cause)) => Ok(Err(cause)),
                    built => built.map(Ok),
                },
            })?;
        let (explorer, mut lines) = (Explorer::new(setup)?, Vec::new());
        for (Submission { code, claim, .. }, program) in submissions.iter().zip(built) {
            notify(Stage::Surveying { done: lines.len(), total: submissions.len() });
            let (name, is_accepted) = (code.name.clone(), claim.is_accepted());
            let line = |standing, belies_its_folder| Line {
                name,
                is_accepted,
                belies_its_folder,
                standing,
            };
            let mut tester = match program {
                Ok(program) => setup.tester(program, Some(&code.path)),
                Err(cause) => {
                    lines.push(line(Standing::NotRun(cause), false));
                    continue;
                }
            };
            if !claim.required.contains(&Fault::TimeLimit) {
                tester.slowness = Slowness::Excused;
            }
            let is_among = |faults: &[Fault], failure: &Failure| {
                failure.attempt.fault().is_some_and(|fault| faults.contains(&fault))
            };
            let decides = |failure: &Failure| {
                is_among(&claim.required, failure) || !is_among(&claim.permitted, failure)
            };
            let driver = Driver::new(setup, &tester, explorer.as_ref(), notify);
            lines.push(match driver.first_failed(&setup.tests, &decides) {
                Ok(Some((_, failure))) if failure.attempt.says("No module named") => line(
                    Standing::NotRun("it imports a module that is not installed".into()),
                    false,
                ),
                Ok(Some((test, failure))) => {
                    let standing = Standing::Fails(
                        setup.tests[test].name.clone(),
                        Verdict::of(&failure.attempt),
                    );
                    line(standing, !is_among(&claim.permitted, &failure))
                }
                Ok(None) if tester.tally.excused.load(Relaxed) > 0 => line(
                    Standing::NotRun("too slow here for a stored test, so it is not judged".into()),
                    false,
                ),
                Ok(None) => {
                    let report = Report::of(driver, false)?.without_remarks();
                    let belies = !claim.required.is_empty() || report.verdict() != Verdict::Pass;
                    line(Standing::Hunted(report.into()), belies)
                }
                Err(Stop::Refused(cause)) if !cause.contains("this test is not valid") => {
                    line(Standing::NotRun(cause), false)
                }
                Err(stop) => return Err(stop),
            });
        }
        // A hunt has weighed each failure against the disputes before it. Those after it count too.
        let is_accused = |line: &Line| {
            line.is_accepted
                && line.belies_its_folder
                && matches!(line.standing, Standing::Hunted(_))
        };
        let accused = lines.iter().filter(|line| is_accused(line)).count();
        let reconsider = |line: Line| {
            let is_doubted =
                is_accused(&line) && (accused > 1 || setup.jury.has_dispute_without(&line.name));
            match line.standing {
                Standing::Hunted(report) if is_doubted => {
                    Line { standing: Standing::Disputed(report), belies_its_folder: false, ..line }
                }
                _ => line,
            }
        };
        let mut lines: Vec<_> = lines.into_iter().map(reconsider).collect();
        explorer.iter().try_for_each(Explorer::finish_learning)?;
        lines.sort_by(|a, b| a.name.cmp(&b.name));
        let notes =
            lines.iter().any(is_accused).then(|| READ_THE_STATEMENT.into()).into_iter().collect();
        Ok(Self { lines, remarks: Remarks::new(setup, explorer.as_ref(), notes) })
    }

    /// The submissions that belie their folders: accepted ones that are wrong, and wrong ones that
    /// the stored tests let through or that fail in another way.
    pub fn belying(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().filter(|line| line.belies_its_folder).map(|line| line.name.as_str())
    }

    /// The hunt in each submission that passes the stored tests. Its failing input, if there is one,
    /// is a test to add.
    pub fn hunts(&self) -> impl Iterator<Item = (&str, &Report)> {
        self.lines.iter().filter_map(|line| match &line.standing {
            Standing::Hunted(report) => Some((line.name.as_str(), &**report)),
            _ => None,
        })
    }

    /// The survey for people.
    pub fn text(&self) -> String {
        let belying = self.belying().count();
        let mut text = match belying {
            0 => "no submission belies its folder\n\n".into(),
            1 => format!(
                "1 of {} belies its folder\n\n",
                counted(self.lines.len() as u64, "submission")
            ),
            _ => format!("{belying} of {} submissions belie their folders\n\n", self.lines.len()),
        };
        let width = self.lines.iter().map(|line| line.name.chars().count()).max().unwrap_or(0);
        for line in &self.lines {
            let standing = match &line.standing {
                Standing::NotRun(cause) => format!(
                    "not run: {}",
                    cause.lines().next().unwrap_or_default().trim_end_matches(':')
                ),
                Standing::Fails(test, verdict) => format!("{verdict} on {test}"),
                Standing::Disputed(_) => {
                    "not counted: it differs from the others, but they differ too".into()
                }
                Standing::Hunted(report) => match (report.verdict(), line.belies_its_folder) {
                    (Verdict::Pass, false) if report.is_unchecked() => {
                        "passes the tests; no other accepted submission can check more".into()
                    }
                    (Verdict::Pass, false) => "passed".into(),
                    (Verdict::Pass, true) => "passes the tests, and no failure was found".into(),
                    (verdict, _) => format!("passes the tests, but not a new one: {verdict}"),
                },
            };
            let mark = if line.belies_its_folder { '!' } else { ' ' };
            let _ =
                writeln!(text, "{}", harmless(&format!("{mark} {:width$}  {standing}", line.name)));
        }
        for (name, report) in self.hunts().filter(|(_, report)| report.verdict() != Verdict::Pass) {
            let _ = write!(text, "\n== {}: {}", harmless(name), report.text(|_| String::new()));
        }
        let mut has_disputed = false;
        for line in &self.lines {
            if let Standing::Disputed(report) = &line.standing {
                has_disputed = true;
                let _ = write!(
                    text,
                    "\n== not counted, {}: {}",
                    harmless(&line.name),
                    report.text(|_| String::new())
                );
            }
        }
        // The remarks have this advice only while an accusation stands, and then none is disputed.
        if has_disputed {
            let _ = writeln!(text, "\nnote: {READ_THE_STATEMENT}");
        }
        text + &self.remarks.text()
    }

    /// The survey as a line of JSON, as `wantam stress --json` prints it.
    pub fn json(&self) -> String {
        let submissions = self.lines.iter().map(Line::json).collect();
        let verdict = if self.belying().next().is_some() { "belied" } else { "pass" };
        json_line(&Json { remarks: &self.remarks, submissions, verdict })
    }
}

impl Line {
    fn json(&self) -> JsonLine<'_> {
        let (error, test, verdict, hunt) = match &self.standing {
            Standing::NotRun(cause) => (Some(cause.as_str()), None, None, None),
            Standing::Fails(test, verdict) => (None, Some(test.as_str()), Some(*verdict), None),
            Standing::Hunted(report) | Standing::Disputed(report) => {
                (None, None, Some(report.verdict()), RawValue::from_string(report.json()).ok())
            }
        };
        let is_disputed = matches!(self.standing, Standing::Disputed(_));
        let verdict = verdict
            .map(|verdict| if is_disputed { "disputed".into() } else { verdict.to_string() });
        JsonLine {
            accepted: self.is_accepted,
            belies: self.belies_its_folder,
            error,
            hunt,
            name: &self.name,
            test,
            verdict,
        }
    }
}
