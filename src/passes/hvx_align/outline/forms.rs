//! Spells the low 32 bits of each integer and pointer as a polynomial.
//!
//! Its variables are the values that are not looked into, and the number of the present iteration of each loop around
//! it. So `p`, which starts as `a + 5` and steps on by `s`, is `a + 5 + s * trip`. Outside its loop, a value is a
//! variable. So wherever a polynomial is asked for, each of its variables has one meaning, and can be computed.

use std::cell::RefCell;

use cranelift_entity::PrimaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::loops::{LoopId, Loops};
use crate::analysis::cfg::Cfg;
use crate::analysis::graph::id;
use crate::domain::polynomial::Polynomial;
use crate::ir::{Block, Gep, Inst, Opcode, Phi, Type, Value};

/// How many instructions may lie between a phi and its next value.
const MOST_STEPS: usize = 1024;

id!(pub VariableId);

pub type Sum = Polynomial<VariableId>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variable<'ir> {
    Value(Value<'ir>),
    /// What a phi is in its loop's first iteration, where that depends on the way in.
    Start(Phi<'ir>),
    /// Zero in the loop's first iteration.
    Trip(LoopId),
}

#[derive(Clone)]
struct Form<'ir> {
    sum: Sum,
    /// For a pointer, the one from which it comes by offsets alone.
    base: Value<'ir>,
}

#[derive(Default)]
struct Variables<'ir> {
    by_id: PrimaryMap<VariableId, Variable<'ir>>,
    ids: FxHashMap<Variable<'ir>, VariableId>,
}

pub struct Forms<'ir> {
    of_instructions: FxHashMap<Inst<'ir>, Form<'ir>>,
    /// Phis that are their own bases, and yet move only by offsets.
    stepping_bases: FxHashSet<Value<'ir>>,
    /// They are numbered as they are first asked for.
    variables: RefCell<Variables<'ir>>,
}

/// How a phi's next value comes from a phi of the same loop, mostly itself.
struct Step<'ir> {
    from: Phi<'ir>,
    bytes: Sum,
    is_by_offsets: bool,
}

fn has_word(ty: Type<'_>) -> bool {
    ty.int_width().is_some_and(|width| (32..=64).contains(&width)) || (ty.is_pointer() && ty.address_space() == Some(0))
}

/// What a cast that keeps the low 32 bits is of.
fn same_word(value: Value<'_>) -> Option<Value<'_>> {
    let keeps_bits =
        |opcode| matches!(opcode, Opcode::Trunc | Opcode::ZExt | Opcode::SExt | Opcode::PtrToInt | Opcode::IntToPtr);
    let source = value.as_cast()?.source();
    (value.operator().is_some_and(keeps_bits) && has_word(source.ty())).then_some(source)
}

/// `Add` also for an `or` of bits that do not meet.
fn operator(value: Value<'_>) -> Option<Opcode> {
    let is_disjoint = value.as_inst().is_some_and(|inst| inst.opcode() == Opcode::Or && inst.flags().strict);
    if is_disjoint { Some(Opcode::Add) } else { value.operator() }
}

impl<'ir> Forms<'ir> {
    pub fn new(cfg: &Cfg<'ir>, loops: &Loops<'ir>) -> Self {
        let (of_instructions, stepping_bases, variables) = Default::default();
        let mut forms = Self { of_instructions, stepping_bases, variables };
        // Operands come first in this order, but for the next values of phis.
        for &block in cfg.blocks().values() {
            if let Some(id) = loops.around(block).filter(|&id| loops[id].header == block) {
                forms.add_counters(id, loops);
            }
            for inst in block.instructions().filter(|inst| has_word(inst.ty())) {
                if let Some(form) = forms.of_operation(*inst, block, loops) {
                    forms.add(inst, form);
                }
            }
        }
        forms
    }

    fn add(&mut self, inst: Inst<'ir>, mut form: Form<'ir>) {
        if !form.sum.is_small() {
            form.sum = self.alone(Variable::Value(*inst));
        }
        self.of_instructions.insert(inst, form);
    }

    /// A value as it is in a block that it reaches. `None` if it is no word.
    pub fn sum(&self, value: Value<'ir>, at: Block<'ir>, loops: &Loops<'ir>) -> Option<Sum> {
        has_word(value.ty()).then(|| self.form(value, at, loops).sum)
    }

    /// The pointer from which this one comes by offsets alone.
    pub fn base(&self, pointer: Value<'ir>, at: Block<'ir>, loops: &Loops<'ir>) -> Value<'ir> {
        self.form(pointer, at, loops).base
    }

    /// Whether a base points into one object for as long as a loop runs.
    pub fn is_steady(&self, base: Value<'ir>, id: LoopId, loops: &Loops<'ir>) -> bool {
        self.stepping_bases.contains(&base) || !is_inside(base, id, loops)
    }

    pub fn variable(&self, id: VariableId) -> Variable<'ir> {
        self.variables.borrow().by_id[id]
    }

    pub fn id_of(&self, variable: Variable<'ir>) -> VariableId {
        let Variables { by_id, ids } = &mut *self.variables.borrow_mut();
        *ids.entry(variable).or_insert_with(|| by_id.push(variable))
    }

    /// Whether it is the same for as long as the loop runs, and so can be computed before that.
    pub fn is_invariant(&self, sum: &Sum, id: LoopId, loops: &Loops<'ir>) -> bool {
        sum.variables().all(|variable| match self.variable(variable) {
            Variable::Value(value) => !is_inside(value, id, loops),
            Variable::Start(phi) => phi.block() == loops[id].header || !loops.contains(id, phi.block()),
            Variable::Trip(other) => !loops.encloses(id, Some(other)),
        })
    }

    /// Its value in a loop's first iteration, and the constant by which it grows in each.
    pub fn progression(&self, sum: &Sum, id: LoopId, loops: &Loops<'ir>) -> Option<(Sum, i64)> {
        let series = sum.split(self.id_of(Variable::Trip(id)));
        let step = series.step.as_number()? as i32;
        self.is_invariant(&series.start, id, loops).then_some((series.start, step.into()))
    }

    fn alone(&self, variable: Variable<'ir>) -> Sum {
        Sum::variable(self.id_of(variable))
    }

    fn form(&self, value: Value<'ir>, at: Block<'ir>, loops: &Loops<'ir>) -> Form<'ir> {
        let known = match (value.as_inst(), value.as_unsigned()) {
            (_, Some(number)) => Some(Form { sum: Sum::number(number as u32), base: value }),
            (Some(inst), _) => {
                let has_left_its_loop = loops.around(inst.block()).is_some_and(|id| !loops.contains(id, at));
                self.of_instructions.get(&inst).filter(|_| !has_left_its_loop).cloned()
            }
            // A constant expression.
            (None, _) => self.of_operation(value, at, loops),
        };
        known.unwrap_or_else(|| Form { sum: self.alone(Variable::Value(value)), base: value })
    }

    fn of_operation(&self, value: Value<'ir>, at: Block<'ir>, loops: &Loops<'ir>) -> Option<Form<'ir>> {
        let sum_of = |operand| self.form(operand, at, loops).sum;
        if let Some(gep) = value.as_gep() {
            let Form { sum, base } = self.form(gep.base(), at, loops);
            let moved = self.offset(gep, at, loops).map(|offset| sum.plus(&offset));
            return Some(Form { sum: moved.unwrap_or_else(|| self.alone(Variable::Value(value))), base });
        }
        if let Some(source) = same_word(value) {
            return Some(Form { sum: sum_of(source), base: value });
        }
        let binary = value.as_binary()?;
        let (left, right) = (binary.left(), binary.right());
        let sum = match (operator(value)?, right.as_unsigned()) {
            (Opcode::Add, _) => sum_of(left).plus(&sum_of(right)),
            (Opcode::Sub, _) => sum_of(left).minus(&sum_of(right)),
            (Opcode::Mul, _) => sum_of(left).times(&sum_of(right)),
            (Opcode::Shl, Some(amount @ 0..32)) => sum_of(left).scaled(1 << amount),
            (Opcode::Xor, Some(bits)) if bits as u32 == u32::MAX => sum_of(left).scaled(-1).plus_number(-1),
            _ => return None,
        };
        Some(Form { sum, base: value })
    }

    fn offset(&self, gep: Gep<'ir>, at: Block<'ir>, loops: &Loops<'ir>) -> Option<Sum> {
        let offset = at.function().module().gep_offset(gep)?;
        let mut sum = Sum::number(offset.fixed as u32);
        for (index, scale) in offset.scaled {
            sum = sum.plus(&self.sum(index.value(), at, loops)?.scaled(scale as i64));
        }
        Some(sum)
    }

    /// The phis that step on by themselves, and then those that follow one of them.
    fn add_counters(&mut self, id: LoopId, loops: &Loops<'ir>) {
        let header = loops[id].header;
        let mut followers = Vec::new();
        for phi in header.phis().filter(|phi| has_word(phi.ty())) {
            let only_value = |is_from_inside: bool| {
                let incoming = phi.incoming().filter(|&(_, from)| loops.contains(id, from) == is_from_inside);
                let mut values = incoming.map(|(operand, _)| operand.value());
                values.next().filter(|&first| values.all(|value| value == first))
            };
            let Some(step) = only_value(true).and_then(|next| self.step(next, id, loops)) else { continue };
            let start = match only_value(false) {
                Some(value) => self.form(value, header, loops),
                None => Form { sum: self.alone(Variable::Start(phi)), base: **phi },
            };
            if step.from != phi {
                followers.push((phi, start, step));
                continue;
            }
            let base = if step.is_by_offsets { start.base } else { **phi };
            if step.is_by_offsets && base == **phi {
                self.stepping_bases.insert(base);
            }
            let sum = start.sum.plus(&step.bytes.times(&self.alone(Variable::Trip(id))));
            self.add(*phi, Form { sum, base });
        }

        // A follower is an iteration behind. It is a counter if it starts where that would put it.
        for (phi, start, step) in followers {
            let leader = self.form(**step.from, header, loops);
            let next = leader.sum.plus(&step.bytes);
            let series = next.split(self.id_of(Variable::Trip(id)));
            if series.start.minus(&series.step) == start.sum {
                let base = if step.is_by_offsets && leader.base == start.base { start.base } else { **phi };
                self.add(*phi, Form { sum: next.minus(&series.step), base });
            }
        }
    }

    /// Goes back from a phi's next value to a phi of the header, over additions of what lies outside the loop.
    fn step(&self, mut next: Value<'ir>, id: LoopId, loops: &Loops<'ir>) -> Option<Step<'ir>> {
        let header = loops[id].header;
        let is_outside = |value| !is_inside(value, id, loops);
        let (mut bytes, mut is_by_offsets) = (Sum::number(0), true);
        for _ in 0..MOST_STEPS {
            if let Some(from) = next.as_phi().filter(|phi| phi.block() == header) {
                return Some(Step { from, bytes, is_by_offsets });
            }
            if is_outside(next) {
                return None;
            }
            is_by_offsets &= next.as_gep().is_some();
            let (earlier, added) = if let Some(source) = same_word(next) {
                (source, Sum::number(0))
            } else if let Some(gep) = next.as_gep().filter(|gep| gep.indices().all(|index| is_outside(index.value()))) {
                (gep.base(), self.offset(gep, header, loops)?)
            } else {
                let binary = next.as_binary()?;
                let (left, right) = (binary.left(), binary.right());
                match operator(next)? {
                    Opcode::Add if is_outside(right) => (left, self.form(right, header, loops).sum),
                    Opcode::Add if is_outside(left) => (right, self.form(left, header, loops).sum),
                    Opcode::Sub if is_outside(right) => (left, self.form(right, header, loops).sum.scaled(-1)),
                    _ => return None,
                }
            };
            bytes = Some(bytes.plus(&added)).filter(Sum::is_small)?;
            next = earlier;
        }
        None
    }
}

fn is_inside<'ir>(value: Value<'ir>, id: LoopId, loops: &Loops<'ir>) -> bool {
    value.as_inst().is_some_and(|inst| loops.contains(id, inst.block()))
}
