//! Which pointers may point into memory that a `Volatile` decoration describes.
//!
//! The decoration is about the memory, so it goes wherever the address goes: around loops, into and out of calls, and
//! through integers, aggregates and variables. That is settled before any body is lowered, as reachability in a graph
//! of facts about ids. It ignores the order of instructions and tells neither callers nor members apart, which can only
//! make more accesses volatile. Each edge is followed once.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

use super::handler::has_result;
use super::ids::Object;
use super::kinds::{Kind, Ty};
use super::lowering::Lowering;
use crate::decode::{self, Instruction};

/// No value has this id. It stands for all that calls through pointers pass and return.
const THROUGH_POINTERS: u32 = 0;

#[derive(Clone, Copy)]
enum Fact {
    /// The value is or contains a volatile address. For a function, its result does.
    Is(u32),
    /// The value points to memory in which a volatile address is kept.
    Keeps(u32),
}

impl Fact {
    fn index(self) -> usize {
        match self {
            Self::Is(id) => 2 * id as usize,
            Self::Keeps(id) => 2 * id as usize + 1,
        }
    }
}

/// For each fact, a linked list of those that follow from it. A link is one more than a position, or zero at the end.
struct Flow {
    last: Vec<u32>,
    consequences: Vec<(Fact, u32)>,
}

/// The opcode and operands, which for an `OpSpecConstantOp` are those of its operation.
struct Step<'a> {
    op: Op,
    type_id: u32,
    id: u32,
    operands: &'a [u32],
}

impl<'a> Step<'a> {
    /// Lowering reports whatever is malformed.
    fn of(instruction: Instruction<'a>) -> Option<Self> {
        match (instruction.op, instruction.operands().rest()) {
            (op, operands) if !has_result(op) => Some(Self { op, type_id: 0, id: 0, operands }),
            (Op::SpecConstantOp, &[type_id, id, op, ref operands @ ..]) => {
                Some(Self { op: Op::from_u32(op)?, type_id, id, operands })
            }
            (op, &[type_id, id, ref operands @ ..]) => Some(Self { op, type_id, id, operands }),
            _ => None,
        }
    }

    /// The operands whose addresses the result may be made from.
    fn sources(&self) -> &'a [u32] {
        use Op::*;
        let positions = match self.op {
            AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => 0..1,
            CopyObject | CopyLogical | FPGARegALTERA | CompositeExtract | UConvert | SConvert => 0..1,
            op if is_cast(op) => 0..1,
            CompositeInsert | IAdd | ISub | BitwiseAnd | BitwiseOr | BitwiseXor => 0..2,
            Select => 1..3,
            CompositeConstruct | ConstantComposite | SpecConstantComposite => 0..self.operands.len(),
            _ => 0..0,
        };
        self.operands.get(positions).unwrap_or_default()
    }
}

fn is_cast(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Bitcast | PtrCastToGeneric | GenericCastToPtr | GenericCastToPtrExplicit | ConvertPtrToU | ConvertUToPtr
    ) || matches!(op, PtrCastToCrossWorkgroupALTERA | CrossWorkgroupCastToPtrALTERA)
}

impl Flow {
    fn new(id_bound: u32) -> Self {
        Self { last: vec![0; 2 * id_bound as usize], consequences: Vec::new() }
    }

    fn implies(&mut self, premise: Fact, consequence: Fact) {
        if let Some(last) = self.last.get_mut(premise.index()) {
            self.consequences.push((consequence, *last));
            *last = self.consequences.len() as u32;
        }
    }

    fn derive(&mut self, source: u32, result: u32) {
        self.implies(Fact::Is(source), Fact::Is(result));
        // What is stored through either pointer can be loaded through the other.
        self.implies(Fact::Keeps(source), Fact::Keeps(result));
        self.implies(Fact::Keeps(result), Fact::Keeps(source));
    }

    fn add(&mut self, step: &Step, functions: &FxHashMap<u32, &decode::Function>) {
        match (step.op, step.operands) {
            (Op::Load, &[pointer, ..]) => self.implies(Fact::Keeps(pointer), Fact::Is(step.id)),
            (Op::Store, &[pointer, value, ..]) => self.implies(Fact::Is(value), Fact::Keeps(pointer)),
            (Op::Variable, &[_, initializer]) => self.implies(Fact::Is(initializer), Fact::Keeps(step.id)),
            (Op::CopyMemory | Op::CopyMemorySized, &[target, source, ..]) => {
                self.implies(Fact::Keeps(source), Fact::Keeps(target));
            }
            (Op::FunctionCall, &[callee, ref arguments @ ..]) => {
                self.derive(callee, step.id);
                let parameters = functions.get(&callee).into_iter().flat_map(|function| &function.parameters);
                for (&argument, parameter) in arguments.iter().zip(parameters.copied().filter_map(Step::of)) {
                    self.derive(argument, parameter.id);
                }
            }
            (Op::FunctionPointerCallINTEL, [_pointer, arguments @ ..]) => {
                self.derive(THROUGH_POINTERS, step.id);
                for &argument in arguments {
                    self.derive(argument, THROUGH_POINTERS);
                }
            }
            (Op::Phi, pairs) => {
                for &[value, _parent] in pairs.as_chunks().0 {
                    self.derive(value, step.id);
                }
            }
            _ => {
                for &source in step.sources() {
                    self.derive(source, step.id);
                }
            }
        }
    }

    /// The ids that are volatile if these are.
    fn spread(mut self, seeds: &[u32]) -> FxHashSet<u32> {
        let mut pending: Vec<_> = seeds.iter().copied().map(Fact::Is).collect();
        let mut volatile = FxHashSet::default();
        while let Some(fact) = pending.pop() {
            if let Fact::Is(id) = fact {
                volatile.insert(id);
            }
            // Taking the list leaves nothing to do when the fact comes up again.
            let mut link = self.last.get_mut(fact.index()).map_or(0, std::mem::take);
            while link != 0 {
                let (consequence, earlier) = self.consequences[link as usize - 1];
                pending.push(consequence);
                link = earlier;
            }
        }
        volatile
    }
}

impl<'a> Lowering<'a> {
    /// Whether an access to all that the pointer points to is volatile.
    pub(super) fn is_volatile(&self, pointer: Object<'a>) -> bool {
        self.volatile.contains(&pointer.id) || self.pointee_with_volatile_member(pointer.ty).is_some()
    }

    fn pointee_with_volatile_member(&self, pointer_type: u32) -> Option<Ty<'a>> {
        if self.source.decorations.volatile_members.is_empty() {
            return None;
        }
        let pointee = self.ty(pointer_type).and_then(Ty::pointee).and_then(|id| self.ty(id));
        pointee.ok().filter(|pointee| pointee.holds_volatile)
    }

    /// Needs the types and constants.
    pub(super) fn find_volatile_pointers(&self) -> FxHashSet<u32> {
        let (source, decorations) = (self.source, &self.source.decorations);
        let mut seeds: Vec<_> = decorations.volatile_ids().collect();
        if seeds.is_empty() && decorations.volatile_members.is_empty() {
            return FxHashSet::default();
        }
        let functions = source.functions.iter().map(|function| (function.id, function)).collect();
        let mut steps: Vec<_> = source
            .globals
            .iter()
            .filter(|global| !global.op.is_type())
            .filter_map(|&one| Step::of(source.whole(one)))
            .collect();
        let mut flow = Flow::new(source.id_bound);
        for function in &source.functions {
            let code = function.blocks.iter().flat_map(|block| source.code(block));
            if source.addressed.contains(&function.id) {
                flow.derive(function.id, THROUGH_POINTERS);
                for parameter in function.parameters.iter().copied().filter_map(Step::of) {
                    flow.derive(THROUGH_POINTERS, parameter.id);
                }
            }
            for step in function.parameters.iter().chain(code).filter_map(|&one| Step::of(source.whole(one))) {
                match (step.op, step.operands) {
                    (Op::ReturnValue, &[result]) => flow.derive(result, function.id),
                    _ => steps.push(step),
                }
            }
        }
        for step in &steps {
            flow.add(step, &functions);
        }
        if !decorations.volatile_members.is_empty() {
            let types = steps.iter().map(|step| (step.id, step.type_id)).collect();
            seeds.extend(steps.iter().filter(|step| self.may_reach_volatile_member(step, &types)).map(|step| step.id));
        }
        flow.spread(&seeds)
    }

    fn may_reach_volatile_member(&self, step: &Step, types: &FxHashMap<u32, u32>) -> bool {
        let base_type = step.sources().first().and_then(|base| types.get(base));
        let Some(start) = base_type.and_then(|&ty| self.pointee_with_volatile_member(ty)) else { return false };
        match (step.op, step.operands) {
            (Op::AccessChain | Op::InBoundsAccessChain, [_, path @ ..])
            | (Op::PtrAccessChain | Op::InBoundsPtrAccessChain, [_, _, path @ ..]) => {
                self.passes_volatile_member(start, path)
            }
            // Another type no longer says where the members are.
            (op, _) => {
                is_cast(op) && self.pointee_with_volatile_member(step.type_id).is_none_or(|to| to.llvm != start.llvm)
            }
        }
    }

    fn passes_volatile_member(&self, mut reached: Ty<'a>, path: &[u32]) -> bool {
        for &index in path {
            let next = match reached.kind {
                Kind::Array(element) => Some(element),
                Kind::Struct { id, members, .. } => {
                    let Ok(position) = self.constant_word(index) else { return true };
                    if self.source.decorations.volatile_members.contains(&(id, position)) {
                        return true;
                    }
                    members.get(position as usize).copied()
                }
                _ => None,
            };
            let Some(next) = next.and_then(|id| self.ty(id).ok()) else { break };
            reached = next;
        }
        false
    }
}
