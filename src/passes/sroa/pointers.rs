//! The pointers of one function that lead into each of its objects, and where they point.
//!
//! An *object* is an alloca, or all that a parameter leads to. Its pointers are its root, and what GEPs, casts, phis and
//! selects make of them. Each pointer belongs to one object: two that meet in a phi or a select both escape.
//!
//! Offsets spread from the root until nothing changes. Those of a phi or a select only grow, and are widened after a
//! few visits, so each pointer is visited a bounded number of times.

use std::collections::BTreeSet;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::roles::{Cause, Role, role_of};
use crate::analysis::graph::id;
use crate::analysis::shifts::Shifts;
use crate::domain::offsets::Offsets;
use crate::ir::{Argument, Attribute, Function, Inst, Module, Numbering, Value};

const VISITS_BEFORE_WIDENING: u8 = 3;

id!(pub ObjectId);

/// An instruction that keeps something in memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Blame<'ir> {
    pub at: Inst<'ir>,
    pub cause: Cause,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub object: ObjectId,
    pub offsets: Offsets,
    /// It is the root plus constants, and can lead nowhere else.
    pub is_exact: bool,
}

impl Place {
    pub fn exact_offset(self) -> Option<usize> {
        usize::try_from(self.offsets.as_constant().filter(|_| self.is_exact)?).ok()
    }
}

pub struct Object<'ir> {
    pub root: Value<'ir>,
    /// That of an alloca or a `byval` parameter, which the function owns.
    pub size: Option<u64>,
    /// The root aside.
    pub derived: Vec<Inst<'ir>>,
    pub escape: Option<Blame<'ir>>,
}

pub struct Pointers<'ir> {
    pub objects: PrimaryMap<ObjectId, Object<'ir>>,
    /// Only for objects that do not escape.
    pub places: FxHashMap<Value<'ir>, Place>,
}

impl<'ir> Pointers<'ir> {
    /// `escape_in` says how an object escapes that a call passes to that parameter, if it does.
    pub fn follow(
        module: Module<'ir>,
        roots: &[Value<'ir>],
        escape_in: impl Fn(Inst<'ir>, Argument<'ir>) -> Option<Blame<'ir>>,
    ) -> Self {
        let mut objects: PrimaryMap<ObjectId, Object<'ir>> = PrimaryMap::new();
        let mut owners = FxHashMap::default();
        for &root in roots {
            let is_owned = root.as_argument().is_none_or(|parameter| parameter.has_attribute(Attribute::ByVal));
            let size = if is_owned { module.object_size(root) } else { None };
            let object = objects.push(Object { root, size, derived: Vec::new(), escape: None });
            let mut pending = vec![root];
            while let Some(pointer) = pending.pop() {
                for operand in pointer.uses() {
                    let at = operand.inst();
                    let escape = match role_of(operand, module) {
                        Role::Offsets(_) | Role::Renames | Role::Merges => match owners.get(&at) {
                            None => {
                                owners.insert(at, object);
                                objects[object].derived.push(at);
                                pending.push(*at);
                                None
                            }
                            Some(&owner) if owner == object => None,
                            Some(&owner) => {
                                let blame = Blame { at, cause: Cause::ChosenAmongObjects };
                                Some(*objects[owner].escape.insert(blame))
                            }
                        },
                        Role::Passes(_, parameter) => escape_in(at, parameter),
                        // Before LLVM 22, a marker may name any pointer.
                        Role::Marks if root.as_argument().is_some() => Some(Blame { at, cause: Cause::OtherUse }),
                        Role::Escapes(cause) => Some(Blame { at, cause }),
                        Role::Accesses(_) | Role::Marks | Role::Observes => None,
                    };
                    objects[object].escape = escape.or(objects[object].escape);
                }
            }
        }
        Self { objects, places: FxHashMap::default() }
    }

    /// Fills in the places. This is apart, since the ranges of indices are costly.
    pub fn place(&mut self, function: Function<'ir>, shifts: &mut Shifts<'_, 'ir>) {
        let mut roots = Vec::new();
        for (object, Object { root, .. }) in self.objects.iter().filter(|(_, object)| object.escape.is_none()) {
            self.places.insert(*root, Place { object, offsets: Offsets::ZERO, is_exact: true });
            roots.push(*root);
        }
        if roots.is_empty() {
            return;
        }
        // Pointers take their turns in the order of the function, so that of the use lists changes nothing.
        let (numbering, module) = (Numbering::new(function), function.module());
        let mut pending: BTreeSet<usize> = BTreeSet::new();
        let mut visits = vec![0u8; numbering.instructions().len()];
        while let Some(pointer) =
            roots.pop().or_else(|| pending.pop_first().map(|next| *numbering.instructions()[next]))
        {
            if let Some(inst) = pointer.as_inst() {
                visits[numbering.of(inst)] = visits[numbering.of(inst)].saturating_add(1);
            }
            let base = self.places[&pointer];
            for operand in pointer.uses() {
                let number = numbering.of(operand.inst());
                let old = self.places.get(&operand.user).map(|place| place.offsets);
                let new = match role_of(operand, module) {
                    Role::Renames => base,
                    Role::Offsets(gep) => {
                        let is_exact = base.is_exact && gep.indices().all(|index| index.value().is_constant());
                        Place { offsets: base.offsets.shifted(shifts.of(gep)), is_exact, ..base }
                    }
                    Role::Merges => {
                        let old = old.unwrap_or(base.offsets);
                        let joined = old.join(base.offsets);
                        let offsets =
                            if visits[number] >= VISITS_BEFORE_WIDENING { joined.widened(old) } else { joined };
                        Place { offsets, is_exact: false, ..base }
                    }
                    _ => continue,
                };
                if old != Some(new.offsets) {
                    self.places.insert(operand.user, new);
                    pending.insert(number);
                }
            }
        }
    }
}
