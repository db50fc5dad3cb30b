//! The addresses that a constant is made of.

use rustc_hash::FxHashMap;

use super::sources::Sources;
use crate::ir::{Opcode, Value, ValueKind};
use crate::passes::infer_as::rules::Rules;

#[derive(Default)]
pub struct Constants<'ir>(FxHashMap<Value<'ir>, Sources>);

/// Whether its operands are parts of its value. That of a variable is its contents.
fn is_composite(constant: Value<'_>) -> bool {
    use ValueKind::*;
    matches!(constant.kind(), ConstantExpr | ConstantArray | ConstantStruct | ConstantVector | GlobalAlias)
}

impl<'ir> Constants<'ir> {
    /// Those of all its parts, whether pointers or data.
    pub fn sources(&mut self, constant: Value<'ir>, rules: &Rules<'ir>) -> Sources {
        if !is_composite(constant) {
            return own_sources(constant, rules);
        }
        // A constant stays here until its parts are known.
        let mut pending = vec![constant];
        while let Some(&whole) = pending.last() {
            if self.0.contains_key(&whole) {
                pending.pop();
                continue;
            }
            let waiting = pending.len();
            pending.extend(whole.operands().filter(|&part| is_composite(part) && !self.0.contains_key(&part)));
            if pending.len() == waiting {
                let sources = self.combine(whole, rules);
                self.0.insert(whole, sources);
            }
        }
        self.0[&constant]
    }

    fn combine(&self, whole: Value<'ir>, rules: &Rules<'ir>) -> Sources {
        let mut sources = own_sources(whole, rules);
        for part in whole.operands() {
            sources |= self.0.get(&part).copied().unwrap_or_else(|| own_sources(part, rules));
        }
        let Some(cast) = whole.as_cast() else { return sources };
        match (whole.operator(), cast.source().ty().address_space()) {
            (Some(Opcode::AddrSpaceCast), Some(space)) if rules.is_flat(whole) => {
                (sources - Sources::OFFSET) | Sources::of_space(space)
            }
            (Some(Opcode::IntToPtr), _) => sources | Sources::POSTED,
            _ if whole.ty().int_width().is_some_and(|width| width <= 32) && sources.meets(Sources::SHORT_LIVED) => {
                Sources::OFFSET
            }
            _ => sources,
        }
    }
}

fn own_sources<'ir>(constant: Value<'ir>, rules: &Rules<'ir>) -> Sources {
    match (constant.kind(), constant.ty().address_space()) {
        (ValueKind::GlobalVariable, Some(space)) if space != rules.flat => {
            if Sources::of_space(space).meets(Sources::SHORT_LIVED) { Sources::OFFSET } else { Sources::NONE }
        }
        // A link may put a variable of any space in its place.
        (ValueKind::GlobalVariable, _) if rules.mode.is_before_link && !constant.is_local() => Sources::ALL,
        (ValueKind::GlobalVariable | ValueKind::Function, _) => Sources::GLOBAL,
        // An offset from null is a way to write an address.
        (ValueKind::ConstantExpr, Some(_)) if constant.as_gep().is_some_and(|gep| gep.base().is_zero()) => {
            Sources::POSTED
        }
        _ => Sources::NONE,
    }
}
