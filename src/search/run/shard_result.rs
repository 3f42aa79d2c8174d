//! The line that a counting shard prints, and the adding up of such lines.

use std::collections::BTreeMap;
use std::fmt;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Fingerprint, Part, Shard};
use crate::search::estimate::words::counted;
use crate::text::{InputError, Source};

const FORMAT: &str = "wantam shard";
const VERSION: u64 = 1;

/// Part of the name of every cut. A version that cuts differently, under the same names, changes it.
const CUTS: &str = "0.1.0";

/// A shard's part of a count. It displays as one line of JSON, which [`merge`] reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShardResult {
    problem: String,
    shard: Shard,
    part: Part,
    title: Option<String>,
}

/// The sum of a search's shards. It displays as what was added up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merged {
    /// The whole count.
    pub count: BigUint,
    shards: u32,
    problem: String,
    title: Option<String>,
}

impl fmt::Display for Merged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shards, problem) = (counted(self.shards.into(), "shard"), &self.problem);
        match &self.title {
            Some(title) => write!(f, "{shards} of {title} (problem {problem:.8})"),
            None => write!(f, "{shards} of problem {problem:.8}"),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Line {
    format: String,
    version: u64,
    shard: u32,
    shards: u32,
    count: String,
    divisor: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    modulus: Option<String>,
    problem: String,
    cut: String,
    checksum: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
}

impl fmt::Display for ShardResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { problem, shard, part, title } = self;
        let line = Line {
            format: FORMAT.into(),
            version: VERSION,
            shard: shard.index,
            shards: shard.count,
            count: part.count.to_string(),
            divisor: part.divisor,
            modulus: part.modulus.as_ref().map(BigUint::to_string),
            problem: problem.clone(),
            cut: part.cut.clone(),
            checksum: self.checksum(),
            title: title.clone(),
        };
        f.write_str(&serde_json::to_string(&line).map_err(|_| fmt::Error)?)
    }
}

impl ShardResult {
    pub(crate) fn new(problem: &Fingerprint, shard: Shard, part: Part) -> Self {
        let cut = Fingerprint::new(CUTS).text(&part.cut).value();
        let part = Part { cut: format!("{:016x}", cut as u64), ..part };
        Self { problem: format!("{:032x}", problem.value()), shard, part, title: None }
    }

    /// Names the problem for people, so that [`merge`] can say what it has added up.
    #[must_use]
    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    fn checksum(&self) -> String {
        let Self { problem, shard, part, .. } = self;
        let sum =
            Fingerprint::new(FORMAT).text(problem).text(&part.cut).text(&part.count.to_string());
        let sum = sum.numbers([shard.index.into(), shard.count.into(), part.divisor]);
        let sum = part.modulus.iter().fold(sum, |sum, modulus| sum.text(&modulus.to_string()));
        format!("{:016x}", sum.value() as u64)
    }

    fn from_json(json: Value) -> Result<Self, String> {
        if json["format"] != FORMAT {
            return Err("this is not the result of `wantam count --shard`".into());
        }
        if let Some(version) = json["version"].as_u64().filter(|&version| version > VERSION) {
            return Err(format!("its format version, {version}, needs a later wantam"));
        }
        let read = |line: Line| {
            let modulus = line.modulus.map(|modulus| modulus.parse()).transpose().ok()?;
            let is_sound = line.version == VERSION && line.divisor > 0;
            let is_sound = is_sound && modulus != Some(BigUint::ZERO);
            let (count, shard) =
                (line.count.parse().ok()?, Shard::new(line.shard, line.shards).ok()?);
            let part = Part { count, divisor: line.divisor, modulus, cut: line.cut };
            let result = Self { problem: line.problem, shard, part, title: line.title };
            (is_sound && line.checksum == result.checksum()).then_some(result)
        };
        let line = serde_json::from_value(json).ok();
        line.and_then(read).ok_or_else(|| "this shard's result is damaged".into())
    }

    /// What sets this apart from the shards that `first` belongs with.
    fn difference(&self, first: &Self) -> Option<String> {
        if self.problem != first.problem {
            Some("is of another problem than".into())
        } else if self.shard.count != first.shard.count {
            Some(format!("is one of {} shards, unlike", self.shard.count))
        } else {
            let (ours, theirs) = (&self.part, &first.part);
            let same = (&ours.cut, ours.divisor, &ours.modulus)
                == (&theirs.cut, theirs.divisor, &theirs.modulus);
            (!same).then(|| "was cut by another engine or version of wantam than".into())
        }
    }
}

/// The results in `source`, each with the place it starts. Other lines, such as a job's messages,
/// are passed over.
fn results(source: &Source) -> Result<Vec<(ShardResult, &str)>, InputError> {
    let (mut found, mut rest) = (Vec::new(), source.text());
    // A brace that opens no JSON object with a field is part of some message.
    let opens = |rest: &str, at: usize| rest[at + 1..].trim_start().starts_with('"');
    while let Some(start) = rest.match_indices('{').map(|(at, _)| at).find(|&at| opens(rest, at)) {
        let place = &rest[start..=start];
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        let Some(Ok(json)) = values.next() else {
            return Err(source.error_at(place, "this shard's result is cut short or damaged"));
        };
        found.push((
            ShardResult::from_json(json).map_err(|cause| source.error_at(place, cause))?,
            place,
        ));
        rest = &rest[start + values.byte_offset()..];
    }
    if found.is_empty() {
        return Err(source.error("it holds no shard's result; did that shard finish?"));
    }
    Ok(found)
}

/// The whole count, if `sources` hold the [`ShardResult`] of each shard of one search exactly once.
/// They may hold other lines too.
pub fn merge(sources: &[Source]) -> Result<Merged, InputError> {
    let mut shards: BTreeMap<u32, (ShardResult, &str)> = BTreeMap::new();
    for source in sources {
        for (result, place) in results(source)? {
            let Shard { index, count } = result.shard;
            let refuse = |cause: String| {
                Err(source.error_at(place, format!("shard {index}/{count} {cause}")))
            };
            if let Some((first, file)) = shards.values().next()
                && let Some(difference) = result.difference(first)
            {
                return refuse(format!(
                    "{difference} shard {}/{} in {file}",
                    first.shard.index, first.shard.count
                ));
            }
            if let Some((_, file)) = shards.insert(index, (result, source.name())) {
                return refuse(format!("is repeated: it is also in {file}"));
            }
        }
    }
    let (first, _) = shards.values().next().ok_or_else(|| InputError::new("no shard was given"))?;
    let (count, absent) = (first.shard.count, first.shard.count as usize - shards.len());
    if absent > 0 {
        let missing = (0..count).filter(|index| !shards.contains_key(index)).take(20);
        let names: Vec<String> = missing.map(|index| format!("{index}/{count}")).collect();
        let more = if absent > names.len() {
            format!(" and {} more", absent - names.len())
        } else {
            String::new()
        };
        let plural = if absent > 1 { "s" } else { "" };
        return Err(InputError::new(format!("missing shard{plural} {}{more}", names.join(", "))));
    }
    let total = Part::total(shards.values().map(|(result, _)| &result.part));
    let total =
        total.ok_or_else(|| InputError::new("the shards do not add up to a whole number"))?;
    let title = shards.values().find_map(|(result, _)| result.title.clone());
    Ok(Merged { count: total, shards: count, problem: first.problem.clone(), title })
}
