//! Blocks, branches, phis and loop controls.
//!
//! A block is lowered only after one of its predecessors, and so after all that dominate it, wherever the producer put
//! them. Blocks that nothing reaches are left empty.

use std::cmp::Reverse;

use smallvec::SmallVec;
use spirv::{LoopControl, Op};

use super::body::{Block, Body};
use super::handler::Operation;
use super::lowering::Lowering;
use super::signatures::Callee;
use crate::decode::{self, Instruction, Operands};
use crate::error::Result;
use crate::llvm::{self, Node, Value};

impl<'a> Lowering<'a> {
    pub(super) fn begin_body(&mut self, function: &decode::Function<'a>, callee: &Callee<'a>) -> Result<()> {
        let flushing = self.float_modes.flushing.get(&function.id).copied().unwrap_or_default();
        self.body = Body { flushing, ..Body::default() };
        for (position, block) in function.blocks.iter().enumerate() {
            ensure!(self.body.positions.insert(block.label, position).is_none(), "%{} is defined twice", block.label);
            let llvm = callee.function.add_block();
            self.name(llvm.as_value(), block.label);
            self.body.blocks.push(Block { llvm, predecessors: SmallVec::new(), loop_hints: None });
        }
        self.build.begin_function(self.body.blocks[0].llvm);
        Ok(())
    }

    pub(super) fn lower_body(&mut self, function: &decode::Function<'a>, callee: &Callee<'a>) -> Result<()> {
        self.body.pending.push(Reverse(0));
        while let Some(Reverse(position)) = self.body.pending.pop() {
            self.body.current = position;
            self.build.move_to(self.body.blocks[position].llvm);
            let (last, rest) = self.source.code(&function.blocks[position]).split_last().expect("it has a terminator");
            for &instruction in rest {
                let instruction = self.source.whole(instruction);
                instruction.read(|operands| self.lower_instruction(instruction, operands))?;
            }
            last.read(|operands| self.terminate(last.op, operands, callee))?;
            self.clear_place();
        }
        for block in self.body.blocks[1..].iter().filter(|block| block.predecessors.is_empty()) {
            self.build.move_to(block.llvm);
            self.build.unreachable();
        }
        for (phi, position, instruction) in std::mem::take(&mut self.body.phis) {
            instruction.read(|operands| self.complete_phi(function, phi, position, operands))?;
        }
        self.insert_records()?;
        if self.body.lifetimes_are_inexact {
            self.body.lifetime_markers.iter().for_each(|&marker| self.module.discard(marker));
        }
        Ok(())
    }

    fn lower_instruction(&mut self, instruction: Instruction<'a>, operands: &mut Operands<'a>) -> Result<()> {
        if let Some(debug) = self.source.debug.recognize(instruction) {
            operands.rest();
            return self.take_positional(debug);
        }
        match instruction.op {
            Op::Line => return self.set_line(operands),
            Op::NoLine => self.clear_line(),
            Op::SelectionMerge => _ = operands.rest(),
            Op::LoopMerge | Op::LoopControlINTEL => {
                if instruction.op == Op::LoopMerge {
                    let (_merge, _continue) = (operands.word()?, operands.word()?);
                }
                self.body.blocks[self.body.current].loop_hints = self.loop_hints(operands)?;
            }
            Op::Phi => {
                let operation = self.begin_operation(Op::Phi, operands)?;
                let phi = self.build.phi(operation.ty.llvm)?;
                self.body.phis.push((phi, self.body.current, instruction));
                operation.operands.rest();
                return self.define_result(&operation, phi);
            }
            op => return self.lower_operation(op, operands),
        }
        Ok(())
    }

    fn complete_phi(
        &mut self,
        function: &decode::Function<'a>,
        phi: Value<'a>,
        position: usize,
        operands: &mut Operands,
    ) -> Result<()> {
        let (pairs, []) = operands.rest()[2..].as_chunks::<2>() else { bail!("a value has no parent block") };
        let mut pairs: SmallVec<[_; 4]> = pairs.into();
        pairs.sort_by_key(|&[_, parent]| parent);
        // LLVM wants an entry for each edge, and SPIR-V has one for each block.
        for edge in 0..self.body.blocks[position].predecessors.len() {
            let from = self.body.blocks[position].predecessors[edge];
            let label = function.blocks[from].label;
            let Ok(found) = pairs.binary_search_by_key(&label, |&[_, parent]| parent) else {
                bail!("it has no value for the block %{label}")
            };
            phi.add_incoming(self.object(pairs[found][0])?.value, self.body.blocks[from].llvm)?;
        }
        Ok(())
    }

    /// Only the hints that change no meaning. Claims about dependences and trip counts are dropped.
    fn loop_hints(&self, operands: &mut Operands) -> Result<Option<Node<'a>>> {
        let control = LoopControl::from_bits_retain(operands.optional().unwrap_or(0));
        let mut hints = Vec::new();
        let mut hint = |name, count: Option<u32>| {
            let parts: Vec<_> =
                [self.module.string(name)].into_iter().chain(count.map(|count| self.module.number(count))).collect();
            hints.push(self.module.node(&parts).0);
        };
        if control.contains(LoopControl::DONT_UNROLL) {
            hint("llvm.loop.unroll.disable", None);
        } else if control.contains(LoopControl::UNROLL) && !control.contains(LoopControl::PARTIAL_COUNT) {
            hint("llvm.loop.unroll.enable", None);
        }
        if control.contains(LoopControl::PARTIAL_COUNT) {
            // Each of the flags from DependencyLength on has an operand.
            let earlier = control.bits() & (LoopControl::PARTIAL_COUNT.bits() - LoopControl::DEPENDENCY_LENGTH.bits());
            let count = operands.peek(earlier.count_ones() as usize)?;
            hint("llvm.loop.unroll.count", Some(count.max(1)));
        }
        operands.rest();
        Ok((!hints.is_empty()).then(|| self.module.loop_node(&hints)))
    }

    /// Records an edge. `hints` gets those of a loop that the edge closes.
    fn edge(&mut self, operands: &mut Operands, hints: &mut Option<Node<'a>>) -> Result<llvm::Block<'a>> {
        let (label, body) = (operands.word()?, &mut self.body);
        let Some(&position) = body.positions.get(&label) else { bail!("%{label} is not a block of this function") };
        ensure!(position != 0, "it branches to the function's first block");
        let target = &mut body.blocks[position];
        if target.predecessors.is_empty() {
            body.pending.push(Reverse(position));
        }
        target.predecessors.push(body.current);
        *hints = hints.or(target.loop_hints);
        Ok(target.llvm)
    }

    fn terminate(&mut self, op: Op, operands: &mut Operands<'a>, callee: &Callee<'a>) -> Result<()> {
        let hints = &mut None;
        let terminator = match op {
            Op::Branch => {
                let target = self.edge(operands, hints)?;
                self.build.jump(target)
            }
            Op::BranchConditional => {
                let (condition, yes, no) =
                    (self.next_value(operands)?, self.edge(operands, hints)?, self.edge(operands, hints)?);
                let branch = self.build.branch(condition, yes, no)?;
                if !operands.is_empty() {
                    let weights = [
                        self.module.string("branch_weights"),
                        self.module.number(operands.word()?),
                        self.module.number(operands.word()?),
                    ];
                    self.module.attach(branch, "prof", self.module.node(&weights));
                }
                branch
            }
            Op::Switch => {
                let (selector, default, mut cases) =
                    (self.next_value(operands)?, self.edge(operands, hints)?, Vec::new());
                while !operands.is_empty() {
                    cases.push((self.literal(selector.ty(), operands)?, self.edge(operands, hints)?));
                }
                self.build.switch(selector, default, &cases)?
            }
            Op::Return => self.leave(callee, None)?,
            Op::ReturnValue => {
                let result = self.next_value(operands)?;
                self.leave(callee, Some(result))?
            }
            _ => self.build.unreachable(),
        };
        if let Some(hints) = *hints {
            self.module.attach(terminator, "llvm.loop", hints);
        }
        Ok(())
    }

    pub(super) fn assume_or_expect(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let value = self.next_value(it.operands)?;
        if it.op == Op::AssumeTrueKHR {
            return self.build.intrinsic("llvm.assume", &[], &[value]);
        }
        let expected = self.next_value(it.operands)?;
        // LLVM expects only scalars.
        if value.ty().is_scalar_int() {
            self.build.intrinsic("llvm.expect", &[value.ty()], &[value, expected])
        } else {
            Ok(value)
        }
    }
}
