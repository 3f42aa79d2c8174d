//! How near the cases that were tried came to the limits on their lengths.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::contest::hunt::format::Format;
use crate::contest::hunt::parsed::Parsed;
use crate::families::inputs::domain::Domain;
use crate::families::inputs::spec::Slot;
use crate::search::lock;

#[derive(Default)]
pub(in crate::contest::hunt) struct Reached(Mutex<BTreeMap<Slot, Length>>);

#[derive(Clone, Copy)]
struct Length {
    greatest: i64,
    /// The most that earlier values ever allowed. If those fell short, they are named instead.
    limit: i64,
}

impl Reached {
    /// Notes the longest of the cases, which takes one reading of it.
    pub fn note(&self, format: &Format, cases: &[String]) {
        let Some(case) = cases.iter().max_by_key(|case| case.len()) else { return };
        let Ok(parsed) = Parsed::read(format.spec, format.case, case, format.run) else { return };
        let mut lengths = lock(&self.0);
        for entry in
            parsed.entries.iter().filter(|entry| format.spec.slots[entry.draw.slot].is_length)
        {
            if let Domain::Number(span) = entry.domain {
                let (greatest, limit) = (entry.values[0], span.high);
                let known = lengths.entry(entry.draw.slot).or_insert(Length { greatest, limit });
                *known = Length {
                    greatest: known.greatest.max(greatest),
                    limit: known.limit.max(limit),
                };
            }
        }
    }

    /// A line such as `n reached 7 of 500` for each length that no noted case took to its limit.
    pub fn missed(&self, format: &Format) -> Vec<String> {
        let line = |(&slot, &Length { greatest, limit }): (&Slot, &Length)| {
            let name = &format.spec.slots[slot].name;
            (greatest < limit).then(|| format!("{name} reached {greatest} of {limit}"))
        };
        lock(&self.0).iter().filter_map(line).collect()
    }
}
