//! The line that a counting shard prints, and the adding up of such lines.

use std::collections::BTreeMap;
use std::fmt;

use num_bigint::BigUint;
use num_integer::Integer;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Fingerprint, Modulus, Part, Shard};
use crate::text::figures::counted;
use crate::text::{InputError, Source, to_json};

const FORMAT: &str = "wantam shard";
/// A line has the earliest version that can hold it: 2 added `mod`, and 3 `second`.
const VERSION: u64 = 3;

/// Part of the name of every cut. A version that cuts differently, under the same names, changes it.
const CUTS: &str = "0.1.0";

/// Shards cannot agree on a random prime, so a second count that needs one has this.
pub(crate) const SHARDS_PRIME: u64 = (1 << 44) - 17;

/// A shard's part of a count. It displays as one line of JSON, which [`merge`] reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShardResult {
    problem: String,
    shard: Shard,
    part: Part,
    /// What the count was asked modulo.
    modulo: Option<u64>,
    title: Option<String>,
}

/// The sum of a search's shards. It displays as what was added up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merged {
    /// The whole count.
    pub count: BigUint,
    /// If the shards were counted modulo some numbers, `count` is modulo this, their least common multiple.
    pub modulus: Option<BigUint>,
    shards: u32,
    is_verified: bool,
    problem: String,
    title: Option<String>,
}

impl fmt::Display for Merged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shards, problem) = (counted(self.shards.into(), "shard"), &self.problem);
        match &self.title {
            Some(title) => write!(f, "{shards} of {title} (problem {problem:.8})"),
            None => write!(f, "{shards} of problem {problem:.8}"),
        }?;
        self.modulus.iter().try_for_each(|modulus| write!(f, ", modulo {modulus}"))?;
        f.write_str(if self.is_verified { ", verified by a second count" } else { "" })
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
    #[serde(rename = "mod", skip_serializing_if = "Option::is_none")]
    modulo: Option<String>,
    problem: String,
    cut: String,
    checksum: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    second: Option<Terms>,
}

/// A part's own fields. A [`Line`] has them too, in between its others, so it cannot flatten this.
#[derive(Serialize, Deserialize)]
struct Terms {
    count: String,
    divisor: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    modulus: Option<String>,
    cut: String,
}

impl Terms {
    fn of(Part { count, divisor, modulus, cut, .. }: &Part) -> Self {
        let modulus = modulus.as_ref().map(BigUint::to_string);
        Self { count: count.to_string(), divisor: *divisor, modulus, cut: cut.clone() }
    }

    fn read(self) -> Option<Part> {
        let modulus = self.modulus.map(|modulus| modulus.parse()).transpose().ok()?;
        let is_sound = self.divisor > 0 && modulus != Some(BigUint::ZERO);
        let part = Part::new(self.count.parse().ok()?, self.cut);
        is_sound.then_some(Part { divisor: self.divisor, modulus, ..part })
    }
}

impl fmt::Display for ShardResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { problem, shard, part, modulo, title } = self;
        let Terms { count, divisor, modulus, cut } = Terms::of(part);
        let line = Line {
            format: FORMAT.into(),
            version: if part.second.is_some() { VERSION } else { 1 + u64::from(modulo.is_some()) },
            shard: shard.index,
            shards: shard.count,
            count,
            divisor,
            modulus,
            modulo: modulo.map(|modulo| modulo.to_string()),
            problem: problem.clone(),
            cut,
            checksum: self.checksum(),
            title: title.clone(),
            second: part.second.as_deref().map(Terms::of),
        };
        f.write_str(&serde_json::to_string(&line).map_err(|_| fmt::Error)?)
    }
}

impl ShardResult {
    pub(crate) fn new(
        problem: &Fingerprint,
        shard: Shard,
        part: Part,
        modulo: Option<u64>,
    ) -> Self {
        let named = |part: Part| {
            let cut = format!("{:016x}", Fingerprint::new(CUTS).text(&part.cut).value() as u64);
            Part { divisor: part.divisor, modulus: part.modulus, ..Part::new(part.count, cut) }
        };
        let second = part.second.clone().map(|second| named(*second));
        let part = named(part).seconded(second);
        Self { problem: format!("{:032x}", problem.value()), shard, part, modulo, title: None }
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
        let sum = self.modulo.iter().fold(sum, |sum, modulo| sum.text(&format!("mod {modulo}")));
        let second = part.second.as_deref().map(|second| to_json(&Terms::of(second)));
        format!("{:016x}", second.iter().fold(sum, |sum, second| sum.text(second)).value() as u64)
    }

    fn from_json(json: Value) -> Result<Self, String> {
        if json["format"] != FORMAT {
            return Err("this is not the result of `wantam count --shard`".into());
        }
        if let Some(version) = json["version"].as_u64().filter(|&version| version > VERSION) {
            return Err(format!("its format version, {version}, needs a later wantam"));
        }
        let read = |line: Line| {
            let modulo =
                line.modulo.map(|modulo| modulo.parse().map(Modulus::get)).transpose().ok()?;
            let Line { count, divisor, modulus, cut, problem, title, .. } = line;
            let second = line.second.map_or(Some(None), |second| second.read().map(Some))?;
            let part = Terms { count, divisor, modulus, cut }.read()?.seconded(second);
            let shard = Shard::new(line.shard, line.shards).ok()?;
            let result = Self { problem, shard, part, modulo, title };
            (line.version > 0 && line.checksum == result.checksum()).then_some(result)
        };
        let line = serde_json::from_value(json).ok();
        line.and_then(read).ok_or_else(|| "this shard's result is damaged".into())
    }

    /// What sets this apart from the shards that `first` belongs with.
    fn difference(&self, first: &Self) -> Option<String> {
        if self.problem != first.problem {
            Some("is of another problem than".into())
        } else if self.modulo.is_some() != first.modulo.is_some() {
            Some(
                if self.modulo.is_some() { "is a remainder, unlike" } else { "is exact, unlike" }
                    .into(),
            )
        } else if self.modulo != first.modulo {
            None
        } else if self.shard.count != first.shard.count {
            Some(format!("is one of {} shards, unlike", self.shard.count))
        } else {
            let seconds = self.part.second.as_deref().zip(first.part.second.as_deref());
            let same =
                seconds.into_iter().chain([(&self.part, &first.part)]).all(|(ours, theirs)| {
                    (&ours.cut, ours.divisor, &ours.modulus)
                        == (&theirs.cut, theirs.divisor, &theirs.modulus)
                });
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

/// The shards of one cut by their indices, each with the name of its file.
type Shards<'a> = BTreeMap<u32, (ShardResult, &'a str)>;

/// The whole count, if `sources` hold the [`ShardResult`] of each shard of one search exactly once.
/// They may hold other lines too. Shards that were counted modulo several numbers must be complete
/// for each, and give the count modulo their least common multiple. Shards that were [verified](super::Run::verify)
/// are refused unless their second counts add up to the same.
pub fn merge(sources: &[Source]) -> Result<Merged, InputError> {
    let mut by_modulus: Vec<Shards> = Vec::new();
    for source in sources {
        for (result, place) in results(source)? {
            let Shard { index, count } = result.shard;
            let refuse = |cause: String| {
                Err(source.error_at(place, format!("shard {index}/{count} {cause}")))
            };
            let mut own = by_modulus.len();
            for (at, (first, file)) in
                by_modulus.iter().flat_map(|shards| shards.values().next()).enumerate()
            {
                if let Some(difference) = result.difference(first) {
                    let Shard { index, count } = first.shard;
                    return refuse(format!("{difference} shard {index}/{count} in {file}"));
                }
                own = if first.modulo == result.modulo { at } else { own };
            }
            by_modulus.resize_with(by_modulus.len().max(own + 1), Shards::new);
            if let Some((_, file)) = by_modulus[own].insert(index, (result, source.name())) {
                return refuse(format!("is repeated: it is also in {file}"));
            }
        }
    }
    let sums = by_modulus.iter().map(add_up).reduce(|so_far, more| combine(so_far?, more?));
    sums.unwrap_or_else(|| Err(InputError::new("no shard was given")))
}

/// Two remainders as one, by the Chinese remainder theorem.
fn combine(one: Merged, other: Merged) -> Result<Merged, InputError> {
    let (Some(ours), Some(theirs)) = (&one.modulus, &other.modulus) else { return Ok(one) };
    let common = ours.gcd(theirs);
    let (gap, rest) = (&other.count + theirs - &one.count % theirs).div_rem(&common);
    if rest != BigUint::ZERO {
        let cause =
            format!("the counts modulo {ours} and modulo {theirs} disagree modulo {common}");
        return Err(InputError::new(cause));
    }
    let more = theirs / &common;
    let steps = gap * (ours / &common).modinv(&more).unwrap_or_default() % &more;
    let (count, modulus) = (&one.count + steps * ours, Some(ours * more));
    let (shards, is_verified) = (one.shards + other.shards, one.is_verified && other.is_verified);
    Ok(Merged { count, modulus, shards, is_verified, ..one })
}

fn add_up(shards: &Shards) -> Result<Merged, InputError> {
    let (first, _) = shards.values().next().expect("a shard began it");
    let modulo = first.modulo.map(|modulo| format!(" modulo {modulo}")).unwrap_or_default();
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
        return Err(InputError::new(format!(
            "missing shard{plural} {}{more}{modulo}",
            names.join(", ")
        )));
    }
    let total = Part::total(shards.values().map(|(result, _)| &result.part));
    let total =
        total.ok_or_else(|| InputError::new("the shards do not add up to a whole number"))?;
    let is_verified = verify(shards, &total)?;
    let title = shards.values().find_map(|(result, _)| result.title.clone());
    let (total, modulus) = (
        first.modulo.iter().fold(total, |total, modulo| total % modulo),
        first.modulo.map(BigUint::from),
    );
    Ok(Merged {
        count: total,
        modulus,
        shards: count,
        is_verified,
        problem: first.problem.clone(),
        title,
    })
}

/// Compares the `total` with that of the shards' second counts, if all have one, and says whether they do.
fn verify(shards: &Shards, total: &BigUint) -> Result<bool, InputError> {
    let seconds =
        shards.values().map(|(result, _)| Some((result.part.second.as_deref()?, result.modulo)));
    let Some(seconds) = seconds.collect::<Option<Vec<_>>>() else { return Ok(false) };
    // Counts may be right only modulo the first's number, or else modulo the second's prime.
    let (second, modulo) = seconds[0];
    let is_prime = |modulus: &BigUint| *modulus == SHARDS_PRIME.into();
    let modulus = second.modulus.clone().filter(is_prime).or(modulo.map(BigUint::from));
    let reduced =
        |count: &BigUint| modulus.as_ref().map_or(count.clone(), |modulus| count % modulus);
    let (first, again) = (reduced(total), Part::total(seconds.iter().map(|second| second.0)));
    let again = again.as_ref().map(reduced);
    if again.as_ref() == Some(&first) {
        return Ok(true);
    }
    let again = again.map_or("no whole number".into(), |again| again.to_string());
    Err(InputError::new(format!(
        "verification failed: the shards add up to {first}, but their second counts to {again}; either \
         one of their machines or wantam is at fault"
    )))
}

#[test]
fn a_second_count_that_differs_fails_the_merge() {
    let merged = |seconds: [u32; 2]| {
        let line = |index: u32| {
            let second = Part::new(seconds[index as usize].into(), "other");
            let part = Part::new(5u32.into(), "walk").seconded(Some(second));
            ShardResult::new(&Fingerprint::new(""), Shard { index, count: 2 }, part, None)
        };
        merge(&[Source::new("shards", &format!("{}{}", line(0), line(1)))]).map(|it| it.count)
    };
    assert_eq!(merged([3, 7]), Ok(10u32.into()));
    assert!(
        merged([3, 8]).unwrap_err().to_string().contains("to 10, but their second counts to 11")
    );
}
