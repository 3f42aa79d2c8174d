//! Rust's errors as the package's exceptions.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::import_exception;
use pyo3::prelude::*;
use wantam::search::Stop;

import_exception!(wantam._errors, InputError);
import_exception!(wantam._errors, LimitError);
import_exception!(wantam._errors, VerificationError);
import_exception!(wantam._errors, InternalError);
import_exception!(wantam._errors, Mistake);

pub trait Raise<T> {
    fn raise(self) -> PyResult<T>;
}

impl<T> Raise<T> for Result<T, wantam::text::InputError> {
    fn raise(self) -> PyResult<T> {
        self.map_err(|error| InputError::new_err(format!("{error:#}")))
    }
}

impl<T> Raise<T> for Result<T, Stop> {
    fn raise(self) -> PyResult<T> {
        self.map_err(|stop| match stop {
            Stop::Refused(cause) => InputError::new_err(cause),
            Stop::Budget => LimitError::new_err("the time limit has passed"),
            Stop::Disagreement { .. } => VerificationError::new_err(stop.to_string()),
            _ => LimitError::new_err(stop.to_string()),
        })
    }
}

impl<T> Raise<T> for std::io::Result<T> {
    fn raise(self) -> PyResult<T> {
        self.or_else(|error| Err::<T, Stop>(error.downcast()?).raise())
    }
}

/// Turns a panic into an ordinary exception. One that carries an exception gives that back.
pub fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        Err(panic.downcast::<PyErr>().map_or_else(
            |panic| {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
                InternalError::new_err(format!("a fault in wantam itself: {text}"))
            },
            |exception| *exception,
        ))
    })
}
