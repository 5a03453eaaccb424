//! The keys of a manifest, as it is written.

use super::running::{Moment, TestValue};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::collections::BTreeMap;
use toml::{Spanned, Value};

const DAY: f64 = 24.0 * 60.0 * 60.0;

/// The whole manifest, or one variant of it.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Table {
    pub name: Option<String>,
    pub about: Option<String>,
    pub sources: Option<Vec<Spanned<Source>>>,
    pub isa: Option<Spanned<String>>,
    pub quirks: Option<bool>,
    pub portable: Option<bool>,
    pub tones: Option<bool>,
    pub memory: Option<Spanned<u32>>,
    pub constants: BTreeMap<Spanned<String>, Constant>,
    pub settings: BTreeMap<Spanned<String>, Setting>,
    pub assets: Assets,
    pub check: Check,
    pub test: Option<Vec<Test>>,
    pub variants: BTreeMap<Spanned<String>, Table>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Assets {
    pub map: Option<Spanned<String>>,
    pub sprites: Option<Vec<Spanned<String>>>,
    pub maze: Option<bool>,
    pub map_limit: Option<[usize; 2]>,
    pub sheets: BTreeMap<Spanned<String>, Sheet>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a sheet, such as `{ frame = [14, 14], frames = 8 }`")]
pub(super) struct Sheet {
    pub frame: [usize; 2],
    pub frames: Option<usize>,
}

/// A variant may leave out what it does not change.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a setting, such as `{ default = 3, range = [1, 5] }`")]
pub(super) struct Setting {
    pub default: Option<Constant>,
    pub range: Option<[i64; 2]>,
    pub help: Option<String>,
}

pub(super) enum Source {
    Always(String),
    Conditional(Conditional),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Conditional {
    pub path: Spanned<String>,
    pub r#if: Option<Spanned<String>>,
    pub unless: Option<Spanned<String>>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Check {
    pub seconds: Option<Seconds>,
    pub keys: Option<Keys>,
    pub budget: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Test {
    pub name: String,
    pub keys: Option<Keys>,
    pub input: Option<Vec<Word>>,
    pub seconds: Option<Seconds>,
    #[serde(default)]
    pub settings: BTreeMap<Spanned<String>, Constant>,
    pub at: Option<Spanned<Moment>>,
    #[serde(default)]
    pub set: BTreeMap<String, Contents>,
    pub call: Option<String>,
    pub out: Option<Vec<Word>>,
    #[serde(default)]
    pub variables: BTreeMap<String, Contents>,
    pub screenshot: Option<String>,
    pub budget: Option<u64>,
}

/// A whole number, or `true` for 1 and `false` for 0.
pub(super) struct Constant(pub i64);

/// 32 bits, signed or not.
pub(super) struct Word(pub u32);

pub(super) struct Seconds(pub f64);

/// What a test gives a variable, or expects of it. A dotted key, as in `ball.y = 3`, makes a table.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a whole number, a name in quotes, a table of fields, or a list of these"
)]
pub(super) enum Contents {
    One(TestValue),
    Several(Vec<TestValue>),
    Record(Fields),
    Records(Vec<Fields>),
}

#[derive(Deserialize)]
#[serde(try_from = "BTreeMap<String, Contents>")]
pub(super) struct Fields(BTreeMap<String, Contents>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected the name of a key file, or a list of its lines")]
pub(super) enum Keys {
    File(String),
    Lines(Vec<String>),
}

/// An untagged enum would lose the places of what is inside.
impl<'de> Deserialize<'de> for Source {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Source;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a path, or `{ path = \"...\", if = \"NAME\" }`")
            }

            fn visit_str<E: Error>(self, path: &str) -> Result<Source, E> {
                Ok(Source::Always(path.into()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Source, A::Error> {
                Conditional::deserialize(MapAccessDeserializer::new(map)).map(Source::Conditional)
            }
        }
        deserializer.deserialize_any(Either)
    }
}

impl<'de> Deserialize<'de> for Constant {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Integer(number) => Ok(Self(number)),
            Value::Boolean(truth) => Ok(Self(truth.into())),
            _ => Err(D::Error::custom("a constant is a whole number, `true` or `false`")),
        }
    }
}

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = i64::deserialize(deserializer)?;
        let bits = u32::try_from(number).or(i32::try_from(number).map(i32::cast_unsigned));
        bits.map(Self).map_err(|_| D::Error::custom(format!("{number} does not fit in 32 bits")))
    }
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f64::deserialize(deserializer)? {
            seconds if seconds > 0.0 && seconds <= DAY => Ok(Self(seconds)),
            _ => Err(D::Error::custom(format!("seconds must be above 0 and at most {DAY}"))),
        }
    }
}

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let seconds = match Value::deserialize(deserializer)? {
            Value::String(label) => return Ok(Self::Label(label)),
            other => other.try_into().ok().filter(|seconds| (0.0..=DAY).contains(seconds)),
        };
        let rule = || format!("expected a label in quotes, or from 0 to {DAY} seconds");
        seconds.map(Self::Seconds).ok_or_else(|| D::Error::custom(rule()))
    }
}

impl TryFrom<BTreeMap<String, Contents>> for Fields {
    type Error = &'static str;

    fn try_from(fields: BTreeMap<String, Contents>) -> Result<Self, Self::Error> {
        if fields.is_empty() { Err("it would name nothing") } else { Ok(Self(fields)) }
    }
}

impl Contents {
    /// Each of its parts that has numbers, by a name such as `ghosts[1].x`.
    pub fn list(&self, name: &str) -> Vec<(String, Vec<TestValue>)> {
        let list = |name: &str, Fields(fields): &Fields| -> Vec<_> {
            fields.iter().flat_map(|(field, it)| it.list(&format!("{name}.{field}"))).collect()
        };
        match self {
            Self::One(number) => vec![(name.to_owned(), vec![number.clone()])],
            Self::Several(numbers) => vec![(name.to_owned(), numbers.clone())],
            Self::Record(fields) => list(name, fields),
            Self::Records(all) => {
                (0..).zip(all).flat_map(|(at, it)| list(&format!("{name}[{at}]"), it)).collect()
            }
        }
    }
}
