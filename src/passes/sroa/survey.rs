//! What one function, with its callees, does to the bytes of each of its objects.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pointers::{Blame, Object, ObjectId, Place, Pointers};
use super::roles::{Access, Cause, Role, role_of};
use crate::analysis::shifts::Shifts;
use crate::domain::footprint::{Footprint, Placement};
use crate::domain::offsets::Offsets;
use crate::ir::{Argument, Attribute, BlockMap, Function, Inst, Use, Value};

/// What a call does through one parameter.
pub enum Summary<'ir> {
    Escapes(Blame<'ir>),
    Touches { footprint: Footprint, obstacle: Obstacle<'ir> },
}

/// What keeps the bytes that a callee touches in memory.
#[derive(Clone, Copy)]
pub enum Obstacle<'ir> {
    Within(Blame<'ir>),
    AtCall(Cause),
}

#[derive(Default)]
pub struct Summaries<'ir>(FxHashMap<Argument<'ir>, Summary<'ir>>);

impl<'ir> Summaries<'ir> {
    pub fn insert(&mut self, parameter: Argument<'ir>, summary: Summary<'ir>) {
        self.0.insert(parameter, summary);
    }

    /// `None` if the pointer may escape.
    pub fn footprint(&self, parameter: Argument<'ir>) -> Option<&Footprint> {
        match self.0.get(&parameter)? {
            Summary::Touches { footprint, .. } => Some(footprint),
            Summary::Escapes(_) => None,
        }
    }

    fn escape_in(&self, call: Inst<'ir>, parameter: Argument<'ir>) -> Option<Blame<'ir>> {
        match self.0.get(&parameter) {
            Some(Summary::Escapes(blame)) => Some(*blame),
            Some(Summary::Touches { .. }) => None,
            // The callee gets a copy.
            None if parameter.has_attribute(Attribute::ByVal) => None,
            None if parameter.function() == call.function() => Some(Blame { at: call, cause: Cause::Recursion }),
            None => Some(Blame { at: call, cause: Cause::PassedOn }),
        }
    }
}

/// A use of a pointer that makes no further one.
#[derive(Clone, Copy)]
pub struct Touch<'ir> {
    pub operand: Use<'ir>,
    pub role: Role<'ir>,
    pub place: Place,
}

/// What is done to an object that does not escape.
#[derive(Clone, Default)]
pub struct Usage<'ir> {
    pub footprint: Footprint,
    /// The first instruction that pins a byte.
    pub pin: Option<Blame<'ir>>,
    /// Whether something other than an access at a constant offset needs it to have an address.
    pub needs_address: bool,
}

impl Usage<'_> {
    /// Whether LLVM's SROA would leave an alloca that is used like this in memory.
    pub fn needs_memory(&self) -> bool {
        self.needs_address || self.footprint.has_pinned_bytes()
    }
}

pub struct Survey<'ir> {
    pub pointers: Pointers<'ir>,
    pub usages: SecondaryMap<ObjectId, Usage<'ir>>,
    /// In the order of the function, and only of objects that do not escape.
    pub touches: Vec<Touch<'ir>>,
    /// Accesses at run-time offsets. Each marks many bytes, and another like it adds nothing that is needed.
    indexed: FxHashSet<(ObjectId, Offsets, Access)>,
}

impl<'ir> Survey<'ir> {
    /// Without `frequencies`, every block is taken to run once.
    pub fn new(
        function: Function<'ir>,
        roots: &[Value<'ir>],
        summaries: &Summaries<'ir>,
        frequencies: Option<&BlockMap<'ir, f64>>,
        shifts: &mut Shifts<'_, 'ir>,
    ) -> Self {
        let module = function.module();
        let mut pointers = Pointers::follow(module, roots, |call, parameter| summaries.escape_in(call, parameter));
        shifts.forget_function();
        pointers.place(function, shifts);
        let mut survey =
            Self { pointers, usages: SecondaryMap::new(), touches: Vec::new(), indexed: FxHashSet::default() };
        for (id, object) in &survey.pointers.objects {
            survey.usages[id].footprint = object.size.map_or_else(Footprint::default, Footprint::of_object);
        }
        if survey.pointers.places.is_empty() {
            return survey;
        }
        for inst in function.instructions() {
            for operand in inst.operand_uses().filter(|operand| operand.value().ty().is_pointer()) {
                if let Some(&place) = survey.pointers.places.get(&operand.value()) {
                    let frequency = frequencies.map_or(1.0, |frequencies| frequencies[inst.block()] as f32);
                    survey.add(Touch { operand, role: role_of(operand, module), place }, frequency, summaries);
                }
            }
        }
        survey
    }

    /// The objects that do not escape.
    pub fn confined(&self) -> impl Iterator<Item = (ObjectId, &Object<'ir>, &Usage<'ir>)> {
        let objects = self.pointers.objects.iter().filter(|(_, object)| object.escape.is_none());
        objects.map(|(id, object)| (id, object, &self.usages[id]))
    }

    fn add(&mut self, touch: Touch<'ir>, frequency: f32, summaries: &Summaries<'ir>) {
        let at = touch.operand.inst();
        let needs_address =
            !touch.place.is_exact || matches!(touch.role, Role::Merges | Role::Observes | Role::Passes(..));
        self.usages[touch.place.object].needs_address |= needs_address;
        match touch.role {
            Role::Offsets(_) | Role::Renames | Role::Merges => return,
            Role::Marks | Role::Observes => {}
            Role::Accesses(access) => {
                let Place { object, offsets, is_exact } = touch.place;
                if is_exact || self.indexed.insert((object, offsets, access)) {
                    self.absorb(touch, &access.footprint(frequency), access.pin);
                }
            }
            Role::Passes(_, parameter) => match summaries.0.get(&parameter) {
                Some(Summary::Touches { footprint, obstacle }) => {
                    if footprint.has_pinned_bytes() {
                        self.usages[touch.place.object].pin.get_or_insert(match *obstacle {
                            Obstacle::Within(blame) => blame,
                            Obstacle::AtCall(cause) => Blame { at, cause },
                        });
                    }
                    self.absorb(touch, footprint, None);
                }
                _ => {
                    let copy = Access::by_value(at.module().object_size(*parameter));
                    self.absorb(touch, &copy.footprint(frequency), Some(Cause::PassedByValue));
                }
            },
            Role::Escapes(_) => unreachable!("an object that escapes has no places"),
        }
        self.touches.push(touch);
    }

    fn absorb(&mut self, touch: Touch<'ir>, footprint: &Footprint, pin: Option<Cause>) {
        let Place { object, offsets, is_exact } = touch.place;
        let reach = self.usages[object].footprint.window();
        let offset = touch.place.exact_offset().filter(|offset| offset + footprint.exact_end() <= reach);
        let misplaced = offset.is_none().then_some(if is_exact { Cause::OutOfReach } else { Cause::Indexed });
        let usage = &mut self.usages[object];
        match (pin.or(misplaced), offset) {
            (None, Some(offset)) => usage.footprint.absorb(footprint, Placement::Exact(offset)),
            (cause, _) => {
                usage.footprint.absorb(footprint, Placement::Pinned(offsets));
                usage.pin = usage.pin.or(cause.map(|cause| Blame { at: touch.operand.inst(), cause }));
            }
        }
    }
}
