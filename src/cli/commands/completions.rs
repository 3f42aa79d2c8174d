use std::io::{self, Write};

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::Arguments;
use crate::exit::{Done, Outcome};

/// Print a shell's completion script
#[derive(Args)]
#[command(
    after_help = "Example:\n  wantam completions bash > ~/.local/share/bash-completion/completions/wantam"
)]
pub(crate) struct Completions {
    /// The shell to complete in
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Outcome {
        // The generator panics if it cannot write, so it gets a buffer and not a pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "wantam", &mut script);
        io::stdout().write_all(&script)?;
        Ok(Done::Success)
    }
}
