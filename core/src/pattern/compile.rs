//! From a tree to the instructions of the backtracking machine. Counted repeats use counters, so a
//! program is never much longer than its pattern.

use std::ops::Range;

use super::first::{ByteSet, First};
use super::search::Start;
use super::set::CharSet;
use super::tree::{Assertion, Node, Repeat, Tree, UNBOUNDED};

#[derive(Clone, Debug)]
pub(super) struct Program {
    pub instructions: Vec<Instruction>,
    /// The start and end of each group from 0, then the counters and marks of loops.
    pub slot_count: usize,
    pub has_backreference: bool,
    pub start: Start,
}

#[derive(Clone, Debug)]
#[repr(u8)]
pub(super) enum Instruction {
    Literal {
        bytes: Box<[u8]>,
        backward: bool,
    },
    One {
        class: Box<Class>,
        backward: bool,
    },
    Run(Box<Run>),
    Assert(Assertion),
    /// Tries the first way, and then the second.
    Fork(Box<[Way; 2]>),
    Jump(usize),
    /// Records one end of a group.
    Save(usize),
    /// Forgets the groups in these slots.
    Clear(Range<usize>),
    /// Records where a round of a loop starts.
    Mark(usize),
    ResetCount(usize),
    /// Skips the fork after it while rounds are owed, and leaves the loop when no more are allowed.
    CheckCount {
        counter: usize,
        min: u32,
        max: u32,
        exit: usize,
    },
    /// Counts a round, and fails one that was not owed and took no text.
    EndRound {
        counter: usize,
        min: u32,
        mark: Option<usize>,
        head: usize,
    },
    Look {
        negated: bool,
        exit: usize,
    },
    EndLook {
        look: usize,
        negated: bool,
    },
    Backreference {
        group: usize,
        ignore_case: bool,
        backward: bool,
    },
    Accept,
}

/// A branch, and the bytes for which it is worth trying.
#[derive(Clone, Copy, Debug)]
pub(super) struct Way {
    pub target: usize,
    pub needs: ByteSet,
}

#[derive(Clone, Debug)]
pub(super) struct Class {
    /// By byte; false beyond ASCII.
    pub ascii: [bool; 256],
    pub set: CharSet,
}

impl Class {
    fn new(set: CharSet) -> Self {
        let mut ascii = [false; 256];
        for &(low, high) in set.ranges().iter().take_while(|range| range.0 < 0x80) {
            ascii[low as usize..=high.min(0x7f) as usize].fill(true);
        }
        Self { ascii, set }
    }

    #[inline(always)]
    pub fn contains(&self, unit: u32) -> bool {
        if unit < 0x80 { self.ascii[unit as usize] } else { self.set.contains(unit) }
    }
}

/// A repeat of one unit, which needs one backtracking frame however long it is.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub class: Class,
    pub min: u32,
    /// How many units may follow the first `min`.
    pub extra: u32,
    pub appetite: Appetite,
    pub backward: bool,
    pub follow: ByteSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Appetite {
    Lazy,
    Greedy,
    /// Only the longest run can be followed by the rest of the pattern.
    Possessive,
}

impl Program {
    pub fn of(tree: &Tree) -> Self {
        let slot_count = 2 * (tree.group_count + 1);
        let mut compiler = Compiler { code: Vec::new(), slot_count, backward: false };
        compiler.node(&tree.root, ByteSet::ALL);
        compiler.code.push(Instruction::Accept);
        let Compiler { code: instructions, slot_count, .. } = compiler;
        let has_backreference = instructions.iter().any(|it| matches!(it, Instruction::Backreference { .. }));
        Self { start: Start::of(tree, &instructions), instructions, slot_count, has_backreference }
    }
}

struct Compiler {
    code: Vec<Instruction>,
    slot_count: usize,
    /// Inside a look-behind, which reads from right to left.
    backward: bool,
}

impl Compiler {
    /// Compiles a node after which the next byte must be one of `follow`.
    fn node(&mut self, node: &Node, follow: ByteSet) {
        let backward = self.backward;
        match node {
            Node::Literal(text) => {
                self.code.push(Instruction::Literal { bytes: text.as_bytes().into(), backward })
            }
            Node::Set(set) => {
                self.code.push(Instruction::One { class: Class::new(set.clone()).into(), backward })
            }
            Node::Assertion(assertion) => self.code.push(Instruction::Assert(*assertion)),
            &Node::Backreference { group, ignore_case } => {
                self.code.push(Instruction::Backreference { group, ignore_case, backward })
            }
            Node::Sequence(nodes) if backward => nodes.iter().rev().for_each(|node| self.node(node, follow)),
            Node::Sequence(nodes) => self.sequence(nodes, follow),
            Node::Alternatives(nodes) => self.alternatives(nodes, follow),
            Node::Repeat(repeat) => self.repeat(repeat, follow),
            Node::Group(number, body) => {
                self.code.push(Instruction::Save(2 * number + usize::from(backward)));
                self.node(body, follow);
                self.code.push(Instruction::Save(2 * number + usize::from(!backward)));
            }
            &Node::Look { behind, negated, ref body } => {
                let look = self.reserve();
                self.backward = behind;
                self.node(body, ByteSet::ALL);
                self.backward = backward;
                self.code.push(Instruction::EndLook { look, negated });
                self.code[look] = Instruction::Look { negated, exit: self.code.len() };
            }
        }
    }

    /// Makes room for an instruction whose target is not known yet.
    fn reserve(&mut self) -> usize {
        self.code.push(Instruction::Accept);
        self.code.len() - 1
    }

    fn new_slot(&mut self) -> usize {
        self.slot_count += 1;
        self.slot_count - 1
    }

    fn first(&self, node: &Node) -> First {
        if self.backward { First::UNKNOWN } else { First::of(node) }
    }

    fn sequence(&mut self, nodes: &[Node], follow: ByteSet) {
        let mut follows = vec![follow; nodes.len()];
        for index in (1..nodes.len()).rev() {
            follows[index - 1] = First::of(&nodes[index]).then(follows[index]);
        }
        nodes.iter().zip(follows).for_each(|(node, follow)| self.node(node, follow));
    }

    fn alternatives(&mut self, nodes: &[Node], follow: ByteSet) {
        let Some((last, others)) = nodes.split_last() else { return };
        let mut branches = Vec::with_capacity(others.len());
        for node in others {
            let fork = self.reserve();
            self.node(node, follow);
            branches.push((fork, self.first(node).then(follow), self.reserve()));
        }
        self.node(last, follow);
        let mut later = self.first(last).then(follow);
        for (fork, needs, jump) in branches.into_iter().rev() {
            let ways = [Way { target: fork + 1, needs }, Way { target: jump + 1, needs: later }];
            self.code[fork] = Instruction::Fork(Box::new(ways));
            self.code[jump] = Instruction::Jump(self.code.len());
            later = later | needs;
        }
    }

    fn repeat(&mut self, repeat: &Repeat, follow: ByteSet) {
        match &repeat.body {
            Node::Set(set) => self.run(set.clone(), repeat, follow),
            Node::Literal(text) => match text.parse::<char>() {
                Ok(only) => self.run(CharSet::single(only as u32), repeat, follow),
                Err(_) => self.general_loop(repeat, follow),
            },
            _ => self.general_loop(repeat, follow),
        }
    }

    fn run(&mut self, set: CharSet, &Repeat { min, max, greedy, .. }: &Repeat, follow: ByteSet) {
        let appetite = match greedy {
            _ if min == max || ByteSet::leading(&set) & follow == ByteSet::NONE => Appetite::Possessive,
            true => Appetite::Greedy,
            false => Appetite::Lazy,
        };
        let extra = if max == UNBOUNDED { UNBOUNDED } else { max - min };
        let run = Run { class: Class::new(set), min, extra, appetite, backward: self.backward, follow };
        self.code.push(Instruction::Run(Box::new(run)));
    }

    fn general_loop(&mut self, &Repeat { ref body, min, max, greedy, ref groups }: &Repeat, follow: ByteSet) {
        let mark = body.may_be_empty().then(|| self.new_slot());
        let is_plain = mark.is_none() && matches!((min, max), (0, 1) | (0 | 1, UNBOUNDED));
        let counter = (!is_plain).then(|| self.new_slot());
        self.code.extend(counter.map(Instruction::ResetCount));
        if is_plain && min == 1 {
            self.code.push(Instruction::Jump(self.code.len() + 2));
        }
        let head = self.reserve();
        let fork = if is_plain { head } else { self.reserve() };

        self.code.extend(mark.map(Instruction::Mark));
        if !groups.is_empty() && max > 1 {
            self.code.push(Instruction::Clear(2 * groups.start..2 * groups.end));
        }
        let first = self.first(body);
        let after_round = if max > 1 { first.taking | follow } else { follow };
        self.node(body, after_round);

        if let Some(counter) = counter {
            self.code.push(Instruction::EndRound { counter, min, mark, head });
            self.code[head] = Instruction::CheckCount { counter, min, max, exit: self.code.len() };
        } else if max > 1 {
            self.code.push(Instruction::Jump(head));
        }
        let again = Way { target: fork + 1, needs: first.taking };
        let leave = Way { target: self.code.len(), needs: follow };
        self.code[fork] = Instruction::Fork(Box::new(if greedy { [again, leave] } else { [leave, again] }));
    }
}
