//! Packs the Unicode data of `src/unicode.rs`. The libraries' own tables, made for quick look-ups, are
//! four times the size once compressed, and the recovery module is downloaded at every cold start.
//!
//! `properties.txt` has a line for each set: its length in `properties.bin`, then its names. A set is the
//! distances from each boundary of its ranges to the next, as LEB128.

use std::ops::RangeInclusive;
use std::path::Path;

use icu_properties::props::{CanonicalCombiningClass, GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{
    CodePointMapData, CodePointSetData, PropertyNamesLong, PropertyNamesShort, PropertyParser,
};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{compose, is_combining_mark};

const CATEGORIES: &str = "C,Other Cc,Control,cntrl Cf,Format Cn,Unassigned Co,Private_Use Cs,Surrogate L,Letter \
    LC,Cased_Letter Ll,Lowercase_Letter Lm,Modifier_Letter Lo,Other_Letter Lt,Titlecase_Letter Lu,Uppercase_Letter \
    M,Mark,Combining_Mark Mc,Spacing_Mark Me,Enclosing_Mark Mn,Nonspacing_Mark N,Number Nd,Decimal_Number,digit \
    Nl,Letter_Number No,Other_Number P,Punctuation,punct Pc,Connector_Punctuation Pd,Dash_Punctuation \
    Pe,Close_Punctuation Pf,Final_Punctuation Pi,Initial_Punctuation Po,Other_Punctuation Ps,Open_Punctuation S,Symbol \
    Sc,Currency_Symbol Sk,Modifier_Symbol Sm,Math_Symbol So,Other_Symbol Z,Separator Zl,Line_Separator \
    Zp,Paragraph_Separator Zs,Space_Separator";

/// ECMAScript's binary properties. Those that are alike stand together, which compresses better.
const BINARY: &str = "Alphabetic,Alpha ID_Start,IDS XID_Start,XIDS ID_Continue,IDC XID_Continue,XIDC \
    Grapheme_Base,Gr_Base Grapheme_Extend,Gr_Ext Case_Ignorable,CI Cased Lowercase,Lower Uppercase,Upper \
    Changes_When_Casefolded,CWCF Changes_When_Casemapped,CWCM Changes_When_Lowercased,CWL \
    Changes_When_NFKC_Casefolded,CWKCF Changes_When_Titlecased,CWT Changes_When_Uppercased,CWU ASCII_Hex_Digit,AHex \
    Bidi_Control,Bidi_C Bidi_Mirrored,Bidi_M Dash Default_Ignorable_Code_Point,DI Deprecated,Dep Diacritic,Dia Emoji \
    Emoji_Component,EComp Emoji_Modifier,EMod Emoji_Modifier_Base,EBase Emoji_Presentation,EPres \
    Extended_Pictographic,ExtPict Extender,Ext Hex_Digit,Hex IDS_Binary_Operator,IDSB IDS_Trinary_Operator,IDST \
    Ideographic,Ideo Join_Control,Join_C Logical_Order_Exception,LOE Math Noncharacter_Code_Point,NChar \
    Pattern_Syntax,Pat_Syn Pattern_White_Space,Pat_WS Quotation_Mark,QMark Radical Regional_Indicator,RI \
    Sentence_Terminal,STerm Soft_Dotted,SD Terminal_Punctuation,Term Unified_Ideograph,UIdeo Variation_Selector,VS \
    White_Space,WSpace,space";

#[derive(Default)]
struct Pack {
    index: String,
    sets: Vec<u8>,
}

impl Pack {
    fn add(&mut self, prefix: &str, names: &str, ranges: impl Iterator<Item = RangeInclusive<u32>>) {
        let (start, mut previous) = (self.sets.len(), 0);
        for boundary in ranges.flat_map(|range| [*range.start(), range.end() + 1]) {
            let mut distance = boundary - std::mem::replace(&mut previous, boundary);
            while distance >= 0x80 {
                self.sets.push(distance as u8 | 0x80);
                distance >>= 7;
            }
            self.sets.push(distance as u8);
        }
        if self.sets.len() > start {
            self.index += &format!("{} {prefix} {}\n", self.sets.len() - start, names.replace(',', " "));
        }
    }
}

/// Each character that is a base and a mark, then those two. Hangul, which is composed by rule, is left out.
fn composites() -> String {
    let parts = |whole: char| {
        let mut decomposed: Vec<char> = whole.nfd().collect();
        let mark = decomposed.pop().filter(|&mark| is_combining_mark(mark))?;
        let base = decomposed.into_iter().nfc().next()?;
        (compose(base, mark) == Some(whole)).then_some([whole, base, mark])
    };
    ('\0'..'\u{20000}').filter_map(parts).flatten().collect()
}

fn main() -> std::io::Result<()> {
    let mut pack = Pack::default();
    let first = |names: &'static str| names.split(',').next().unwrap_or(names);
    for names in CATEGORIES.split_whitespace() {
        let group = PropertyParser::<GeneralCategoryGroup>::new().get_strict(first(names)).expect(names);
        pack.add("gc", names, CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group));
    }
    for names in BINARY.split_whitespace() {
        pack.add(
            "binary",
            names,
            CodePointSetData::new_for_ecma262(first(names).as_bytes()).expect(names).iter_ranges(),
        );
    }
    let mut scripts: Vec<_> =
        CodePointMapData::<Script>::new().iter_ranges().map(|range| range.value).collect();
    scripts.sort();
    scripts.dedup();
    for script in scripts.into_iter().filter(|&script| script != Script::Unknown) {
        let older = [(Script::Coptic, "Qaac"), (Script::Inherited, "Qaai")]
            .into_iter()
            .find(|&(own, _)| own == script);
        let names = [
            PropertyNamesLong::new().get(script),
            PropertyNamesShort::new().get(script),
            older.map(|(_, name)| name),
        ];
        let names = names.into_iter().flatten().collect::<Vec<_>>().join(",");
        pack.add("sc", &names, CodePointMapData::<Script>::new().iter_ranges_for_value(script));
        pack.add("scx", &names, ScriptWithExtensions::new().get_script_extensions_ranges(script));
    }

    let classes = CodePointMapData::<CanonicalCombiningClass>::new();
    pack.add("ccc", "Virama", classes.iter_ranges_for_value(CanonicalCombiningClass::Virama));

    let folder = std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    println!("cargo::rerun-if-changed=build.rs");
    std::fs::write(Path::new(&folder).join("composites.txt"), composites())?;
    std::fs::write(Path::new(&folder).join("properties.txt"), pack.index)?;
    std::fs::write(Path::new(&folder).join("properties.bin"), pack.sets)
}
