#[derive(clap::Args)]
pub(in crate::cli) struct Stress {}

impl Stress {
    pub fn run(self) -> crate::cli::exit::Outcome {
        Err(crate::text::InputError::new("not built yet").into())
    }
}
