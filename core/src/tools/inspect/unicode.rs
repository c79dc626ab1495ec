//! What each code point of a text is.

use std::collections::BTreeMap;

use icu_properties::props::{BidiControl, DefaultIgnorableCodePoint, GeneralCategory, Script};
use icu_properties::{CodePointMapData, CodePointSetData, PropertyNamesLong, PropertyNamesShort};
use unicode_normalization::UnicodeNormalization;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::Result;
use crate::tools::registry::{Answer, Call, List, Text, Writer, check_result_size, choice, record, tool};

tool! {
    /// List code points, flag invisible or look-alike ones, and optionally normalize.
    ///
    /// The flags are `control`, `format`, `bidi_control`, `invisible`, `whitespace` (but for the plain space) and
    /// `confusable_with_latin`, for a letter or digit that passes for ASCII by Unicode's table of confusables.
    /// `display_width` counts terminal columns, with an emoji sequence as one symbol. The counts cover the whole
    /// text even when the list is clipped. `normalized.text` is null when nothing changes.
    UNICODE = unicode_inspect(Inspect {
        text: Text,
        form: Option<NormalForm>,
    });
    read_only: true,
    example: r#"{"text": "\u0430\u200b", "form": "NFC"}"#,
}

choice! {
    NormalForm {
        Nfc = "NFC",
        Nfd = "NFD",
        Nfkc = "NFKC",
        Nfkd = "NFKD",
    }
}

record! {
    struct Report {
        code_points: List<CodePoint>,
        counts: Counts,
        scripts: BTreeMap<&'static str, usize>,
        normalized: Option<Normalized>,
    }

    struct CodePoint {
        index: usize,
        char: char,
        code: String,
        utf8_bytes: usize,
        category: &'static str,
        script: &'static str,
        width: usize,
        flags: Vec<&'static str>,
    }

    #[derive(Default)]
    struct Counts {
        code_points: usize,
        utf16_units: usize,
        utf8_bytes: usize,
        display_width: usize,
        non_ascii: usize,
        flagged: usize,
    }

    struct Normalized {
        form: NormalForm,
        changed: bool,
        text: Option<String>,
        utf8_bytes: usize,
    }
}

/// How the record of a code point starts. The rest is the same wherever it stands.
const OPENING: &str = r#"{"index":"#;
/// No record has fewer bytes, so a list that is far too long is refused before it is written.
const SHORTEST_RECORD: usize = 100;

/// One of the different code points of a text.
struct Seen {
    count: usize,
    script: &'static str,
    is_flagged: bool,
    /// Its record as JSON, from after the index.
    rest: String,
}

impl Seen {
    fn new(c: char) -> Self {
        let (point, mut out) = (describe(c), Writer::default());
        let (script, is_flagged) = (point.script, !point.flags.is_empty());
        out.json.reserve(128);
        point.write(&mut out);
        out.json.drain(..OPENING.len() + "0".len());
        Self { count: 0, script, is_flagged, rest: out.json }
    }
}

fn unicode_inspect(Inspect { text, form }: Inspect<'_>, call: &mut Call<'_>) -> Result<Report> {
    let listed = text.chars().count().min(call.config.max_matches);
    check_result_size(listed.saturating_mul(SHORTEST_RECORD))?;
    let display_width = text.split(char::is_control).map(UnicodeWidthStr::width).sum();
    let mut counts = Counts { utf8_bytes: text.len(), display_width, ..Counts::default() };
    let (mut code_points, mut seen) = (List::new(), BTreeMap::new());
    for c in text.chars() {
        let point = seen.entry(c).or_insert_with(|| Seen::new(c));
        point.count += 1;
        if code_points.len() < listed {
            code_points.push_with(|out| {
                out.json.push_str(OPENING);
                counts.utf16_units.write(out);
                out.json.push_str(&point.rest);
            })?;
        }
        counts.utf16_units += c.len_utf16();
    }
    let mut scripts = BTreeMap::new();
    for (c, Seen { count, script, is_flagged, .. }) in seen {
        counts.code_points += count;
        counts.non_ascii += if c.is_ascii() { 0 } else { count };
        counts.flagged += if is_flagged { count } else { 0 };
        *scripts.entry(script).or_default() += count;
    }
    if listed < counts.code_points {
        call.clip_list("code points", listed, "maxMatches");
    }
    let normalized = form.map(|form| normalize(text, form, call)).transpose()?;
    Ok(Report { code_points, counts, scripts, normalized })
}

fn describe(c: char) -> CodePoint {
    let category = CodePointMapData::<GeneralCategory>::new().get(c);
    let flags = [
        (c.is_control(), "control"),
        (category == GeneralCategory::Format, "format"),
        (CodePointSetData::new::<BidiControl>().contains(c), "bidi_control"),
        (CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c), "invisible"),
        (c.is_whitespace() && c != ' ', "whitespace"),
        (passes_for_ascii(c), "confusable_with_latin"),
    ];
    let category =
        PropertyNamesShort::new().get(category).filter(|_| category != GeneralCategory::Unassigned);
    CodePoint {
        index: 0,
        char: c,
        code: format!("U+{:04X}", c as u32),
        utf8_bytes: c.len_utf8(),
        category: category.unwrap_or("Unassigned"),
        script: PropertyNamesLong::new().get(CodePointMapData::<Script>::new().get(c)).unwrap_or("Unknown"),
        width: c.width().unwrap_or(0),
        flags: flags.into_iter().filter_map(|(applies, flag)| applies.then_some(flag)).collect(),
    }
}

fn passes_for_ascii(c: char) -> bool {
    let is_ascii = |like: char| like.is_ascii_alphanumeric();
    !c.is_ascii()
        && c.is_alphanumeric()
        && (unicode_security::skeleton(c.encode_utf8(&mut [0; 4])).all(is_ascii) || c.nfkc().all(is_ascii))
}

fn normalize(text: &str, form: NormalForm, call: &mut Call<'_>) -> Result<Normalized> {
    let chars: &mut dyn Iterator<Item = char> = match form {
        NormalForm::Nfc => &mut text.nfc(),
        NormalForm::Nfd => &mut text.nfd(),
        NormalForm::Nfkc => &mut text.nfkc(),
        NormalForm::Nfkd => &mut text.nfkd(),
    };
    let mut normal = String::with_capacity(text.len());
    for c in chars {
        normal.push(c);
        check_result_size(normal.len())?;
    }
    let changed = normal != text;
    if !changed {
        call.note("the text is already in this normal form");
    }
    Ok(Normalized { form, changed, utf8_bytes: normal.len(), text: changed.then_some(normal) })
}
