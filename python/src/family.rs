//! A family that has been read, and its verbs.

use std::ffi::OsString;
use std::sync::Arc;

use pyo3::prelude::*;
use wantam::BigUint;
use wantam::families::{self, Arguments, Family as _, Selection};
use wantam::graph::Graph;
use wantam::render::trace::{Comparison, Form, Trace};
use wantam::search::{self, Probing, Shard};
use wantam::text::{Source, parse_time};

use crate::answers::Answers;
use crate::cover;
use crate::errors::{InputError, Raise, guarded};
use crate::run::Run;

#[derive(FromPyObject)]
enum Given {
    Switch(#[expect(dead_code, reason = "only its type matters")] bool),
    Typed(OsString),
    /// Its name in messages, and its text.
    Source(String, String),
    /// The names of its vertices, and its edges.
    Graph(Vec<String>, Vec<(usize, usize)>),
}

#[pyclass(frozen, module = "wantam._native")]
pub struct Family(Arc<Box<dyn families::Family>>);

#[pymethods]
impl Family {
    #[new]
    fn new(py: Python<'_>, name: &str, given: Vec<(String, Given)>) -> PyResult<Self> {
        let give = |so_far: Arguments, (name, given): (String, Given)| {
            Ok(match given {
                Given::Switch(_) => so_far.switch(&name),
                Given::Typed(typed) => so_far.with(&name, typed),
                Given::Source(title, text) => so_far.with_source(&name, Source::new(title, &text)),
                Given::Graph(names, edges) => {
                    so_far.with_graph(&name, Graph::with_names(names, edges)?)
                }
            })
        };
        let read = || given.into_iter().try_fold(Arguments::new(name), give)?.read();
        Ok(Self(Arc::new(py.detach(|| guarded(|| read().raise()))?)))
    }

    #[staticmethod]
    fn cover(
        options: &Bound<'_, PyAny>,
        primary: Option<Vec<Bound<'_, PyAny>>>,
        secondary: Vec<Bound<'_, PyAny>>,
        multiplicities: Vec<(Bound<'_, PyAny>, u32, u32)>,
    ) -> PyResult<Self> {
        let covers = guarded(|| cover::build(options, primary, &secondary, &multiplicities))?;
        Ok(Self(Arc::new(Box::new(covers))))
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(ToString::to_string).collect()
    }

    fn count(&self, py: Python<'_>, run: &Run) -> PyResult<BigUint> {
        self.perform(py, run, |family, run| family.count(run).raise())
    }

    fn count_shard(&self, py: Python<'_>, run: &Run, shard: &str) -> PyResult<String> {
        let shard = shard.parse::<Shard>().raise()?;
        self.perform(py, run, move |family, run| {
            Ok(family.count_shard(run, shard).raise()?.to_string())
        })
    }

    fn find(&self, run: Py<Run>) -> PyResult<Answers> {
        self.select(run, Selection::one())
    }

    fn list(
        &self,
        run: Py<Run>,
        skip: BigUint,
        limit: Option<u64>,
        shard: Option<&str>,
    ) -> PyResult<Answers> {
        let selection = limit.into_iter().fold(Selection::all().skip(skip), Selection::limit);
        let shard = shard.map(str::parse::<Shard>).transpose().raise()?;
        self.select(run, shard.into_iter().fold(selection, Selection::shard))
    }

    fn sample(&self, run: Py<Run>, draws: u64, seed: u64) -> PyResult<Answers> {
        self.select(run, Selection::sample(draws, seed))
    }

    /// The report for people, and its JSON.
    fn estimate(
        &self,
        py: Python<'_>,
        run: &Run,
        budget: &str,
        seed: u64,
    ) -> PyResult<(String, String)> {
        let probing = Probing::new(budget_of(budget)?).seed(seed);
        let estimate =
            self.perform(py, run, move |family, run| family.estimate_by(run, probing).raise())?;
        Ok((estimate.to_string(), estimate.json()))
    }

    fn trace(
        &self,
        py: Python<'_>,
        run: &Run,
        view: View,
        in_every_order: bool,
    ) -> PyResult<String> {
        self.perform(py, run, move |family, run| {
            let trace = if in_every_order {
                Trace::in_every_order(family)
            } else {
                Trace::of_family(family)
            };
            view.write(
                trace.ok_or_else(|| {
                    InputError::new_err("this problem has no such search to trace")
                })?,
                run,
            )
        })
    }

    fn compare(&self, py: Python<'_>, run: &Run, view: View) -> PyResult<String> {
        self.perform(py, run, move |family, run| {
            let comparison = Comparison::of(family, run, view.limit).raise()?;
            if view.html {
                comparison.html(family, run, &view.title).raise()
            } else {
                Ok(comparison.to_string())
            }
        })
    }

    fn export(&self, py: Python<'_>, run: &Run) -> PyResult<String> {
        self.perform(py, run, |family, run| written(|out| family.export(run, out)))
    }
}

impl Family {
    fn perform<T: Send + 'static>(
        &self,
        py: Python<'_>,
        run: &Run,
        verb: impl FnOnce(&dyn families::Family, &search::Run) -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        let family = Arc::clone(&self.0);
        run.in_the_background(py, move |run| verb(&**family, run))
    }

    fn select(&self, run: Py<Run>, selection: Selection) -> PyResult<Answers> {
        let answers = guarded(|| Ok(self.0.answers(&run.get().for_a_search(), selection)))?;
        Ok(Answers::new(answers, run))
    }
}

/// How to show a trace.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct View {
    title: String,
    html: bool,
    limit: Option<u64>,
}

impl View {
    pub fn write(&self, trace: Trace, run: &search::Run) -> PyResult<String> {
        let trace = self.limit.into_iter().fold(trace.title(&self.title), Trace::limit);
        written(|out| {
            trace.write(run, if self.html { Form::Html } else { Form::Plain }, out).map(drop)
        })
    }
}

pub fn budget_of(text: &str) -> PyResult<std::time::Duration> {
    let fault = || InputError::new_err("the budget must be a time from 1ms to 24h");
    parse_time(text, 1e-3..=86_400.0).ok_or_else(fault)
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> PyResult<String> {
    let mut out = Vec::new();
    write(&mut out).raise()?;
    Ok(String::from_utf8_lossy(&out).into_owned())
}
