//! How often a loop is certain to repeat.
//!
//! Only a lower bound is needed, since a version that has run so often asks the loop's own test whether to go on. So
//! nothing is assumed of wrapping: the counter is followed only as far as its limit.

use super::body::Body;
use super::forms::{Sum, Variable};
use super::function::Outline;
use crate::domain::int::Sign;
use crate::ir::{Editor, Phi, Predicate, Value};

/// A larger step is not followed, so that a few of them still fit a word.
const LARGEST_STEP: i64 = 1 << 20;
/// How many values are looked at for where a counter's start comes from.
const MOST_SOURCES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The loop repeats while `low != high`.
    Meet,
    /// It repeats while `low < high`.
    Pass(Sign),
}

/// At the end of the first iteration, the latch compares `low` and `high`. Each later one brings them `step` nearer.
pub struct Trips {
    pub low: Sum,
    pub high: Sum,
    pub step: i64,
    pub ending: Ending,
    /// Whether the counter is `low`, and the limit `high`.
    counts_up: bool,
}

impl Trips {
    pub fn of<'ir>(body: &Body<'ir>, outline: &Outline<'ir>) -> Option<Self> {
        let Outline { forms, loops, .. } = outline;
        let compare = body.branch().condition().as_compare()?;
        let progression = |value| forms.progression(&forms.sum(value, body.latch(), loops)?, body.id, loops);
        let (left, left_step) = progression(compare.left())?;
        let (right, right_step) = progression(compare.right())?;
        let step = left_step - right_step;
        if (left_step != 0 && right_step != 0) || !(1..=LARGEST_STEP).contains(&step.abs()) {
            return None;
        }
        let repeats = if body.repeats_if_true() { compare.predicate() } else { compare.predicate().negated() };
        let (mut low, mut high, repeats) =
            if step > 0 { (left, right, repeats) } else { (right, left, repeats.swapped()) };
        let ending = match repeats {
            // Longer integers differ too, while their low words do.
            Predicate::Ne => Ending::Meet,
            _ if compare.left().ty().int_width().is_some_and(|width| width != 32) => return None,
            Predicate::Ult | Predicate::Ule => Ending::Pass(Sign::Unsigned),
            Predicate::Slt | Predicate::Sle => Ending::Pass(Sign::Signed),
            _ => return None,
        };
        let counts_up = left_step + right_step > 0;
        // The limit moves out by one. If that wraps, it is passed at once, which is still a lower bound.
        if matches!(repeats, Predicate::Ule | Predicate::Sle) {
            if counts_up { high = high.plus_number(1) } else { low = low.plus_number(-1) }
        }
        Some(Self { low, high, step: step.abs(), ending, counts_up })
    }

    /// The iterations that there will probably be, if that is a constant.
    pub fn exact(&self) -> Option<i64> {
        self.high.minus(&self.low).as_number().map(|gap| self.across((gap as i32).into()))
    }

    /// The iterations that there will probably be at most, as for those that an unrolled or a vector loop leaves over.
    pub fn most<'ir>(&self, body: &Body<'ir>, outline: &Outline<'ir>, editor: &Editor<'ir>) -> Option<i64> {
        let left_over = || self.earlier_step(outline).map(|step| step / self.step - 1).filter(|&most| most > 0);
        self.most_by_bits(body, outline, editor).or_else(left_over)
    }

    /// If the counter goes on from where another loop has stopped, the step of that one.
    fn earlier_step(&self, outline: &Outline<'_>) -> Option<i64> {
        let counter = if self.counts_up { &self.low } else { &self.high };
        let [term] = counter.terms() else { return None };
        let mut sources = match outline.forms.variable(term.factors[0]) {
            Variable::Value(value) => vec![value],
            Variable::Start(phi) => phi.operands().filter(|&value| !is_in_loop_of(value, phi, outline)).collect(),
            Variable::Trip(_) => return None,
        };
        for next in 0..MOST_SOURCES {
            let source = *sources.get(next)?;
            if let Some(step) = step_of_counter(source, outline).or_else(|| step_towards_limit(source, outline)) {
                return Some(step);
            }
            sources.extend(source.as_phi().iter().flat_map(|phi| phi.operands().take(MOST_SOURCES)));
        }
        None
    }

    fn most_by_bits<'ir>(&self, body: &Body<'ir>, outline: &Outline<'ir>, editor: &Editor<'ir>) -> Option<i64> {
        let gap = self.high.minus(&self.low);
        let mut largest = i64::from(gap.constant() as i32);
        for term in gap.terms() {
            let &[factor] = &term.factors[..] else { return None };
            let Variable::Value(value) = outline.forms.variable(factor) else { return None };
            let possible_bits = !editor.known_bits(value, body.latch().terminator()).zeros as u32;
            largest += i64::from(u16::try_from(possible_bits).ok()?) * i64::from(u16::try_from(term.coefficient).ok()?);
        }
        Some(self.across(largest))
    }

    fn across(&self, gap: i64) -> i64 {
        (gap.max(0) + self.step - 1) / self.step + 1
    }
}

fn is_in_loop_of<'ir>(value: Value<'ir>, phi: Phi<'ir>, outline: &Outline<'ir>) -> bool {
    value.as_inst().is_some_and(|inst| outline.loops.around(inst.block()) == outline.loops.around(phi.block()))
}

/// By how much a value moves in each iteration of an innermost loop.
fn step_of_counter<'ir>(value: Value<'ir>, outline: &Outline<'ir>) -> Option<i64> {
    let Outline { forms, loops, .. } = outline;
    let block = value.as_inst()?.block();
    let id = loops.around(block).filter(|&id| loops[id].children.is_empty())?;
    let (_, step) = forms.progression(&forms.sum(value, block, loops)?, id, loops)?;
    (step != 0).then_some(step.abs())
}

/// The step of a counter that is compared with a computed limit, as a vector loop's is.
fn step_towards_limit<'ir>(limit: Value<'ir>, outline: &Outline<'ir>) -> Option<i64> {
    if limit.as_binary().is_none() || limit.has_more_uses_than(MOST_SOURCES) {
        return None;
    }
    let compares = limit.users().filter_map(Value::as_compare).filter(|compare| compare.right() == limit);
    compares.filter_map(|compare| step_of_counter(compare.left(), outline)).max()
}
