//! Reading a command's arguments by its table of flags, and printing that table as help.

use std::borrow::Cow;
use std::fmt::Write;

use lexopt::{Arg, Parser, ValueExt};

use crate::host::STDIN;
use crate::report::Failure;

#[derive(Clone)]
pub(crate) struct Flag {
    pub(crate) name: Cow<'static, str>,
    /// What the help calls its value. A switch has none, and takes `=false` or `--no-NAME`.
    pub(crate) value: Cow<'static, str>,
    pub(crate) about: Cow<'static, str>,
    pub(crate) repeats: bool,
}

impl Flag {
    pub(crate) const fn new(name: &'static str, value: &'static str, about: &'static str) -> Self {
        Self {
            name: Cow::Borrowed(name),
            value: Cow::Borrowed(value),
            about: Cow::Borrowed(about),
            repeats: false,
        }
    }

    pub(crate) const fn repeated(mut self) -> Self {
        self.repeats = true;
        self
    }
}

#[derive(Default)]
pub(crate) struct Given {
    flags: Vec<(String, String)>,
    pub(crate) operands: Vec<String>,
    pub(crate) wants_help: bool,
}

impl Given {
    pub(crate) fn parse(mut parser: Parser, flags: &[Flag], most_operands: usize) -> Result<Self, Failure> {
        let mut given = Self::default();
        while let Some(argument) = parser.next()? {
            match argument {
                Arg::Short('h') | Arg::Long("help") => return Ok(Self { wants_help: true, ..given }),
                Arg::Value(operand) if given.operands.len() < most_operands => {
                    given.operands.push(operand.string()?)
                }
                Arg::Long(written) => {
                    let name = written.replace('_', "-");
                    given.take(&name, flags, &mut parser)?;
                }
                other => return Err(other.unexpected().into()),
            }
        }
        Ok(given)
    }

    fn take(&mut self, name: &str, flags: &[Flag], parser: &mut Parser) -> Result<(), Failure> {
        let negated = |flag: &&Flag| flag.value.is_empty() && name.strip_prefix("no-") == Some(&flag.name);
        let Some(flag) = flags.iter().find(|flag| flag.name == name).or_else(|| flags.iter().find(negated))
        else {
            let known: Vec<_> = flags.iter().map(|flag| format!("--{}", flag.name)).collect();
            return Err(Failure::usage(format!(
                "there is no flag --{name}; the flags are {}",
                known.join(", ")
            )));
        };
        let value = if flag.name != name {
            "false".into()
        } else if flag.value.is_empty() {
            parser.optional_value().map_or(Ok(true), |value| value.parse())?.to_string()
        } else {
            parser.value()?.string()?
        };
        if !flag.repeats && self.get(&flag.name).is_some() {
            return Err(Failure::usage(format!("--{} is given twice", flag.name)));
        }
        self.flags.push((flag.name.to_string(), value));
        Ok(())
    }

    pub(crate) fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.flags.iter().filter(move |(flag, _)| flag == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }

    pub(crate) fn is_on(&self, name: &str) -> bool {
        self.get(name) == Some("true")
    }

    pub(crate) fn require(&self, name: &str) -> Result<&str, Failure> {
        self.get(name).ok_or_else(|| Failure::usage(format!("--{name} is required")))
    }

    /// The path of the main input: `--input`, the operand, or else standard input.
    pub(crate) fn input(&self) -> Result<&str, Failure> {
        match (self.get("input"), self.operands.first()) {
            (Some(_), Some(_)) => Err(Failure::usage("give either --input or FILE, not both")),
            (flag, operand) => Ok(flag.or(operand.map(String::as_str)).unwrap_or(STDIN)),
        }
    }
}

pub(crate) fn help(about: &str, usage: &str, flags: &[Flag]) -> String {
    let rows = flags.iter().map(|flag| (format!("--{} {}", flag.name, flag.value), flag.about.to_string()));
    let rows = rows.chain([("-h, --help".into(), "Print this help".into())]);
    format!("{about}\n\nUsage: trueup {usage}\n\nFlags:\n{}", table(rows))
}

/// Two indented columns.
pub(crate) fn table(rows: impl IntoIterator<Item = (String, String)>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let width = rows.iter().map(|(left, _)| left.len()).max().unwrap_or(0);
    let mut text = String::new();
    for (left, right) in rows {
        _ = writeln!(text, "{}", format!("  {left:width$}  {right}").trim_end());
    }
    text
}
