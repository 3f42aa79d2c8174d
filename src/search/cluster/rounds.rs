//! All that ranks say to each other is a *round*: a header from each to each, and then the bytes that the
//! headers announce.
//!
//! Since all rounds are alike, a rank that has failed can join whichever the others have come to, and
//! tell them. They all leave their *scope* with the same stop, and are in step again after it.

use std::io;
use std::sync::Mutex;

use crate::search::run::Fingerprint;
use crate::search::run::wire::{ReadWire, WriteWire};
use crate::search::{Stop, lock};

/// Ranks of unequal versions refuse each other. A change to what they send must change the number.
#[cfg(any(feature = "mpi", test))]
pub(super) const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), ", protocol 2");

/// The one thing that is asked of MPI.
pub(super) trait Network: Send {
    /// Sends each rank its stretch of `sent`, and fills `received` with each one's in turn.
    fn all_to_all(&mut self, sent: (&[u8], &[usize]), received: (&mut [u8], &[usize]));
}

/// It must stay the same in every version, so that ranks can find out that theirs differ.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Header {
    version: u64,
    /// The scope that the sender is in, is opening or is closing; or `FAILED`.
    place: u64,
    /// The bytes for this receiver, and the most for any.
    length: u64,
    longest: u64,
}

const HEADER_BYTES: usize = 32;
const FAILED: u64 = 0;

pub(super) struct Rounds(Mutex<State>);

struct State {
    network: Box<dyn Network>,
    size: usize,
    version: u64,
    /// The most bytes that one call of the network may send or receive.
    limit: usize,
    place: u64,
    /// What all ranks know to have ended the present scope.
    failure: Option<Stop>,
    /// Whether they are out of step for good.
    is_out_of_step: bool,
}

impl Rounds {
    #[cfg(any(feature = "mpi", test))]
    pub fn new(network: Box<dyn Network>, size: usize, version: &str, limit: usize) -> Self {
        let version = Fingerprint::new(version).value() as u64;
        let (place, failure, is_out_of_step) = (1, None, false);
        Self(Mutex::new(State { network, size, version, limit, place, failure, is_out_of_step }))
    }

    /// Gives each rank its message, and returns each one's to this.
    pub fn swap(&self, messages: &[&[u8]]) -> Result<Vec<Vec<u8>>, Stop> {
        let state = &mut *lock(&self.0);
        state.round(state.place, messages)
    }

    /// Does `work` if all ranks have come to a scope of this `name`. It ends alike on all.
    pub fn scope<T>(
        &self,
        name: &Fingerprint,
        work: impl FnOnce() -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let place = |end: &str| name.clone().text(end).value() as u64 | 1;
        let outer = {
            let state = &mut *lock(&self.0);
            state.announce(place("opens"), &[])?;
            std::mem::replace(&mut state.place, place("is open"))
        };
        let outcome = work();
        let state = &mut *lock(&self.0);
        let closed = match &outcome {
            Ok(_) => state.announce(place("closes"), &[]),
            Err(stop) => state.announce(FAILED, &encode(stop)),
        };
        state.place = outer;
        state.failure.take_if(|_| !state.is_out_of_step);
        closed.and(outcome)
    }
}

impl State {
    fn announce(&mut self, place: u64, message: &[u8]) -> Result<(), Stop> {
        self.round(place, &vec![message; self.size]).map(drop)
    }

    fn round(&mut self, place: u64, messages: &[&[u8]]) -> Result<Vec<Vec<u8>>, Stop> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let headers = self.swap_headers(place, messages);
        if let Some(rank) = headers.iter().position(|it| it.version != headers[0].version) {
            return Err(self
                .fail_for_good(format!("rank {rank} runs another version of wantam than rank 0")));
        }
        let failed = Vec::from_iter((0..self.size).filter(|&rank| headers[rank].place == FAILED));
        let stray = headers.iter().position(|it| it.place != headers[0].place);
        if let (Some(rank), []) = (stray, &failed[..]) {
            return Err(self.fail_for_good(format!(
                "rank {rank} is not counting what rank 0 is; give all ranks the same problem, files \
                 and flags"
            )));
        }
        let received = self.swap_bytes(&headers, messages);
        let Some(&first) = failed.first() else { return Ok(received) };
        let who = if failed.len() < self.size { format!("rank {first}: ") } else { String::new() };
        let stop = decode(&received[first], &who).expect("ranks of one version write it alike");
        Err(self.failure.insert(stop).clone())
    }

    fn fail_for_good(&mut self, cause: String) -> Stop {
        self.is_out_of_step = true;
        self.failure.insert(Stop::Refused(cause)).clone()
    }

    fn swap_headers(&mut self, place: u64, messages: &[&[u8]]) -> Vec<Header> {
        let longest = messages.iter().map(|message| message.len() as u64).max().unwrap_or(0);
        let header = |message: &&[u8]| [self.version, place, message.len() as u64, longest];
        let sent = Vec::from_iter(messages.iter().flat_map(header).flat_map(u64::to_le_bytes));
        let (mut received, lengths) = (vec![0; sent.len()], vec![HEADER_BYTES; self.size]);
        self.network.all_to_all((&sent, &lengths), (&mut received, &lengths));
        let header = |words: &[[u8; 8]; 4]| {
            let [version, place, length, longest] = words.map(u64::from_le_bytes);
            Header { version, place, length, longest }
        };
        received.as_chunks().0.as_chunks().0.iter().map(header).collect()
    }

    /// A long message goes in pieces, since MPI counts bytes in 32 bits.
    fn swap_bytes(&mut self, headers: &[Header], messages: &[&[u8]]) -> Vec<Vec<u8>> {
        let longest = headers.iter().map(|header| header.longest as usize).max().unwrap_or(0);
        let (piece, mut whole) = ((self.limit / self.size).max(1), vec![Vec::new(); self.size]);
        for start in (0..longest).step_by(piece) {
            let range = |length: usize| start.min(length)..length.min(start + piece);
            let pieces = Vec::from_iter(messages.iter().map(|it| &it[range(it.len())]));
            let sent = Vec::from_iter(pieces.iter().map(|piece| piece.len()));
            let due = Vec::from_iter(headers.iter().map(|it| range(it.length as usize).len()));
            let mut bytes = vec![0; due.iter().sum()];
            self.network.all_to_all((&pieces.concat(), &sent), (&mut bytes, &due));
            let mut rest = &bytes[..];
            for (message, &length) in whole.iter_mut().zip(&due) {
                message.extend_from_slice(rest.split_off(..length).unwrap_or_default());
            }
        }
        whole
    }
}

fn encode(stop: &Stop) -> Vec<u8> {
    let (numbers, text): (&[u64], &str) = match stop {
        Stop::Cancelled => (&[0], ""),
        Stop::Budget => (&[1], ""),
        &Stop::Memory { needed, allowed } => (&[2, needed, allowed], ""),
        Stop::Disk(cause) => (&[3], cause),
        Stop::Limit(cause) => (&[4], cause),
        Stop::Refused(cause) => (&[5], cause),
        &Stop::Disagreement { modulus, remainders: [first, second], ref route } => {
            (&[6, modulus, first, second], route)
        }
    };
    let mut bytes = Vec::new();
    bytes.write_numbers(numbers.iter().copied()).expect("memory can be written");
    [&bytes, text.as_bytes()].concat()
}

/// `who` goes before its cause.
fn decode(mut bytes: &[u8], who: &str) -> io::Result<Stop> {
    let (numbers, text) = (bytes.read_numbers()?, String::from_utf8_lossy(bytes));
    Ok(match numbers[..] {
        [0] => Stop::Cancelled,
        [1] => Stop::Budget,
        [2, needed, allowed] => Stop::Memory { needed, allowed },
        [3] => Stop::Disk(format!("{who}{text}")),
        [4] => Stop::Limit(format!("{who}{text}")),
        [6, modulus, first, second] => {
            Stop::Disagreement { modulus, remainders: [first, second], route: text.into() }
        }
        _ => Stop::Refused(format!("{who}{text}")),
    })
}
