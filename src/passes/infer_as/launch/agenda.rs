//! What is still to be done, and who is to be told of what.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::storage::Cell;
use crate::ir::{Inst, Value};

pub enum Task<'ir> {
    /// The value's fact has grown.
    TellUses(Value<'ir>),
    /// Some of the instruction's operands have, or memory that it reads.
    RunAgain(Inst<'ir>),
}

#[derive(Default)]
pub struct Agenda<'ir> {
    values: VecDeque<Value<'ir>>,
    instructions: Queue<Inst<'ir>>,
    cells: Queue<Cell>,
    readers: FxHashMap<Cell, Vec<Inst<'ir>>>,
    listed: FxHashSet<(Inst<'ir>, Cell)>,
}

/// It holds each item at most once.
struct Queue<Item> {
    order: VecDeque<Item>,
    members: FxHashSet<Item>,
}

impl<Item> Default for Queue<Item> {
    fn default() -> Self {
        Self { order: VecDeque::new(), members: FxHashSet::default() }
    }
}

impl<Item: Copy + Eq + std::hash::Hash> Queue<Item> {
    fn push(&mut self, item: Item) {
        if self.members.insert(item) {
            self.order.push_back(item);
        }
    }

    fn pop(&mut self) -> Option<Item> {
        self.order.pop_front().inspect(|item| _ = self.members.remove(item))
    }
}

impl<'ir> Agenda<'ir> {
    pub fn value_has_grown(&mut self, value: Value<'ir>) {
        self.values.push_back(value);
    }

    pub fn cell_has_grown(&mut self, cell: Cell) {
        self.cells.push(cell);
    }

    pub fn run_again(&mut self, inst: Inst<'ir>) {
        self.instructions.push(inst);
    }

    pub fn add_reader(&mut self, cell: Cell, reader: Inst<'ir>) {
        if self.listed.insert((reader, cell)) {
            self.readers.entry(cell).or_default().push(reader);
        }
    }

    /// Values go first and memory last, so that each instruction is run again as seldom as may be.
    pub fn next(&mut self) -> Option<Task<'ir>> {
        if let Some(value) = self.values.pop_front() {
            return Some(Task::TellUses(value));
        }
        while self.instructions.order.is_empty() {
            for &reader in self.readers.get(&self.cells.pop()?).into_iter().flatten() {
                self.instructions.push(reader);
            }
        }
        self.instructions.pop().map(Task::RunAgain)
    }
}
