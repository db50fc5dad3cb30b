//! Constructors, destructors, and the symbols that must stay although nothing uses them.

use rustc_hash::FxHashSet;
use spirv::ExecutionMode;

use super::lowering::Lowering;
use crate::decode::{List, Operands};
use crate::error::Result;
use crate::limits::LIST_ENTRIES;
use crate::llvm::{Opcode, Value};
use crate::target::Family;

const LAST_PRIORITY: u32 = 65535;

/// A symbol, with its priority if it is a constructor or a destructor.
type Entry<'a> = (Value<'a>, Value<'a>);

impl<'a> Lowering<'a> {
    fn entries_of_variable(&mut self, list: List, operands: &mut Operands) -> Result<Vec<Entry<'a>>> {
        let &[_type, _id, _class, initializer] = operands.rest() else { return Ok(Vec::new()) };
        let (contents, mut entries) = (self.object(initializer)?.value, Vec::new());
        let count = contents.ty().part_count().filter(|_| contents.is_constant());
        let Some(count @ ..=LIST_ENTRIES) = count else {
            bail!("{} is not a constant array within the limit of {LIST_ENTRIES} entries", list.name())
        };
        for position in 0..count as u32 {
            let entry = self.build.extract(contents, position)?;
            let (symbol, priority) = match list {
                List::Constructors | List::Destructors => {
                    (self.build.extract(entry, 1)?, self.build.extract(entry, 0)?)
                }
                List::Used | List::UsedByCompiler => (entry, self.word(LAST_PRIORITY)),
            };
            priority.expect_type(self.module.int(32))?;
            if !symbol.uncast().is_zero() {
                ensure!(symbol.uncast().is_symbol(), "an entry of {} is no function or variable", list.name());
                entries.push((symbol.uncast(), priority));
            }
        }
        Ok(entries)
    }

    /// The kernels with this mode. One that has parameters is left to the runtime, as all are on NVPTX, whose loader
    /// runs no constructor.
    fn entries_of_mode(&mut self, mode: ExecutionMode) -> Result<Vec<Entry<'a>>> {
        let mut entries = Vec::new();
        for function in &self.source.functions {
            let mut modes = self.source.execution_modes.get(&function.id).into_iter().flatten();
            let has_mode = modes.any(|instruction| instruction.operands().peek(1).is_ok_and(|one| one == mode as u32));
            if has_mode && function.parameters.is_empty() && self.family() != Family::Nvptx {
                entries.push((self.address_of_function(function.id)?, self.word(LAST_PRIORITY)));
            }
        }
        Ok(entries)
    }

    fn entries(&mut self, list: List) -> Result<Vec<Entry<'a>>> {
        let mut entries = Vec::new();
        // Any others are copies.
        if let Some((_, variable)) = self.source.lists.iter().find(|&&(kind, _)| kind == list) {
            entries = variable.read(|operands| self.entries_of_variable(list, operands))?;
        }
        let listed: FxHashSet<_> = entries.iter().map(|&(symbol, _)| symbol).collect();
        let others = match list {
            List::Constructors => self.entries_of_mode(ExecutionMode::Initializer)?,
            List::Destructors => self.entries_of_mode(ExecutionMode::Finalizer)?,
            List::Used => Vec::new(),
            List::UsedByCompiler => self.host_variables.iter().map(|&one| (one, self.word(LAST_PRIORITY))).collect(),
        };
        entries.extend(others.into_iter().filter(|(symbol, _)| !listed.contains(symbol)));
        Ok(entries)
    }

    pub(super) fn define_lists(&mut self) -> Result<()> {
        let pointer = self.module.pointer(0);
        let with_priority = self.module.tuple(&[self.module.int(32), pointer, pointer])?;
        for list in List::ALL {
            let mut constants = Vec::new();
            for (symbol, priority) in self.entries(list)? {
                let address = self.build.cast(Opcode::LLVMAddrSpaceCast, symbol, pointer)?;
                constants.push(match list {
                    List::Constructors | List::Destructors => {
                        self.build.assemble(with_priority, &[priority, address, pointer.zero()?])?
                    }
                    List::Used | List::UsedByCompiler => address,
                });
            }
            self.module.add_list(list.name(), &constants)?;
        }
        Ok(())
    }
}
