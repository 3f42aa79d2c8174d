//! What a report says besides its verdict: warnings, the references' disagreements, and the spec
//! that was inferred.

use std::fmt::Write;
use std::sync::atomic::Ordering::Relaxed;

use serde::Serialize;

use crate::contest::hunt::driver::{Counterexample, Driver, Explorer};
use crate::contest::hunt::excerpt;
use crate::contest::hunt::setup::Setup;
use crate::search::{Stop, lock};
use crate::text::figures::counted;

#[derive(Debug, Default, Serialize)]
pub(in crate::contest::hunt) struct Remarks {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    disagreements: Vec<Disagreement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    spec: Option<String>,
}

#[derive(Debug, Serialize)]
struct Disagreement {
    summary: String,
    input: String,
    outputs: Vec<Output>,
}

#[derive(Debug, Serialize)]
struct Output {
    of: String,
    text: String,
}

impl Remarks {
    pub fn new(setup: &Setup, explorer: Option<&Explorer>, mut notes: Vec<String>) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let is_unchecked = explorer.is_some() && setup.generator.is_none() && !setup.can_validate();
        if is_unchecked {
            notes.push("validity is unchecked: new inputs only resemble the tests; --validator would check them".into());
        }
        notes.extend(lock(&setup.jury.notes).iter().cloned());
        // With no validator, an input that a reference fails on is most likely invalid.
        let disputes = lock(&setup.jury.disputes);
        let disagreements = disputes
            .iter()
            .filter(|dispute| !is_unchecked || dispute.outputs.len() > 1)
            .map(|dispute| Disagreement {
                summary: dispute.summary.clone(),
                input: text(&dispute.input),
                outputs: dispute
                    .outputs
                    .iter()
                    .map(|(of, output)| Output { of: of.clone(), text: text(output) })
                    .collect(),
            });
        Self {
            notes,
            disagreements: disagreements.collect(),
            spec: explorer.and_then(Explorer::spec),
        }
    }

    pub fn text(&self) -> String {
        let (mut text, block) = (String::new(), |text: &str| excerpt::block(text.as_bytes()));
        for Disagreement { summary, input, outputs } in &self.disagreements {
            let _ = write!(text, "\n== not counted: {}\ninput:\n{}", block(summary), block(input));
            for Output { of, text: output } in outputs {
                let _ = write!(text, "\n{}:\n{}", block(of).trim_end(), block(output));
            }
        }
        if let Some(spec) = &self.spec {
            let lines: String =
                spec.lines().map(|line| excerpt::escaped(line.as_bytes()) + "\n").collect();
            let _ = write!(
                text,
                "\ninferred spec (save it, correct it, and name it with --input):\n{lines}"
            );
        }
        for (index, note) in self.notes.iter().enumerate() {
            let _ = writeln!(
                text,
                "{}note: {}",
                if index == 0 { "\n" } else { "" },
                excerpt::escaped(note.as_bytes())
            );
        }
        text
    }
}

/// Notes on how one program's hunt went. Refuses a hunt that had nothing valid to try.
pub(super) fn on_the_program(
    driver: &Driver,
    found: &[Counterexample],
) -> Result<Vec<String>, Stop> {
    let (setup, tally) = (driver.setup, &driver.tester.tally);
    let [runs, passed, spoke, invalid, excused] =
        [&tally.runs, &tally.passed, &tally.spoke, &tally.invalid, &tally.excused]
            .map(|count| count.load(Relaxed));
    let mut notes = Vec::new();
    if found.is_empty() && invalid > 0 {
        let objection = lock(&tally.first_objection).clone().unwrap_or_default();
        if runs == 0 {
            return Err(Stop::Refused(format!("no input is valid: {objection}")));
        }
        notes.push(format!("the validator rejected {}", counted(invalid, "input")));
    }
    if found.is_empty() && excused > 0 {
        let runs = counted(excused, "run");
        notes.push(format!(
            "{runs} ran out of time, which is not counted: accepted submissions are slow here too"
        ));
    }
    let uses_streams = setup.jury.input_file.is_none()
        && setup.jury.output_file.is_none()
        && setup.jury.checking.interactor.is_none();
    let advice = || {
        let files = setup
            .hunt
            .own_files()
            .into_iter()
            .filter(|file| file.metadata().is_ok_and(|file| file.len() < 1 << 25));
        let (input, output) =
            files.filter_map(|file| files_mentioned(&std::fs::read(file).ok()?)).next_back()?;
        Some(format!("if it reads {input} and writes {output}, add --files {input},{output}"))
    };
    match found.first() {
        None if uses_streams && passed > 0 && spoke == 0 => {
            let advice = advice()
                .unwrap_or("if the programs use files, name them with --files IN,OUT".into());
            notes.push(format!("every output was empty, so this pass shows little; {advice}"));
        }
        Some(found)
            if uses_streams && (passed == 0 || found.failure.attempt.ran.stdout.is_empty()) =>
        {
            notes.extend(advice().map(|advice| format!("the program names files; {advice}")));
        }
        _ => {}
    }
    Ok(notes)
}

/// The files for input and output that a source or a binary has among its strings, as `-` if there
/// is only one.
fn files_mentioned(bytes: &[u8]) -> Option<(String, String)> {
    let strings = || {
        bytes.split(|byte| b"\"'\0".contains(byte)).filter_map(|string| str::from_utf8(string).ok())
    };
    let named = |ends: [&str; 3]| {
        let is_name = |name: &&str| {
            name.len() > 3
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
        };
        strings()
            .filter(is_name)
            .find(|name| ends.iter().any(|end| name.to_ascii_lowercase().ends_with(end)))
    };
    let (input, output) = (
        named([".in", "input.txt", "in.txt"]),
        named([".out", "output.txt", "out.txt"]).filter(|&name| name != "a.out"),
    );
    input.or(output).map(|_| (input.unwrap_or("-").into(), output.unwrap_or("-").into()))
}
