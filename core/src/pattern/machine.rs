//! The backtracking machine. Its stack is on the heap, and every step is counted.

use std::cell::Cell;

use super::compile::{Appetite, Class, Instruction, Program, Run};
use super::subject::Subject;
use super::tree::UNBOUNDED;
use crate::limits::{PATTERN_BASE_FRAMES, PATTERN_BASE_STEPS, PATTERN_STEPS_PER_BYTE};

/// The slot of a group that took no part.
pub(super) const UNSET: u32 = u32::MAX;

/// The `instruction` of a frame that puts the value `extra` back into the slot `at`.
const RESTORE: u32 = u32::MAX;

/// Passing over text in a tight loop costs far less than an instruction.
const BYTES_PER_STEP: usize = 4;

/// The steps that matching may take beyond those that the length of a text earns.
#[derive(Clone, Copy, Debug)]
pub struct Allowance(i64);

impl Default for Allowance {
    fn default() -> Self {
        Self(PATTERN_BASE_STEPS as i64)
    }
}

/// The bound on steps or on frames was reached.
pub(super) struct Exhausted;

/// A choice to come back to. What `extra` holds depends on the instruction that made it.
#[derive(Clone, Copy)]
struct Frame {
    instruction: u32,
    at: u32,
    extra: u32,
}

thread_local! {
    /// The last machine's stack and slots, so that checking a value allocates nothing.
    static SPARE: Cell<(Vec<Frame>, Vec<u32>)> = const { Cell::new((Vec::new(), Vec::new())) };
}

pub(super) struct Machine<'a> {
    code: &'a [Instruction],
    pub subject: Subject<'a>,
    stack: Vec<Frame>,
    pub slots: Vec<u32>,
    records_groups: bool,
    steps_left: i64,
    max_frames: usize,
}

impl Drop for Machine<'_> {
    fn drop(&mut self) {
        if self.stack.capacity() <= 4096 {
            SPARE.set((std::mem::take(&mut self.stack), std::mem::take(&mut self.slots)));
        }
    }
}

impl<'a> Machine<'a> {
    pub fn new(
        program: &'a Program,
        subject: Subject<'a>,
        records_groups: bool,
        allowance: Allowance,
    ) -> Self {
        let (stack, mut slots) = SPARE.take();
        slots.resize(program.slot_count, UNSET);
        let (code, len) = (&program.instructions, subject.bytes.len());
        let per_byte = PATTERN_STEPS_PER_BYTE + code.len().min(1024);
        let steps_left = allowance.0 + per_byte as i64 * (len as i64 + 1);
        let max_frames = PATTERN_BASE_FRAMES.max(len / 2);
        Self { code, subject, stack, slots, records_groups, steps_left, max_frames }
    }

    pub fn allowance_left(&self) -> Allowance {
        Allowance(self.steps_left.min(Allowance::default().0))
    }

    /// Where the match that starts at `at` ends, if there is one.
    #[inline]
    pub fn attempt(&mut self, mut at: usize) -> Result<Option<usize>, Exhausted> {
        self.stack.clear();
        if self.records_groups && self.slots.len() > 2 {
            self.slots.fill(UNSET);
            self.charge(self.slots.len());
        }
        let mut next = 0;
        loop {
            self.steps_left -= 1;
            let instruction = &self.code[next];
            if let Instruction::Accept = instruction {
                return Ok(Some(at));
            }
            let moved = self.execute(instruction, next, at);
            if self.steps_left < 0 {
                return Err(Exhausted);
            }
            match moved.or_else(|| self.backtrack()) {
                Some(state) => (next, at) = state,
                None => return Ok(None),
            }
        }
    }

    /// The next instruction and offset, or none if this one fails.
    #[inline(always)]
    fn execute(&mut self, instruction: &Instruction, index: usize, mut at: usize) -> Option<(usize, usize)> {
        match *instruction {
            Instruction::Literal { ref bytes, backward } => {
                let start = if backward { at.checked_sub(bytes.len())? } else { at };
                let text = self.subject.bytes.get(start..start + bytes.len())?;
                let same = text.iter().zip(bytes).take_while(|(found, wanted)| found == wanted).count();
                self.charge(same);
                (same == bytes.len()).then_some(())?;
                at = if backward { start } else { start + same };
            }
            Instruction::One { ref class, backward } => at = self.take(class, at, backward)?,
            Instruction::Run(ref run) => at = self.start_run(run, index, at)?,
            Instruction::Assert(assertion) => self.subject.holds(assertion, at).then_some(())?,
            Instruction::Fork(ref ways) => {
                let ([first, second], byte) = (&**ways, self.subject.byte(at));
                if !first.needs.contains(byte) {
                    return second.needs.contains(byte).then_some((second.target, at));
                }
                if second.needs.contains(byte) {
                    self.push(index as u32, at, second.target as u32);
                }
                return Some((first.target, at));
            }
            Instruction::Jump(target) => return Some((target, at)),
            Instruction::Save(_) | Instruction::Clear(_) if !self.records_groups => {}
            Instruction::Save(slot) | Instruction::Mark(slot) => self.set(slot, at as u32),
            Instruction::Clear(ref slots) => {
                self.charge(slots.len());
                slots.clone().for_each(|slot| self.set(slot, UNSET));
            }
            Instruction::ResetCount(counter) => self.set(counter, 0),
            Instruction::CheckCount { counter, min, max, exit } => match self.slots[counter] {
                count if count < min => return Some((index + 2, at)),
                count if count == max => return Some((exit, at)),
                _ => {}
            },
            Instruction::EndRound { counter, min, mark, head } => {
                let count = self.slots[counter];
                if count >= min && mark.is_some_and(|mark| self.slots[mark] == at as u32) {
                    return None;
                }
                self.set(counter, count.saturating_add(1));
                return Some((head, at));
            }
            Instruction::Look { .. } => self.push(index as u32, at, 0),
            Instruction::EndLook { look, negated } => at = self.end_look(look as u32, negated)?,
            Instruction::Backreference { group, ignore_case, backward } => {
                let (start, end) = (self.slots[2 * group], self.slots[2 * group + 1]);
                if start != UNSET && end != UNSET {
                    let reached =
                        self.subject.repeat(start as usize..end as usize, at, ignore_case, backward);
                    self.steps_left -= reached.unwrap_or_else(|mismatch| mismatch).abs_diff(at) as i64;
                    at = reached.ok()?;
                }
            }
            Instruction::Accept => {}
        }
        Some((index + 1, at))
    }

    /// Undoes everything since the latest choice that has another way, and takes that way.
    #[inline(always)]
    fn backtrack(&mut self) -> Option<(usize, usize)> {
        loop {
            let Frame { instruction, at, extra } = self.stack.pop()?;
            let (index, at) = (instruction as usize, at as usize);
            let resumed = match self.code.get(index) {
                None => {
                    self.slots[at] = extra;
                    None
                }
                Some(Instruction::Run(run)) => {
                    self.resume_run(run, index, at, extra).map(|at| (index + 1, at))
                }
                Some(&Instruction::Look { negated, exit }) => negated.then_some((exit, at)),
                Some(_) => Some((extra as usize, at)),
            };
            if resumed.is_some() {
                return resumed;
            }
        }
    }

    #[inline(always)]
    fn charge(&mut self, bytes: usize) {
        self.steps_left -= (bytes / BYTES_PER_STEP) as i64;
    }

    #[inline(always)]
    fn push(&mut self, instruction: u32, at: usize, extra: u32) {
        if self.stack.len() >= self.max_frames {
            self.steps_left = -1;
        } else {
            self.stack.push(Frame { instruction, at: at as u32, extra });
        }
    }

    #[inline(always)]
    fn set(&mut self, slot: usize, value: u32) {
        let old = std::mem::replace(&mut self.slots[slot], value);
        if !self.stack.is_empty() {
            self.push(RESTORE, slot, old);
        }
    }

    /// The body of a look-around matched. Its choices are final, so they leave the stack.
    fn end_look(&mut self, look: u32, negated: bool) -> Option<usize> {
        let base = self.stack.iter().rposition(|frame| frame.instruction == look)?;
        let at = self.stack[base].at as usize;
        self.charge(self.stack.len() - base);
        self.stack.extract_if(base.., |frame| frame.instruction != RESTORE).for_each(drop);
        (!negated).then_some(at)
    }

    #[inline(always)]
    fn take(&self, class: &Class, at: usize, backward: bool) -> Option<usize> {
        self.subject.step(at, backward).filter(|&(unit, _)| class.contains(unit)).map(|(_, next)| next)
    }

    /// Takes as many units as it can, up to `most`: where they end, and how many more were allowed.
    #[inline(always)]
    pub fn take_many(&mut self, run: &Run, start: usize, most: u32) -> (usize, usize) {
        let (mut at, mut left) = (start, most as usize);
        while left > 0 {
            if !run.backward {
                let rest = &self.subject.bytes[at..];
                let allowed = &rest[..rest.len().min(left)];
                let ascii = allowed.iter().take_while(|&&byte| run.class.ascii[usize::from(byte)]).count();
                (at, left) = (at + ascii, left - ascii);
                if allowed.get(ascii).is_none_or(u8::is_ascii) {
                    break;
                }
            }
            let Some(next) = self.take(&run.class, at, run.backward) else { break };
            (at, left) = (next, left - 1);
        }
        self.charge(at.abs_diff(start));
        (at, left)
    }

    #[inline(always)]
    fn start_run(&mut self, run: &Run, index: usize, at: usize) -> Option<usize> {
        if run.appetite == Appetite::Possessive {
            let most = run.min.saturating_add(run.extra);
            let (end, left) = self.take_many(run, at, most);
            return (most as usize - left >= run.min as usize).then_some(end);
        }
        let (shortest, 0) = self.take_many(run, at, run.min) else { return None };
        if run.appetite == Appetite::Lazy {
            return self.lengthen(run, index, shortest, run.extra);
        }
        let (longest, _) = self.take_many(run, shortest, run.extra);
        self.shorten(run, index, longest, shortest)
    }

    fn resume_run(&mut self, run: &Run, index: usize, at: usize, extra: u32) -> Option<usize> {
        if run.appetite == Appetite::Lazy {
            let next = self.take(&run.class, at, run.backward)?;
            return self.lengthen(run, index, next, extra - u32::from(extra != UNBOUNDED));
        }
        let (_, previous) = self.subject.step(at, !run.backward)?;
        self.shorten(run, index, previous, extra as usize)
    }

    /// Gives units back until the rest of the pattern has a chance.
    #[inline]
    fn shorten(&mut self, run: &Run, index: usize, from: usize, shortest: usize) -> Option<usize> {
        let subject = self.subject;
        let fits = |&at: &usize| run.follow.contains(subject.byte(at)) && subject.is_boundary(at);
        let end = if run.backward { Some(from) } else { (shortest..from + 1).rfind(fits) };
        self.charge(from.abs_diff(end.unwrap_or(shortest)));
        if let Some(end) = end.filter(|&end| end != shortest) {
            self.push(index as u32, end, shortest as u32);
        }
        end
    }

    /// Takes up to `left` more units, until the rest of the pattern has a chance.
    fn lengthen(&mut self, run: &Run, index: usize, mut at: usize, mut left: u32) -> Option<usize> {
        while !run.follow.contains(self.subject.byte(at)) {
            self.steps_left -= 1;
            left = left.checked_sub(1)?;
            at = self.take(&run.class, at, run.backward)?;
        }
        if left > 0 {
            self.push(index as u32, at, left);
        }
        Some(at)
    }
}
