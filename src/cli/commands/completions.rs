#[derive(clap::Args)]
pub(in crate::cli) struct Completions {}

impl Completions {
    pub fn run(self) -> crate::cli::exit::Outcome {
        Err(crate::text::InputError::new("not built yet").into())
    }
}
#[derive(clap::Args)]
pub(in crate::cli) struct Man {}

impl Man {
    pub fn run(self) -> crate::cli::exit::Outcome {
        Err(crate::text::InputError::new("not built yet").into())
    }
}
