//! From what the user has named to a jury that is ready: programs are built, stored tests are
//! validated, and references that fail them are found out.

mod jury;
mod references;

use std::path::PathBuf;
use std::sync::Arc;

use super::format::Format;
use super::process::Runner;
use super::program::{Builder, GENERATOR, Program, is_standard};
use super::sample::Scale;
use super::schedule::{pack_at, usual_count};
use super::shape::{Clues, Role};
use super::trial::Jury;
use super::{Hunt, Stage, builtin, parallel};
use crate::contest::package::{Code, Submission, Test, entries};
use crate::families::inputs::Inputs;
use crate::search::{Random, Run, Stop};
use crate::text::InputError;

/// The stored tests that are varied: the shortest few. An only one may be ten times as long.
const MAX_EXAMPLES: usize = 60;
const EXAMPLE_BYTES: u64 = 20_000;

pub(super) struct Setup<'a> {
    pub hunt: &'a Hunt,
    pub run: &'a Run,
    pub jury: Jury<'a>,
    /// The quickest first.
    pub references: Vec<Reference<'a>>,
    pub generator: Option<Program>,
    pub inputs: Option<Inputs>,
    /// The spec with ever narrower ranges.
    narrowed: Vec<Inputs>,
    /// The shortest first.
    pub tests: Vec<Test>,
    /// The inputs and answers of the shortest.
    pub examples: Vec<(String, Vec<u8>)>,
    pub clues: Arc<Clues>,
}

pub(super) struct Reference<'a> {
    pub program: Program,
    /// If it is one of the package's.
    pub code: Option<&'a Code>,
}

fn refused(error: InputError) -> Stop {
    Stop::Refused(format!("{error:#}"))
}

impl Hunt {
    fn check(&self) -> Result<(), Stop> {
        let has_tests = self.package.is_some() || self.tests.is_some();
        let has_inputs = has_tests || self.inputs.is_some() || self.generator.is_some();
        let has_answers = has_tests
            || self.command.is_empty()
            || !self.references.is_empty()
            || self.checker.is_some()
            || self.interactor.is_some();
        if [has_inputs, has_answers] != [self.judge.is_none(); 2] {
            let cause =
                "a hunt needs either a judge alone, or both inputs and a way to check outputs";
            return Err(Stop::Refused(cause.into()));
        }
        match self.standards.iter().find(|word| !is_standard(word)) {
            Some(word) => Err(Stop::Refused(format!(
                "{word} is no standard: name one such as c++17, c11 or java11"
            ))),
            None => Ok(()),
        }
    }

    fn builder<'a>(&'a self, runner: &'a Runner<'a>) -> Builder<'a> {
        let includes = self.package.as_ref().map_or(&[][..], |package| &package.includes);
        Builder { runner, sanitize: false, memory: None, standards: &self.standards, includes }
    }

    /// The files that the program under test may be made of.
    pub(super) fn own_files(&self) -> Vec<PathBuf> {
        self.command.iter().flat_map(|word| files_named(&word.to_string_lossy())).collect()
    }
}

fn files_named(line: &str) -> Vec<PathBuf> {
    let words = [line].into_iter().chain(line.split_whitespace());
    words.map(PathBuf::from).filter(|path| path.is_file()).collect()
}

impl<'a> Setup<'a> {
    pub fn new(
        hunt: &'a Hunt,
        runner: &'a Runner<'a>,
        run: &'a Run,
        notify: &dyn Fn(Stage),
    ) -> Result<Self, Stop> {
        hunt.check()?;
        let all = hunt.package.iter().map(|package| &package.tests).chain(&hunt.tests);
        let mut tests: Vec<Test> = all.flat_map(|tests| tests.list.clone()).collect();
        tests.sort_by_key(|test| test.bytes);
        let inputs = hunt.judge.map(builtin::inputs).or(hunt.inputs.clone());
        if let Some(package) = &hunt.package {
            let lacking = if tests.is_empty() && inputs.is_none() && hunt.generator.is_none() {
                "no test with an input file; add some with --tests, or describe the input with --input"
            } else if hunt.references.is_empty()
                && !package.submissions.iter().any(|one| one.claim.is_accepted())
            {
                "no accepted submission; name a right program with --reference"
            } else {
                ""
            };
            if !lacking.is_empty() {
                return Err(Stop::Refused(format!(
                    "{}: the package has {lacking}",
                    package.folder.display()
                )));
            }
        }
        notify(Stage::Building);
        let jury = hunt.jury(runner, run)?;
        let generator = hunt
            .generator
            .as_ref()
            .map(|line| hunt.builder(runner).line(GENERATOR, line))
            .transpose()?;
        let narrowed = hunt
            .inputs
            .iter()
            .flat_map(|inputs| [5, 10, 30, 200].map(|most| inputs.narrowed(most)))
            .flatten()
            .collect();
        let (references, examples, clues) = Default::default();
        let mut setup = Self {
            hunt,
            run,
            jury,
            references,
            generator,
            inputs,
            narrowed,
            tests,
            examples,
            clues,
        };
        setup.read_examples()?;
        setup.gather_references()?;
        if !setup.examples.is_empty() {
            setup.gather_clues();
        }
        Ok(setup)
    }

    pub fn format(&self) -> Option<Format<'_>> {
        self.inputs
            .as_ref()
            .map(|inputs| Format::new(&inputs.spec, self.hunt.judge.map(builtin::of), self.run))
    }

    /// Cases for `format` whose numbers are all small; none if the spec does not allow that.
    pub fn narrow_pack(&self, format: &Format, number: u64) -> Vec<String> {
        let random = &mut Random::stream(!self.hunt.seed, number);
        let Some(inputs) = self.narrowed.get(random.below(4) as usize) else { return Vec::new() };
        let scale = Scale::Within(3 + random.below(12));
        let mut cases =
            pack_at(&Format::new(&inputs.spec, None, self.run), scale, usual_count(format), random)
                .unwrap_or_default();
        cases.truncate(format.fitting(&cases));
        cases
    }

    /// Whether anything can say which inputs are valid.
    pub fn can_validate(&self) -> bool {
        !self.jury.validators.is_empty()
            || self.inputs.as_ref().is_some_and(|inputs| !inputs.spec.may_repeat)
    }

    /// A test's input and answer.
    pub fn read(&self, test: &Test) -> Result<(Vec<u8>, Option<Vec<u8>>), Stop> {
        Ok((test.input().map_err(refused)?, test.answer().map_err(refused)?))
    }

    pub fn require_valid(&self, test: &Test, input: &[u8]) -> Result<(), Stop> {
        match self.jury.objection(input, usize::MAX, &|| true)? {
            Some(objection) => {
                Err(Stop::Refused(format!("{}: this test is not valid: {objection}", test.name)))
            }
            None => Ok(()),
        }
    }

    fn read_examples(&mut self) -> Result<(), Stop> {
        let short =
            self.tests.iter().take(MAX_EXAMPLES).filter(|test| test.bytes <= EXAMPLE_BYTES).count();
        let tests = &self.tests[..short.max(1).min(self.tests.len())];
        let examples = parallel::map(self.run.thread_count(), tests, &|test| {
            let (input, answer) = self.read(test)?;
            self.require_valid(test, &input)?;
            let Some(input) =
                String::from_utf8(input).ok().filter(|_| test.bytes <= 10 * EXAMPLE_BYTES)
            else {
                return Ok(None);
            };
            // Spaces at the ends of lines, and blank lines at the very end, are seldom meant.
            let trimmed: String =
                input.trim_end().lines().map(|line| line.trim_end().to_owned() + "\n").collect();
            let may_trim = trimmed != input && self.jury.admits(trimmed.as_bytes(), &|| true)?;
            Ok(Some((if may_trim { trimmed } else { input }, answer.unwrap_or_default())))
        })?;
        self.examples = examples.into_iter().flatten().collect();
        // An interactor's answer file tends to be a copy of the input, or else not to matter.
        if let Some((input, answer)) = self.examples.first() {
            self.jury.checking.interactor_answer =
                Some(answer.clone()).filter(|answer| answer != input.as_bytes());
        }
        Ok(())
    }

    pub fn submissions(&self) -> &'a [Submission] {
        self.hunt.package.as_ref().map_or(&[], |package| &package.submissions)
    }

    /// Builds one of the package's submissions.
    pub fn build(&self, code: &Code) -> Result<Program, Stop> {
        self.hunt.builder(self.jury.runner).package_program(
            &code.name,
            &code.path,
            code.language.as_deref(),
        )
    }

    fn gather_clues(&mut self) {
        let (hunt, mut clues) = (self.hunt, Clues::default());
        let mut read = |path: &PathBuf, role| {
            // A library's own constants would drown the problem's.
            let is_own = |file: &PathBuf| {
                file.metadata().is_ok_and(|file| file.len() < 1 << 16)
                    && file.extension().is_none_or(|end| end != "h")
            };
            for file in entries(path, 1)
                .unwrap_or_default()
                .iter()
                .chain([path])
                .filter(|file| is_own(file))
            {
                clues.read(&std::fs::read_to_string(file).unwrap_or_default(), role);
            }
        };
        for (lines, role) in
            [(hunt.validator.as_slice(), Role::Validator), (&hunt.references, Role::Solution)]
        {
            lines.iter().flat_map(|line| files_named(line)).for_each(|file| read(&file, role));
        }
        for code in self.references.iter().filter_map(|reference| reference.code) {
            read(&code.path, Role::Solution);
        }
        if let Some(package) = &hunt.package {
            for validator in &package.validators {
                read(&validator.code.path, Role::Validator);
            }
            package.statements.iter().for_each(|statement| read(statement, Role::Statement));
        }
        if let Some(inputs) = &self.inputs {
            clues.read(inputs.spec.source.text(), Role::Validator);
        }
        self.clues = clues.into();
    }
}
