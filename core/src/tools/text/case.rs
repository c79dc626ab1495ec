//! Changing the case style of a name.

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

use crate::Result;
use crate::tools::registry::{Body, Call, Line, List, choice, record, tool};

tool! {
    /// Convert a name or text to another case style.
    ///
    /// Words, in any script, end before a capital that follows a small letter or a digit, at the end of an acronym,
    /// and at anything that is neither letter nor digit. `words` lists them as the input has them. `lower` and
    /// `upper` map the whole text without splitting it.
    CASE = case_convert(Convert {
        text: Line,
        mode: Mode,
    });
    read_only: true,
    example: r#"{"text": "parseHTTPÜberResponse", "mode": "snake"}"#,
}

choice! {
    Mode {
        Camel = "camel",
        Pascal = "pascal",
        Snake = "snake",
        UpperSnake = "upper_snake",
        Kebab = "kebab",
        Dot = "dot",
        Title = "title",
        Lower = "lower",
        Upper = "upper",
    }
}

record! {
    struct Converted<'a> {
        text: Body,
        words: List<&'a str>,
    }
}

fn case_convert<'a>(Convert { text, mode }: Convert<'a>, _: &mut Call<'_>) -> Result<Converted<'a>> {
    let separator = match mode {
        Mode::Snake | Mode::UpperSnake => Some('_'),
        Mode::Kebab => Some('-'),
        Mode::Dot => Some('.'),
        Mode::Title => Some(' '),
        _ => None,
    };
    let (mut joined, mut words) = (String::with_capacity(text.len()), List::new());
    for (index, word) in split_words(text).enumerate() {
        words.push(word)?;
        joined.extend(separator.filter(|_| index > 0));
        match mode {
            Mode::Camel if index == 0 => joined.push_str(&word.to_lowercase()),
            Mode::Camel | Mode::Pascal | Mode::Title => push_capitalized(word, &mut joined),
            _ => joined.push_str(word),
        }
    }
    let text = match mode {
        Mode::Lower => text.to_lowercase(),
        Mode::Upper => text.to_uppercase(),
        Mode::Snake | Mode::Kebab | Mode::Dot => joined.to_lowercase(),
        Mode::UpperSnake => joined.to_uppercase(),
        Mode::Camel | Mode::Pascal | Mode::Title => joined,
    };
    Ok(Converted { text: Body(text), words })
}

fn push_capitalized(word: &str, out: &mut String) {
    if word.is_ascii() {
        let start = out.len();
        out.push_str(word);
        out[start..].make_ascii_lowercase();
        return out[start..=start].make_ascii_uppercase();
    }
    let Some(first) = word.chars().next() else { return };
    out.extend(first.to_uppercase());
    // The whole word is lowered, since a final sigma depends on the letter before it.
    out.extend(word.to_lowercase().chars().skip(first.to_lowercase().len()));
}

fn split_words(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let word;
        rest = &rest[rest.find(char::is_alphanumeric)?..];
        (word, rest) = rest.split_at(word_len(rest));
        Some(word)
    })
}

/// The length of the word that `text` starts with.
#[inline]
fn word_len(text: &str) -> usize {
    let mut characters = text.char_indices();
    // Where the letter before stands, if it is a capital.
    let mut capital = characters.next().filter(|(_, first)| first.is_uppercase()).map(|(at, _)| at);
    for (at, c) in characters {
        capital = match (Class::of(c), capital) {
            (Class::Mark, _) => capital,
            (Class::Gap, _) | (Class::Capital, None) => return at,
            // The last capital of an acronym starts the next word.
            (Class::Small, Some(last @ 1..)) => return last,
            (Class::Capital, Some(_)) => Some(at),
            (Class::Small | Class::Caseless, _) => None,
        };
    }
    text.len()
}

enum Class {
    Capital,
    Small,
    /// A digit, or a letter of a script without capitals.
    Caseless,
    /// An accent or a vowel sign, which belongs to the letter before it.
    Mark,
    Gap,
}

impl Class {
    #[inline]
    fn of(c: char) -> Self {
        match c {
            'a'..='z' => Self::Small,
            'A'..='Z' => Self::Capital,
            '0'..='9' => Self::Caseless,
            ..'\u{80}' => Self::Gap,
            _ => match CodePointMapData::<GeneralCategory>::new().get(c) {
                category if GeneralCategoryGroup::Mark.contains(category) => Self::Mark,
                _ if c.is_lowercase() => Self::Small,
                _ if c.is_uppercase() => Self::Capital,
                GeneralCategory::OtherLetter => Self::Caseless,
                _ if c.is_alphanumeric() => Self::Caseless,
                _ => Self::Gap,
            },
        }
    }
}
