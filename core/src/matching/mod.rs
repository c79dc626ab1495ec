//! Telling which of several names was meant, without ever crossing a change of meaning.

mod copy;
mod distance;
mod fold;
mod intent;
mod paths;
mod rank;
mod score;
mod slip;
mod vectors;
mod words;

pub use copy::is_copy;
pub(crate) use fold::{FoldedNames, fold, narrow, same_name};
pub use intent::{Attributes, Concept, Domain, Intent, IntentRule, resolve_intent};
pub use paths::resolve_path;
pub use rank::{Candidate, Match, MatchOptions, Resolution, rank, resolve};
pub(crate) use slip::slip;
pub use vectors::resolve_vector;

/// The outcome of looking for a name among others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pick<T> {
    None,
    One(T),
    Tie,
}

impl<T> FromIterator<T> for Pick<T> {
    fn from_iter<I: IntoIterator<Item = T>>(matches: I) -> Self {
        let mut matches = matches.into_iter();
        match (matches.next(), matches.next()) {
            (None, _) => Self::None,
            (Some(only), None) => Self::One(only),
            _ => Self::Tie,
        }
    }
}

/// The name that `query` misspells. There is a winner only if no other name is as near, safely or not.
pub(crate) fn misspelled<T, S: AsRef<str>>(query: &str, names: impl IntoIterator<Item = (T, S)>) -> Pick<T> {
    let folded = fold(query);
    let mut best: Option<(usize, Option<T>)> = None;
    let mut tied = false;
    for (id, name) in names {
        let name = name.as_ref();
        let other = fold(name);
        if folded.len().abs_diff(other.len()) > slip::MAX_EDITS {
            continue;
        }
        let distance = strsim::osa_distance(&folded, &other);
        match &best {
            _ if distance > slip::MAX_EDITS => {}
            Some((least, _)) if distance > *least => {}
            Some((least, winner)) if distance == *least => tied |= winner.is_some() || slip(query, name),
            _ => (best, tied) = (Some((distance, slip(query, name).then_some(id))), false),
        }
    }
    match best {
        _ if tied => Pick::Tie,
        Some((_, Some(winner))) => Pick::One(winner),
        _ => Pick::None,
    }
}

/// The name that looks most like `query`, for a "did you mean" in a message. It is never applied.
pub(crate) fn nearest<'a>(query: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let query: String = fold(query).chars().take(128).collect();
    let distances = names.into_iter().map(|name| (strsim::osa_distance(&query, &fold(name)), name));
    let (distance, name) = distances.min_by_key(|&(distance, _)| distance)?;
    (distance * 2 <= query.len().max(name.len())).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pick<'a>(query: &str, names: &[&'a str]) -> Pick<&'a str> {
        misspelled(query, names.iter().map(|&name| (name, name)))
    }

    #[test]
    fn case_separators_and_padding_do_not_count() {
        for (a, b) in [
            ("filePath", "file_path"),
            (" Due Date ", "due-date"),
            ("rationale:", "rationale"),
            ("file\\_path", "file_path"),
            ("ＩＤ", "id"),
            ("address_1", "address1"),
            ("Été", "été"),
        ] {
            assert!(same_name(a, b), "{a} and {b}");
        }
    }

    #[test]
    fn signs_and_symbols_count() {
        for (a, b) in
            [("A-", "A"), ("-date", "date"), ("1.5", "15"), ("C#", "C"), ("C++", "C"), ("<", ">"), ("", "_")]
        {
            assert!(!same_name(a, b), "{a} and {b}");
        }
    }

    #[test]
    fn slips_are_mended() {
        for (query, name) in [
            ("farenheit", "fahrenheit"),
            ("colour", "color"),
            ("licence", "license"),
            ("canceled", "cancelled"),
            ("get_forcast", "get_forecast"),
            ("nmae", "name"),
            ("recieve", "receive"),
            ("adress", "address"),
            ("acomodation", "accommodation"),
            ("tag", "tags"),
            ("grey", "gray"),
            ("cafe", "café"),
        ] {
            assert_eq!(pick(query, &[name, "unrelated"]), Pick::One(name), "{query}");
        }
    }

    #[test]
    fn a_change_of_meaning_is_no_slip() {
        for (a, b) in [
            ("min_speed", "max_speed"),
            ("lock_account", "unlock_account"),
            ("valid", "invalid"),
            ("Austria", "Australia"),
            ("Iceland", "Ireland"),
            ("Slovakia", "Slovenia"),
            ("address1", "address2"),
            ("drop_table_a", "drop_table_b"),
            ("drop_table", "drop_table_a"),
            ("offset_x", "offset_y"),
            ("timeout_s", "timeout_ms"),
            ("height", "weight"),
            ("latitude", "altitude"),
            ("county", "country"),
            ("content", "context"),
            ("typical", "atypical"),
            ("employer_name", "employee_name"),
            ("hypertension", "hypotension"),
            ("intranet", "internet"),
            ("USD", "USDT"),
            ("mysql", "mssql"),
            ("http", "https"),
            ("redis", "rediss"),
            ("int32", "uint32"),
            ("utf-16le", "utf-16be"),
            ("json", "jsonl"),
            ("Type II", "Type III"),
            ("sort_by_ctime", "sort_by_mtime"),
            ("size_in_kbytes", "size_in_bytes"),
            ("set_plot_xlabel", "set_plot_label"),
            ("afferent_nerve", "efferent_nerve"),
            ("customer_id", "customer_ip"),
            ("正面", "负面"),
        ] {
            assert_eq!((pick(a, &[b]), pick(b, &[a])), (Pick::None, Pick::None), "{a} and {b}");
        }
    }

    #[test]
    fn equally_near_names_tie() {
        assert_eq!(pick("contet", &["content", "context"]), Pick::Tie);
    }
}
