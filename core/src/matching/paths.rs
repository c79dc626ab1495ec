//! Picking a path from a list: by its file's name, then by its folders, then by where the caller is.

use std::collections::BTreeSet;

use super::rank::{ALTERNATIVES, Leaders, MatchOptions, Resolution, decide};
use super::score::{DOUBLE_SLIP, EXACT, Query, SAME, share};
use crate::limits::MAX_QUERY_BYTES;
use crate::{Error, Result};

const EXACT_PATH: u32 = 2 * EXACT;
/// The same path, spelled another way or from the context's folder.
const SAME_PATH: u32 = EXACT_PATH - 100;
const FOR_FOLDERS: u32 = 7_000;
/// For having no more folders than the query.
const FOR_WHOLE: u32 = 1_000;
const FOR_CONTEXT: u32 = 1_400;
/// The score of a name that lacks only its extension.
const STEM: u32 = 8_700;

struct Wanted<'a> {
    text: &'a str,
    segments: Vec<&'a str>,
    name: Query<'a>,
    /// The innermost first.
    folders: Vec<Query<'a>>,
    context: Vec<&'a str>,
    /// Where the query leads from the context, as a file and as a folder.
    relative: [Vec<&'a str>; 2],
}

/// The path that `query` means. `context` is the file or folder that the caller is in, or empty.
///
/// It is resolved if it alone ends in the query's segments, with at most one slip and the same extension.
///
/// ```
/// use trueup::{Status, matching::resolve_path};
///
/// let paths = ["src/parser.rs", "src/json/mod.rs", "src/yaml/mod.rs"];
/// assert_eq!(resolve_path("src\\parsr.rs", &paths, "", &Default::default())?.status, Status::Resolved);
/// assert_eq!(resolve_path("mod.rs", &paths, "", &Default::default())?.status, Status::Ambiguous);
/// # Ok::<(), trueup::Error>(())
/// ```
pub fn resolve_path(
    query: &str,
    paths: &[impl AsRef<str>],
    context: &str,
    options: &MatchOptions,
) -> Result<Resolution> {
    let mut wanted = Wanted::new(query, context)?;
    let (mut leaders, mut seen) = (Leaders::new(ALTERNATIVES), BTreeSet::new());
    for (index, path) in paths.iter().map(AsRef::as_ref).enumerate() {
        let score = wanted.score(path);
        if score > leaders.floor && seen.insert(path) {
            leaders.offer(score, index);
        }
    }
    let ranked = leaders.finish(|index| wanted.methods(paths[index].as_ref()));
    let mut listed = ranked.iter().map(|it| (it.score, paths[it.index].as_ref()));
    let is_sure = listed.next().is_some_and(|(score, path)| {
        let is_whole = wanted.is_whole(path);
        score >= SAME_PATH
            || wanted.fits(path)
                && wanted.edits(path).is_some_and(|own| {
                    listed.all(|(_, rival)| {
                        is_whole && !wanted.is_whole(rival)
                            || wanted.edits(rival).is_none_or(|edits| edits > own)
                    })
                })
    });
    Ok(decide(ranked, EXACT_PATH, is_sure, options))
}

impl<'a> Wanted<'a> {
    fn new(text: &'a str, context: &'a str) -> Result<Self> {
        if let Some(long) = [text, context].into_iter().find(|path| path.len() > MAX_QUERY_BYTES) {
            return Err(Error::too_large("a path in the query", long.len(), MAX_QUERY_BYTES));
        }
        let context = walk(Vec::new(), context).unwrap_or_default();
        let from = |depth: Option<usize>| walk(context[..depth?].to_vec(), text.trim());
        // A last segment with an extension is a file, and one without may be either.
        let is_file = context.last().is_some_and(|name| !extension(name).is_empty());
        let depth = context.len().checked_sub(usize::from(is_file)).filter(|_| !context.is_empty());
        let relative = [from(depth), from(depth.filter(|_| is_file).map(|depth| depth + 1))]
            .map(Option::unwrap_or_default);
        let segments = walk(Vec::new(), text.trim())
            .unwrap_or_else(|| segments(text.trim()).filter(|it| *it != "..").collect());
        let mut queries = segments.iter().rev().map(|segment| Query::new(segment, false));
        let name = queries.next().unwrap_or_else(|| Query::new("", false))?;
        Ok(Self { text, name, folders: queries.collect::<Result<_>>()?, segments, context, relative })
    }

    fn score(&mut self, path: &str) -> u32 {
        let name = self.name_score(file_name(path));
        if name <= EXACT / 2 {
            return name;
        }
        if path == self.text {
            return EXACT_PATH;
        }
        if name == EXACT && (self.is_same(path) || self.is_relative(path)) {
            return SAME_PATH;
        }
        let aligned = self.folders.iter_mut().zip(segments(path).rev().skip(1));
        let aligned: u32 = aligned.map(|(query, folder)| query.likeness(folder).score).sum();
        let own_folders = self.segments.iter().rev().skip(1);
        let anywhere =
            own_folders.filter(|own| segments(path).rev().skip(1).any(|it| it.eq_ignore_ascii_case(own)));
        let folders = aligned.max(anywhere.count() as u32 * STEM) as usize;
        let bonus = share(FOR_FOLDERS, folders, self.folders.len() * EXACT as usize)
            + if self.is_whole(path) { FOR_WHOLE } else { 0 }
            + share(FOR_CONTEXT, self.shared_with_context(path), self.context.len());
        name + share(bonus, (name - EXACT / 2) as usize, EXACT as usize / 2)
    }

    fn name_score(&mut self, name: &str) -> u32 {
        let is_stem = name
            .rsplit_once('.')
            .zip(self.segments.last())
            .is_some_and(|((stem, _), own)| stem.eq_ignore_ascii_case(own));
        self.name.likeness(name).score.max(if is_stem { STEM } else { 0 })
    }

    fn is_same(&self, path: &str) -> bool {
        !self.leaves_root() && segments(path).eq(self.segments.iter().copied())
    }

    fn is_relative(&self, path: &str) -> bool {
        self.relative.iter().any(|target| !target.is_empty() && segments(path).eq(target.iter().copied()))
    }

    fn leaves_root(&self) -> bool {
        self.text.contains("..") && walk(Vec::new(), self.text.trim()).is_none()
    }

    fn is_whole(&self, path: &str) -> bool {
        !self.folders.is_empty() && segments(path).count() == self.segments.len()
    }

    fn shared_with_context(&self, path: &str) -> usize {
        segments(path).zip(&self.context).take_while(|(a, b)| a == *b).count()
    }

    /// The edits in the segments that the path ends in, if each is near.
    fn edits(&mut self, path: &str) -> Option<usize> {
        let mut segments = segments(path).rev();
        let queries = std::iter::once(&mut self.name).chain(&mut self.folders);
        queries.map(|query| query.likeness(segments.next()?).edits).sum()
    }

    fn fits(&mut self, path: &str) -> bool {
        let queries = std::iter::once(&mut self.name).chain(&mut self.folders);
        let scores: Vec<_> =
            queries.zip(segments(path).rev()).map(|(query, it)| query.likeness(it).score).collect();
        scores.len() == self.segments.len()
            && !self.leaves_root()
            && scores.iter().all(|&score| score >= DOUBLE_SLIP)
            && scores.iter().filter(|&&score| score < SAME).count() <= 1
            && extension(file_name(path)).eq_ignore_ascii_case(extension(file_name(self.text.trim())))
    }

    fn methods(&mut self, path: &str) -> Vec<&'static str> {
        let (name, is_exact) = (self.name_score(file_name(path)), path == self.text);
        let ends_alike = !is_exact && self.edits(path) == Some(0);
        let is_as_long = segments(path).count() == self.segments.len();
        let methods = [
            ("exact", is_exact),
            ("normalized", ends_alike && is_as_long),
            ("relative", !is_exact && self.is_relative(path)),
            ("suffix", ends_alike && !is_as_long),
            ("basename", !is_exact && name >= SAME),
            ("stem", name == STEM),
            ("spelling", name < SAME && name != STEM),
            ("context", !is_exact && self.shared_with_context(path) > 0),
        ];
        methods.into_iter().filter_map(|(method, holds)| holds.then_some(method)).collect()
    }
}

fn segments(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\']).filter(|segment| !matches!(*segment, "" | "."))
}

/// Where `path` leads from a folder, unless that is above the root.
fn walk<'a>(mut at: Vec<&'a str>, path: &'a str) -> Option<Vec<&'a str>> {
    for segment in segments(path) {
        if segment == ".." { _ = at.pop()? } else { at.push(segment) }
    }
    Some(at)
}

fn file_name(path: &str) -> &str {
    segments(path).next_back().unwrap_or_default()
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}
