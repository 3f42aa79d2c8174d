use xxhash_rust::xxh3::Xxh3Default;

/// A 128-bit name for a problem. Stored files carry these, so what a problem feeds it must stay
/// the same on every machine and in every version.
#[derive(Clone)]
pub(crate) struct Fingerprint(Xxh3Default);

impl Fingerprint {
    /// `kind` keeps equal data of different meanings apart.
    pub fn new(kind: &str) -> Self {
        Self(Xxh3Default::new()).text(kind)
    }

    pub fn number(self, number: u64) -> Self {
        self.numbers([number])
    }

    pub fn numbers(mut self, numbers: impl IntoIterator<Item = u64>) -> Self {
        // The hasher is several times as fast on a batch.
        let (mut batch, mut count) = ([[0; 8]; 128], 0);
        for number in numbers {
            batch[count % batch.len()] = number.to_le_bytes();
            count += 1;
            if count % batch.len() == 0 {
                self.0.update(batch.as_flattened());
            }
        }
        self.0.update(batch[..count % batch.len()].as_flattened());
        self.0.update(&(count as u64).to_le_bytes());
        self
    }

    pub fn text(self, text: &str) -> Self {
        let mut extended = self.number(text.len() as u64);
        extended.0.update(text.as_bytes());
        extended
    }

    pub fn value(&self) -> u128 {
        self.0.digest128()
    }
}
