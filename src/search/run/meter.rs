use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::search::{Cost, lock};

/// What a search reports while it runs: its progress, and the figures behind `--stats`.
#[derive(Debug, Default)]
pub(crate) struct Meter {
    nodes: AtomicU64,
    answers: AtomicU64,
    /// The bits of an `f64`.
    fraction: AtomicU64,
    standing: Mutex<[Option<Cost>; 2]>,
    notes: Mutex<Vec<(&'static str, String)>>,
    totals: Mutex<BTreeMap<&'static str, u64>>,
    remarks: Mutex<Vec<String>>,
}

impl Meter {
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Returns the new total.
    pub fn add_nodes(&self, nodes: u64) -> u64 {
        self.nodes.fetch_add(nodes, Relaxed).saturating_add(nodes)
    }

    /// The answers met so far. For display only: it may lag.
    pub fn answers(&self) -> u64 {
        self.answers.load(Relaxed)
    }

    pub fn add_answers(&self, answers: u64) {
        self.answers.fetch_add(answers, Relaxed);
    }

    /// The share of the work that is done; 0 while unknown.
    pub fn fraction(&self) -> f64 {
        f64::from_bits(self.fraction.load(Relaxed))
    }

    pub fn set_fraction(&self, fraction: f64) {
        self.fraction.store(fraction.to_bits(), Relaxed);
    }

    /// The best cost met so far, and the bound that is proved.
    pub fn standing(&self) -> [Option<Cost>; 2] {
        *lock(&self.standing)
    }

    pub fn set_standing(&self, best: Option<Cost>, bound: Option<Cost>) {
        *lock(&self.standing) = [best, bound];
    }

    /// Sets the figure `name`, shown by `--stats`.
    pub fn note(&self, name: &'static str, value: impl ToString) {
        let mut notes = lock(&self.notes);
        match notes.iter_mut().find(|(known, _)| *known == name) {
            Some((_, old)) => *old = value.to_string(),
            None => notes.push((name, value.to_string())),
        }
    }

    /// Adds to a running total, for a figure to be made of, and returns it.
    pub fn add_to(&self, total: &'static str, amount: u64) -> u64 {
        *lock(&self.totals).entry(total).and_modify(|sum| *sum += amount).or_insert(amount)
    }

    pub fn has_note(&self, name: &str) -> bool {
        lock(&self.notes).iter().any(|(known, _)| *known == name)
    }

    pub fn notes(&self) -> Vec<(&'static str, String)> {
        lock(&self.notes).clone()
    }

    /// Something the user should be told with the result, such as why the count is 0.
    pub fn remark(&self, remark: impl Into<String>) {
        let (mut remarks, remark) = (lock(&self.remarks), remark.into());
        if !remarks.contains(&remark) {
            remarks.push(remark);
        }
    }

    pub fn take_remarks(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.remarks))
    }

    pub fn remarks(&self) -> Vec<String> {
        lock(&self.remarks).clone()
    }
}
