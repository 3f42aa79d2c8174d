#[derive(clap::Args)]
pub(in crate::cli) struct Estimate {}

impl Estimate {
    pub fn run(self) -> crate::cli::exit::Outcome {
        Err(crate::text::InputError::new("not built yet").into())
    }
}
