//! The parts of a function's outline, together.

use super::address::{Address, Families, FamilyId};
use super::forms::{Forms, Sum};
use super::loops::Loops;
use crate::analysis::cfg::Cfg;
use crate::ir::{Block, Editor, Function, Value};

pub struct Outline<'ir> {
    pub cfg: Cfg<'ir>,
    pub loops: Loops<'ir>,
    pub forms: Forms<'ir>,
    families: Families<'ir>,
}

impl<'ir> Outline<'ir> {
    pub fn new(function: Function<'ir>, editor: &Editor<'ir>) -> Self {
        let cfg = Cfg::new(function);
        let loops = Loops::new(function, &cfg, editor);
        let forms = Forms::new(&cfg, &loops);
        Self { cfg, loops, forms, families: Families::default() }
    }

    /// A pointer as it is in a block. `None` if it is in another address space.
    pub fn address(&self, pointer: Value<'ir>, at: Block<'ir>) -> Option<Address<'ir>> {
        self.families.address(pointer, at, &self.forms, &self.loops)
    }

    /// The address of a family's offset zero.
    pub fn origin(&self, family: FamilyId) -> Sum {
        self.families.origin(family)
    }
}
