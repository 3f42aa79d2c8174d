//! The line that a counting shard prints, and the adding up of such lines.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use serde_json::Value;

use crate::search::run::{Fingerprint, Part, Shard};
use crate::text::{InputError, Source};

const FORMAT: &str = "wantam shard";
const VERSION: u64 = 1;

pub(super) struct ShardResult {
    problem: String,
    shard: Shard,
    part: Part,
}

impl ShardResult {
    pub fn new(problem: &Fingerprint, shard: Shard, part: Part) -> Self {
        // Another version may cut the same search elsewhere.
        let cut = Fingerprint::new(env!("CARGO_PKG_VERSION")).text(&part.cut).value();
        let part = Part { cut: format!("{:016x}", cut as u64), ..part };
        Self { problem: format!("{:032x}", problem.value()), shard, part }
    }

    fn checksum(&self) -> String {
        let Self { problem, shard, part } = self;
        let sum =
            Fingerprint::new(FORMAT).text(problem).text(&part.cut).text(&part.count.to_string());
        let sum = sum.numbers([shard.index.into(), shard.count.into(), part.divisor]);
        let sum = part.modulus.iter().fold(sum, |sum, modulus| sum.text(&modulus.to_string()));
        format!("{:016x}", sum.value() as u64)
    }

    pub fn line(&self) -> String {
        let Self {
            problem,
            shard: Shard { index, count: shards },
            part: Part { count, divisor, modulus, cut },
        } = self;
        let head =
            format!(r#""format":"{FORMAT}","version":{VERSION},"shard":{index},"shards":{shards}"#);
        let tail =
            format!(r#""problem":"{problem}","cut":"{cut}","checksum":"{}""#, self.checksum());
        let modulus = modulus.as_ref().map_or(String::new(), |of| format!(r#""modulus":"{of}","#));
        format!(r#"{{{head},"count":"{count}","divisor":{divisor},{modulus}{tail}}}"#)
    }

    fn from_json(json: &Value) -> Result<Self, String> {
        if json["format"] != FORMAT {
            return Err("this is not the result of `wantam count --shard`".into());
        }
        if let Some(version) = json["version"].as_u64().filter(|&version| version > VERSION) {
            return Err(format!("its format version, {version}, needs a later wantam"));
        }
        let small = |name: &str| u32::try_from(json[name].as_u64()?).ok();
        let read = || {
            let shard = Shard { index: small("shard")?, count: small("shards")? };
            let (count, divisor) =
                (json["count"].as_str()?.parse().ok()?, json["divisor"].as_u64()?);
            let modulus = match json.get("modulus") {
                Some(text) => Some(text.as_str()?.parse().ok().filter(|of| *of != BigUint::ZERO)?),
                None => None,
            };
            let part = Part { count, divisor, modulus, cut: json["cut"].as_str()?.into() };
            let result = Self { problem: json["problem"].as_str()?.into(), shard, part };
            let sound = json["version"] == VERSION && shard.index < shard.count && divisor > 0;
            (sound && json["checksum"] == result.checksum()).then_some(result)
        };
        read().ok_or_else(|| "this shard's result is damaged".into())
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
            ShardResult::from_json(&json).map_err(|cause| source.error_at(place, cause))?,
            place,
        ));
        rest = &rest[start + values.byte_offset()..];
    }
    if found.is_empty() {
        return Err(source.error("it holds no shard's result; did that shard finish?"));
    }
    Ok(found)
}

/// The whole count, if `sources` hold each shard of one search exactly once.
pub(super) fn merge(sources: &[Source]) -> Result<BigUint, InputError> {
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
    Part::total(shards.values().map(|(result, _)| &result.part))
        .ok_or_else(|| InputError::new("the shards do not add up to a whole number"))
}
