//! A person's own backtracking, written in Python, as a `Problem`.
//!
//! It is searched on the caller's thread, which keeps the GIL. `Problem`'s methods cannot fail, so an
//! exception unwinds through the search to `guarded`, which raises it again.

use std::cell::RefCell;
use std::fmt;
use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::Arc;

use pyo3::intern;
use pyo3::prelude::*;
use wantam::BigUint;
use wantam::render::trace::Trace;
use wantam::search::{self, Cell, Grid, Picture, Problem, Search, audit};

use crate::cover::Numbering;
use crate::errors::{Mistake, Raise, guarded};
use crate::family::{View, budget_of};
use crate::run::{NAP, Run};

fn call<T>(code: impl FnOnce(Python<'_>) -> PyResult<T>) -> T {
    Python::attach(code).unwrap_or_else(|exception| resume_unwind(Box::new(exception)))
}

#[derive(Clone)]
pub struct Choice(Arc<Py<PyAny>>);

impl fmt::Debug for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&call(|py| Ok(self.0.bind(py).repr()?.to_string())))
    }
}

/// Holds a `wantam._backtracking.State`.
#[pyclass(frozen, module = "wantam._native")]
pub struct Backtracking(Py<PyAny>);

impl Clone for Backtracking {
    fn clone(&self) -> Self {
        Self(call(|py| self.0.call_method0(py, "copy")))
    }
}

impl PartialEq for Backtracking {
    fn eq(&self, other: &Self) -> bool {
        call(|py| self.0.bind(py).eq(&other.0))
    }
}

impl fmt::Debug for Backtracking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&call(|py| Ok(self.0.bind(py).repr()?.to_string())))
    }
}

#[derive(FromPyObject)]
enum Drawn {
    Text(String),
    /// Rows of one length. An empty cell is `None`.
    Rows(Vec<Vec<Option<String>>>),
}

impl Problem for Backtracking {
    type Choice = Choice;

    fn choices(&self) -> impl Iterator<Item = Choice> {
        let choices: Vec<Choice> = call(|py| {
            let choices = self.0.bind(py).call_method0(intern!(py, "choices"))?.try_iter()?;
            choices.map(|choice| Ok(Choice(Arc::new(choice?.unbind())))).collect()
        });
        choices.into_iter()
    }

    fn make(&mut self, choice: Choice) {
        call(|py| self.0.call_method1(py, intern!(py, "make"), (&*choice.0,)).map(drop));
    }

    fn undo(&mut self, choice: Choice) {
        call(|py| self.0.call_method1(py, intern!(py, "undo"), (&*choice.0,)).map(drop));
    }

    fn is_answer(&self) -> bool {
        call(|py| self.0.call_method0(py, intern!(py, "is_answer"))?.is_truthy(py))
    }

    fn picture(&self) -> Option<Picture> {
        Some(
            match call(|py| self.0.bind(py).call_method0("picture")?.extract::<Option<Drawn>>())? {
                Drawn::Text(text) => Picture::Text(text),
                Drawn::Rows(rows) => {
                    let cells = rows
                        .iter()
                        .flatten()
                        .map(|cell| cell.clone().map_or(Cell::Empty, Cell::Label));
                    Picture::Grid(Grid::new(rows.len(), rows.first()?.len(), cells.collect()))
                }
            },
        )
    }

    fn describe(&self, choice: &Choice) -> String {
        call(|py| self.0.bind(py).call_method1("describe", (&*choice.0,))?.extract())
    }

    fn dead_end(&self) -> String {
        call(|py| self.0.bind(py).call_method0("dead_end")?.extract())
    }
}

#[pymethods]
impl Backtracking {
    #[new]
    fn new(state: Py<PyAny>) -> Self {
        Self(state)
    }

    fn count(&self, py: Python<'_>, run: &Run) -> PyResult<BigUint> {
        guarded(|| Search::count(self, &watched(py, run)).raise())
    }

    /// The choices of the first answers.
    fn list(&self, py: Python<'_>, run: &Run, limit: usize) -> PyResult<Vec<Vec<Py<PyAny>>>> {
        let mut answers = Vec::new();
        let keep = |_: &Self, choices: &[Choice]| {
            answers.push(call(|py| Ok(objects(py, choices))));
            if answers.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        guarded(|| self.visit(&watched(py, run), keep).raise())?;
        answers.truncate(limit);
        Ok(answers)
    }

    fn estimate(&self, py: Python<'_>, run: &Run, budget: &str) -> PyResult<(String, String)> {
        let estimate =
            guarded(|| Search::estimate(self, &watched(py, run), budget_of(budget)?).raise())?;
        Ok((estimate.to_string(), estimate.json()))
    }

    fn trace(&self, py: Python<'_>, run: &Run, view: View) -> PyResult<String> {
        guarded(|| view.write(Trace::new(self.clone()), &watched(py, run)))
    }

    /// `identity` takes a state and its choices, and `key` a state.
    fn audit<'py>(
        &self,
        py: Python<'py>,
        identity: Option<Bound<'py, PyAny>>,
        key: Option<Bound<'py, PyAny>>,
        unpruned: Option<&Self>,
    ) -> PyResult<()> {
        let numbering = RefCell::new(Numbering::new(py));
        let number =
            |object: PyResult<Bound<'py, PyAny>>| call(|_| numbering.borrow_mut().number(&object?));
        let checks = || {
            let mut audit = audit(self)?;
            if let Some(identity) = &identity {
                let identity = |state: &Self, choices: &[Choice]| {
                    number(identity.call1((&state.0, objects(py, choices))))
                };
                audit = audit.once(identity)?;
                if let Some(unpruned) = unpruned {
                    audit = audit.pruning(unpruned, identity)?;
                }
            }
            key.map_or(Ok(()), |key| audit.key(|state| number(key.call1((&state.0,)))).map(drop))
        };
        guarded(|| checks().map_err(|mistake| Mistake::new_err(mistake.to_string())))
    }
}

fn objects(py: Python<'_>, choices: &[Choice]) -> Vec<Py<PyAny>> {
    choices.iter().map(|choice| choice.0.clone_ref(py)).collect()
}

/// The run on one thread, showing its own progress.
fn watched(py: Python<'_>, run: &Run) -> search::Run {
    let mut shown = run.shown(py);
    run.for_a_search().threads(1).watch(NAP, move || call(|py| shown.update(py)))
}
