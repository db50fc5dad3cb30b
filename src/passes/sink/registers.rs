//! How many registers of each class are in use at each point of a function.
//!
//! As in a linear-scan allocator, the points are the instructions in the order in which they are laid out, and a value
//! has a register from its first mention to its last. One that a loop reads from outside keeps it to the loop's end.
//! That is more than the code generator needs wherever paths part, so the count errs towards fewer copies.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::domain::load::Load;
use crate::ir::{Block, BlockMap, Function, Inst, Opcode, RegisterClass, Target, Value};

/// For the stack and the frame, and for what instruction selection computes on the side.
const RESERVED: i32 = 3;
const CLASSES: [RegisterClass; 2] = [RegisterClass::General, RegisterClass::Vector];

pub struct Registers<'ir> {
    lives: FxHashMap<Value<'ir>, Range<usize>>,
    blocks: BlockMap<'ir, Range<usize>>,
    /// Beside [`CLASSES`].
    in_use: [Load; 2],
    available: [i32; 2],
}

fn class_of(value: Value<'_>) -> RegisterClass {
    let ty = value.ty();
    let is_in_vector_register = ty.is_vector() || (ty.bits().is_some() && ty.int_width().is_none());
    if is_in_vector_register { RegisterClass::Vector } else { RegisterClass::General }
}

/// How many more registers of a class the one set of values needs than the other.
fn excess<'ir>(class: RegisterClass, taken: &[Value<'ir>], freed: Option<Value<'ir>>) -> i32 {
    let count = |values: &[Value<'ir>]| values.iter().filter(|&&value| class_of(value) == class).count() as i32;
    count(taken) - count(freed.as_slice())
}

/// The stretches that a branch back spans, with those that overlap made one, in rising order.
fn loops<'ir>(function: Function<'ir>, blocks: &BlockMap<'ir, Range<usize>>) -> Vec<Range<usize>> {
    let mut loops: Vec<Range<usize>> = Vec::new();
    for block in function.blocks() {
        let end = blocks[block].end;
        if let Some(mut start) = block.successors().map(|to| blocks[to].start).min().filter(|&start| start < end) {
            while let Some(overlapped) = loops.pop_if(|earlier| earlier.end > start) {
                start = start.min(overlapped.start);
            }
            loops.push(start..end);
        }
    }
    loops
}

impl<'ir> Registers<'ir> {
    pub fn new(function: Function<'ir>, target: Target<'ir>) -> Self {
        let mut blocks = BlockMap::new(function, 0..0);
        let mut lives: FxHashMap<_, _> = function.arguments().map(|argument| (*argument, 0..0)).collect();
        let mut count = 0;
        for block in function.blocks() {
            let start = count;
            for inst in block.instructions() {
                // A stack object is an offset in the frame.
                if inst.opcode() != Opcode::Alloca {
                    lives.insert(*inst, count..count);
                }
                count += 1;
            }
            blocks[block] = start..count;
        }

        for (point, inst) in function.instructions().enumerate() {
            for operand in inst.operand_uses() {
                if let Some(life) = lives.get_mut(&operand.value()) {
                    let used = if inst.as_phi().is_some() { blocks[operand.block()].end - 1 } else { point };
                    *life = life.start.min(used)..life.end.max(used);
                }
            }
        }

        let loops = loops(function, &blocks);
        let mut changes: [Vec<i32>; 2] = CLASSES.map(|_| vec![0; count + 1]);
        // Sums do not depend on the order.
        for (&value, life) in &mut lives {
            let around = loops.get(loops.partition_point(|stretch| stretch.end <= life.end));
            if let Some(around) = around.filter(|around| life.start < around.start && around.start <= life.end) {
                life.end = around.end;
            }
            changes[class_of(value) as usize][life.start] += 1;
            changes[class_of(value) as usize][life.end] -= 1;
        }
        let available = CLASSES.map(|class| target.register_count(class) as i32 - RESERVED);
        Self { lives, blocks, in_use: changes.map(|changes| Load::from_changes(&changes)), available }
    }

    /// Whether no class needs more registers for `taken` than `freed` had.
    pub fn is_even_exchange(taken: &[Value<'ir>], freed: Option<Value<'ir>>) -> bool {
        CLASSES.iter().all(|&class| excess(class, taken, freed) <= 0)
    }

    /// Has `taken` live from an instruction to the ends of some blocks, in the place of `freed`, if they fit.
    pub fn exchange(
        &mut self,
        from: Inst<'ir>,
        taken: &[Value<'ir>],
        freed: Option<Value<'ir>>,
        to: impl Iterator<Item = Block<'ir>>,
    ) -> bool {
        let mut way = self.lives[&*from].clone();
        for block in to {
            way = way.start.min(self.blocks[block].start)..way.end.max(self.blocks[block].end);
        }
        let more = CLASSES.map(|class| excess(class, taken, freed).max(0));
        let fits =
            |class: usize| more[class] == 0 || self.in_use[class].peak(&way) + more[class] <= self.available[class];
        if !(0..CLASSES.len()).all(fits) {
            return false;
        }
        for (load, more) in self.in_use.iter_mut().zip(more) {
            load.add(&way, more);
        }
        true
    }
}
