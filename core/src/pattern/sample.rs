//! Texts that a pattern is likely to match. Assertions are not heeded, so a caller checks each one.

use super::Pattern;
use super::set::CharSet;
use super::tree::Node;

/// What is taken from a set that has it, the plainest first.
const PLAIN: &str = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_-.!@#$%&*+ /:";

struct Sampler<'a> {
    units: Vec<u16>,
    groups: Vec<std::ops::Range<usize>>,
    /// The rounds that repeats may still add, to reach a length.
    spare: usize,
    /// At 0 every choice is the first.
    seed: u32,
    /// Whether what a lookahead wants is written out, as a rule for passwords needs.
    spells_lookaheads: bool,
    steps: &'a mut usize,
}

impl Pattern {
    /// A text of `len` characters or more, if the pattern allows. Each `variant` chooses differently.
    pub(crate) fn sample(&self, len: usize, variant: usize, steps: &mut usize) -> Option<String> {
        let mut write = |spare| {
            let groups = vec![0..0; self.tree.group_count + 1];
            let (seed, spells_lookaheads) = (variant as u32, variant % 2 == 1);
            let mut sampler = Sampler { units: Vec::new(), groups, spare, seed, spells_lookaheads, steps };
            sampler.write(&self.tree.root)?;
            String::from_utf16(&sampler.units).ok()
        };
        let shortest = write(0)?;
        let spare = len.saturating_sub(shortest.chars().count()).max(variant / 16 % 4);
        if spare == 0 { Some(shortest) } else { write(spare) }
    }
}

impl Sampler<'_> {
    fn choose(&mut self, count: usize) -> usize {
        self.seed = self.seed.wrapping_mul(0x9e37_79b1);
        self.seed ^= self.seed >> 15;
        self.seed as usize % count.max(1)
    }

    fn write(&mut self, node: &Node) -> Option<()> {
        let start = self.units.len();
        match node {
            Node::Literal(text) => self.units.extend(text.encode_utf16()),
            Node::Set(set) => self.write_member(set)?,
            Node::Sequence(nodes) => nodes.iter().try_for_each(|node| self.write(node))?,
            Node::Alternatives(nodes) => {
                let chosen = self.choose(nodes.len());
                self.write(nodes.get(chosen)?)?;
            }
            Node::Group(number, body) => {
                self.write(body)?;
                self.groups[*number] = start..self.units.len();
            }
            Node::Repeat(repeat) => {
                (0..repeat.min).try_for_each(|_| self.write(&repeat.body))?;
                for _ in repeat.min..repeat.max {
                    let (before, spare) = (self.units.len(), self.spare);
                    if spare == 0 {
                        break;
                    }
                    self.spare = 0;
                    self.write(&repeat.body)?;
                    self.spare = spare.saturating_sub((self.units.len() - before).max(1));
                }
            }
            Node::Look { behind, negated: false, body } if *behind || self.spells_lookaheads => {
                self.write(body)?
            }
            Node::Backreference { group, .. } => {
                self.units.extend_from_within(self.groups.get(*group)?.clone())
            }
            Node::Look { .. } | Node::Assertion(_) => {}
        }
        let copied = if matches!(node, Node::Literal(_) | Node::Backreference { .. }) {
            self.units.len() - start
        } else {
            0
        };
        *self.steps = self.steps.saturating_sub(1 + copied);
        (*self.steps > 0).then_some(())
    }

    fn write_member(&mut self, set: &CharSet) -> Option<()> {
        let first = self.choose(PLAIN.len());
        let plain =
            PLAIN[first..].chars().chain(PLAIN.chars()).map(u32::from).find(|&unit| set.contains(unit));
        let other = || {
            let (low, high) = *set.ranges().iter().find(|range| range.0 > 0x20).or(set.ranges().first())?;
            Some(low + first as u32 % (high - low + 1))
        };
        let unit = plain.or_else(other)?;
        match char::from_u32(unit) {
            Some(character) => self.units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            None => self.units.push(unit as u16),
        }
        Some(())
    }
}
