//! The constants that a caller can set.

use rustc_hash::FxHashMap;
use spirv::{Decoration, Op};

use super::binary::Instruction;
use super::module::Module;
use crate::error::Result;
use crate::options::ScalarType;

pub fn specialization_constants(module: &Module) -> Result<Vec<(u32, ScalarType)>> {
    let (mut types, mut constants) = (FxHashMap::default(), Vec::new());
    let mut note = |instruction: Instruction| {
        let mut operands = instruction.operands();
        match instruction.op {
            Op::TypeBool => _ = types.insert(operands.word()?, ScalarType::Int(1)),
            Op::TypeInt => _ = types.insert(operands.word()?, ScalarType::Int(operands.word()?)),
            Op::TypeFloat => _ = types.insert(operands.word()?, ScalarType::Float(operands.word()?)),
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
                let Some(&ty) = types.get(&operands.word()?) else { bail!("its type is not a scalar") };
                constants.extend(module.decorations.number(operands.word()?, Decoration::SpecId)?.map(|id| (id, ty)));
            }
            _ => {}
        }
        Ok(())
    };
    module.globals.iter().try_for_each(|&instruction| note(instruction).map_err(|error| instruction.blame(error)))?;
    Ok(constants)
}
