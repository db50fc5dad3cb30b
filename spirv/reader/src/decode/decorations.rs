//! The decorations of each id, with groups resolved.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, LinkageType};

use super::binary::{Instruction, Operands};
use crate::error::Result;
use crate::limits::DECORATIONS_PER_ID;

/// The others are hints, or describe what OpenCL does not have.
fn has_meaning(kind: Decoration) -> bool {
    use Decoration::*;
    matches!(kind, SpecId | CPacked | BuiltIn | Restrict | Volatile | Constant | NonWritable | SaturatedConversion)
        || matches!(kind, FuncParamAttr | FPRoundingMode | FPFastMathMode | LinkageAttributes | Alignment)
        || matches!(kind, AlignmentId | NoSignedWrap | NoUnsignedWrap | SideEffectsINTEL | FPMaxErrorDecorationINTEL)
        || kind == HostAccessINTEL
}

// llvm-spirv writes these numbers, which were never published.
const EARLY_HOST_ACCESS: u32 = 6147;
const EARLY_FPGA_HINTS: [u32; 2] = [6148, 6149];
const ARGUMENT_ATTRIBUTE: u32 = 6409;

/// One of LLVM's special variables, which its producers pass on under their own names.
#[derive(Clone, Copy, PartialEq)]
pub enum List {
    Constructors,
    Destructors,
    Used,
    UsedByCompiler,
}

impl List {
    pub const ALL: [Self; 4] = [Self::Constructors, Self::Destructors, Self::Used, Self::UsedByCompiler];

    pub fn name(self) -> &'static str {
        ["llvm.global_ctors", "llvm.global_dtors", "llvm.used", "llvm.compiler.used"][self as usize]
    }
}

#[derive(Default)]
pub struct Decorations<'a> {
    by_id: FxHashMap<u32, Vec<(Decoration, Operands<'a>)>>,
    /// Each `OpDecorate` that gives an id a linkage.
    pub(super) linked: Vec<(u32, Instruction<'a>)>,
    /// The ids whose linkage has the name of a list. They are not among `linked`.
    pub(super) lists: FxHashMap<u32, List>,
    /// For a call through a pointer, the position of an argument with one of its attributes.
    pub argument_attributes: FxHashMap<u32, Vec<(u32, u32)>>,
    /// Each as a struct and a position. No other decoration of a member has a meaning here.
    pub volatile_members: FxHashSet<(u32, u32)>,
}

impl<'a> Decorations<'a> {
    fn add(&mut self, target: u32, decoration: (Decoration, Operands<'a>)) -> Result<()> {
        let list = self.by_id.entry(target).or_default();
        ensure!(
            list.len() < DECORATIONS_PER_ID,
            "%{target} has more than the limit of {DECORATIONS_PER_ID} decorations"
        );
        list.push(decoration);
        Ok(())
    }

    pub(super) fn decorate(&mut self, instruction: Instruction<'a>, operands: &mut Operands<'a>) -> Result<()> {
        let target = operands.word()?;
        let kind = match operands.word()? {
            ARGUMENT_ATTRIBUTE => {
                self.argument_attributes.entry(target).or_default().push((operands.word()?, operands.word()?));
                return Ok(());
            }
            EARLY_HOST_ACCESS => Decoration::HostAccessINTEL,
            number if EARLY_FPGA_HINTS.contains(&number) => return Ok(()),
            number => Decoration::from_u32(number).ok_or_else(|| error!("{number} is not a known decoration"))?,
        };
        if has_meaning(kind) {
            self.add(target, (kind, *operands))?;
        }
        if kind == Decoration::LinkageAttributes {
            let name = operands.string()?;
            match List::ALL.into_iter().find(|list| list.name() == name) {
                Some(list) => _ = self.lists.insert(target, list),
                None => self.linked.push((target, instruction)),
            }
        }
        Ok(())
    }

    pub(super) fn apply_group(&mut self, operands: &mut Operands<'a>) -> Result<()> {
        let group = self.by_id.get(&operands.word()?).cloned().unwrap_or_default();
        operands.rest().iter().try_for_each(|&target| group.iter().try_for_each(|&one| self.add(target, one)))
    }

    pub(super) fn decorate_member(&mut self, operands: &mut Operands<'a>) -> Result<()> {
        let member = (operands.word()?, operands.word()?);
        if operands.word()? == Decoration::Volatile as u32 {
            self.volatile_members.insert(member);
        }
        Ok(())
    }

    pub(super) fn apply_group_to_members(&mut self, operands: &mut Operands<'a>) -> Result<()> {
        if self.has(operands.word()?, Decoration::Volatile) {
            while !operands.is_empty() {
                self.volatile_members.insert((operands.word()?, operands.word()?));
            }
        }
        Ok(())
    }

    pub fn volatile_ids(&self) -> impl Iterator<Item = u32> {
        self.by_id.keys().copied().filter(|&id| self.has(id, Decoration::Volatile))
    }

    pub fn all(&self, id: u32, kind: Decoration) -> impl Iterator<Item = Operands<'a>> {
        self.by_id.get(&id).into_iter().flatten().filter(move |one| one.0 == kind).map(|one| one.1)
    }

    pub(super) fn are_alike(&self, first: u32, second: u32) -> bool {
        let [first, second] = [first, second].map(|id| self.by_id.get(&id).map_or(&[][..], Vec::as_slice));
        first.len() == second.len() && first.iter().all(|decoration| second.contains(decoration))
    }

    pub fn has_any(&self, id: u32) -> bool {
        self.by_id.contains_key(&id)
    }

    pub fn has(&self, id: u32, kind: Decoration) -> bool {
        self.all(id, kind).next().is_some()
    }

    /// The decoration's first operand.
    pub fn number(&self, id: u32, kind: Decoration) -> Result<Option<u32>> {
        let operand = |mut one: Operands| one.optional().ok_or_else(|| error!("its {kind:?} decoration has no value"));
        self.all(id, kind).next().map(operand).transpose()
    }

    pub fn linkage(&self, id: u32) -> Result<Option<(String, LinkageType)>> {
        let Some(mut operands) = self.all(id, Decoration::LinkageAttributes).next() else { return Ok(None) };
        Ok(Some((operands.string()?, operands.choice("linkage type", LinkageType::from_u32)?)))
    }
}
