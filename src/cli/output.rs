//! Answers on their way to stdout.

use std::io::{self, Write};
use std::ops::ControlFlow;

use clap::Args;

use crate::families::Answer;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputFlags {
    /// One JSON object a line
    #[arg(long, global = true)]
    json: bool,
}

/// Writes answers in the form the flags ask for.
pub(super) struct Printer {
    json: bool,
    buffer: Vec<u8>,
    error: Option<io::Error>,
}

impl Printer {
    pub fn new(flags: &OutputFlags) -> Self {
        Self { json: flags.json, buffer: Vec::new(), error: None }
    }

    /// Whether answers go out as their plain text, so that `text` may stand in for `answer`.
    pub fn is_plain(&self) -> bool {
        !self.json
    }

    pub fn answer(&mut self, answer: &dyn Answer) -> ControlFlow<()> {
        if self.json {
            self.buffer.extend_from_slice(answer.json().as_bytes());
            self.buffer.push(b'\n');
        } else {
            answer.write_text(&mut self.buffer);
        }
        if self.buffer.len() < 1 << 16 {
            return ControlFlow::Continue(());
        }
        self.text(&[])
    }

    /// Writes whatever is waiting, then the plain text of some answers.
    pub fn text(&mut self, text: &[u8]) -> ControlFlow<()> {
        let mut out = io::stdout().lock();
        let written = out.write_all(&self.buffer).and_then(|()| out.write_all(text));
        self.buffer.clear();
        match written {
            Ok(()) => ControlFlow::Continue(()),
            Err(error) => {
                self.error = Some(error);
                ControlFlow::Break(())
            }
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        let _ = self.text(&[]);
        self.error.map_or_else(|| io::stdout().flush(), Err)
    }
}
