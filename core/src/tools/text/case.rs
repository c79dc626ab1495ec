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
    let Some(first) = word.chars().next() else { return };
    out.extend(first.to_uppercase());
    // The whole word is lowered, since a final sigma depends on the letter before it.
    out.extend(word.to_lowercase().chars().skip(first.to_lowercase().len()));
}

fn split_words(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = &rest[rest.find(char::is_alphanumeric)?..];
        let mut letters = rest.char_indices().filter(|&(at, c)| at == 0 || !is_mark(c)).peekable();
        let (_, mut previous) = letters.next()?;
        let mut end = rest.len();
        while let Some((at, c)) = letters.next() {
            let before_small = letters.peek().is_some_and(|(_, next)| next.is_lowercase());
            if !c.is_alphanumeric() || c.is_uppercase() && (!previous.is_uppercase() || before_small) {
                end = at;
                break;
            }
            previous = c;
        }
        let word;
        (word, rest) = rest.split_at(end);
        Some(word)
    })
}

/// An accent or a vowel sign belongs to the letter before it.
fn is_mark(c: char) -> bool {
    !c.is_ascii() && GeneralCategoryGroup::Mark.contains(CodePointMapData::<GeneralCategory>::new().get(c))
}
