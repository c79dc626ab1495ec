//! The forms of one marker.

use super::loose::{Lead, lead};
use super::template::{Found, KnownName, Likeness, Miss, Template};

/// The first is the one that the dialect writes.
#[derive(Clone, Debug, Default)]
pub(super) struct Forms(Vec<(Template, Vec<Lead>)>);

impl Forms {
    pub(super) fn new(sources: &[String]) -> Self {
        Self(
            sources
                .iter()
                .map(|source| Template::new(source))
                .map(|template| (template.clone(), template.leads()))
                .collect(),
        )
    }

    /// Adds those of some other forms that can start with a wanted byte.
    pub(super) fn take_in(&mut self, other: &Self, is_wanted: fn(&u8) -> bool) {
        self.0.extend(
            other.0.iter().filter(|(_, leads)| leads.iter().any(|lead| is_wanted(&lead[0]))).cloned(),
        );
    }

    pub(super) fn usual(&self) -> Option<&Template> {
        self.0.first().map(|(template, _)| template)
    }

    pub(super) fn templates(&self) -> impl Iterator<Item = &Template> {
        self.0.iter().map(|(template, _)| template)
    }

    pub(super) fn first_bytes(&self) -> impl Iterator<Item = u8> {
        self.0.iter().flat_map(|(_, leads)| leads).map(|lead| lead[0]).filter(|&byte| byte != 0)
    }

    /// Whether a marker that has this [`lead`] may be one of these.
    #[inline]
    pub(super) fn may_match(&self, lead: Lead) -> bool {
        self.0.iter().any(|(_, leads)| begins_alike(leads, lead))
    }

    /// The longest form at `at`.
    pub(super) fn find_at(
        &self,
        text: &str,
        at: usize,
        is_pending: bool,
        known_name: Option<KnownName<'_>>,
    ) -> Result<Found, Miss> {
        let (lead, mut best, mut miss) = (lead(&text[at..]), None::<Found>, Miss::No);
        for (index, (template, _)) in
            self.0.iter().enumerate().filter(|(_, (_, leads))| begins_alike(leads, lead))
        {
            match template.find_at(text, at, is_pending, known_name) {
                Ok(found) if best.as_ref().is_some_and(|best| best.end >= found.end) => {}
                // A form other than the usual one is a repair, unless the dialect writes no marker itself.
                Ok(found) if index > 0 && !self.0[0].0.is_empty() => {
                    best = Some(Found { likeness: Likeness::Loose, ..found })
                }
                // Another form can only be longer by a further tag.
                Ok(found)
                    if found.likeness == Likeness::Exact
                        && text.as_bytes().get(found.end).is_some_and(|&next| next != b'<') =>
                {
                    return Ok(found);
                }
                Ok(found) => best = Some(found),
                Err(Miss::Partial) if is_pending => return Err(Miss::Partial),
                Err(other) => miss = miss.max(other),
            }
        }
        best.ok_or(miss)
    }
}

#[inline]
fn begins_alike(leads: &[Lead], lead: Lead) -> bool {
    leads.iter().any(|own| (0..3).all(|at| own[at] == lead[at] || own[at] == 0 || lead[at] == 0))
}
