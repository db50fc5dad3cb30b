//! The few constants of which a pointer is always one: functions, addresses in tables, or null.

use smallvec::{SmallVec, smallvec};

use super::tables::Lookup;
use crate::domain::Lattice;
use crate::ir::{Module, Opcode, Value, View};
use crate::passes::infer_as::callers::Callers;
use crate::passes::infer_as::web::Web;

const MOST_CHOICES: usize = 8;

#[derive(Clone)]
pub enum Choices<'ir> {
    /// None is a cast, so a function is here once. An undefined pointer is taken to be any of the others.
    Few(SmallVec<[Value<'ir>; 2]>),
    Unknown,
}

impl<'ir> Choices<'ir> {
    fn none() -> Self {
        Self::Few(SmallVec::new())
    }

    fn of_constant(constant: Value<'ir>) -> Self {
        if constant.is_undef_or_poison() { Self::none() } else { Self::Few(smallvec![without_casts(constant)]) }
    }

    pub fn few(&self) -> Option<&[Value<'ir>]> {
        match self {
            Self::Few(constants) => Some(constants),
            Self::Unknown => None,
        }
    }
}

impl Lattice for Choices<'_> {
    fn join(&mut self, other: &Self) -> bool {
        let Self::Few(constants) = self else { return false };
        let count = constants.len();
        for &constant in other.few().unwrap_or_default() {
            if !constants.contains(&constant) {
                constants.push(constant);
            }
        }
        if other.few().is_none() || constants.len() > MOST_CHOICES {
            *self = Self::Unknown;
            return true;
        }
        constants.len() > count
    }
}

/// AMDGPU's vtables hold functions that are cast to the global space.
pub fn without_casts(mut constant: Value<'_>) -> Value<'_> {
    while let Some(cast) = constant.as_cast_of(Opcode::AddrSpaceCast) {
        constant = cast.source();
    }
    constant
}

pub fn solve<'ir>(
    pointers: impl Iterator<Item = Value<'ir>>,
    module: Module<'ir>,
    callers: &Callers<'ir>,
) -> Web<'ir, Choices<'ir>> {
    let through = |pointer: Value<'ir>, source: &Choices<'ir>| match pointer.as_load() {
        Some(load) => Lookup::of(load, module).and_then(|lookup| loaded(&lookup, source)).unwrap_or(Choices::Unknown),
        None => source.clone(),
    };
    Web::solve_through(pointers, |pointer, sources| visit(pointer, sources, module, callers), through)
}

/// What a pointer can be of itself. Those that it is chosen or loaded from go into `sources`.
pub fn visit<'ir>(
    pointer: Value<'ir>,
    sources: &mut Vec<Value<'ir>>,
    module: Module<'ir>,
    callers: &Callers<'ir>,
) -> Choices<'ir> {
    if pointer.is_constant() {
        return Choices::of_constant(pointer);
    }
    let Some(inst) = pointer.as_inst() else {
        let passed = pointer.as_argument().and_then(|parameter| callers.passed_for(parameter));
        let Some(passed) = passed else { return Choices::Unknown };
        sources.extend(passed.map(|argument| argument.value()));
        return Choices::none();
    };
    match inst.view() {
        // Nothing can be built in the block of a `catchswitch`.
        View::Phi(_) if inst.block().terminator().is_exception_pad() => return Choices::Unknown,
        View::Phi(_) | View::Select(_) => sources.extend(inst.base_uses().map(|base| base.value())),
        View::Cast(cast) if inst.opcode() == Opcode::AddrSpaceCast => sources.push(cast.source()),
        View::Load(load) => match Lookup::of(load, module) {
            Some(lookup) => sources.push(lookup.base()),
            None => return Choices::Unknown,
        },
        _ => return Choices::Unknown,
    }
    Choices::none()
}

fn loaded<'ir>(lookup: &Lookup<'ir>, bases: &Choices<'ir>) -> Option<Choices<'ir>> {
    let mut choices = Choices::none();
    for &base in bases.few()? {
        for entry in lookup.entries(base)? {
            choices.join(&Choices::of_constant(entry.constant));
        }
    }
    Some(choices)
}
