//! Vectors, arrays and structs as values.

use smallvec::SmallVec;
use spirv::Op;

use super::handler::Operation;
use super::lowering::Lowering;
use crate::error::Result;
use crate::limits::{LANES, REPACKED_PARTS};
use crate::llvm::{Access, Type, Value};

impl<'a> Lowering<'a> {
    pub(super) fn construct(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (ty, mut parts) = (it.ty.llvm, SmallVec::<[_; 16]>::new());
        for &id in it.operands.rest() {
            let part = self.object(id)?;
            match part.value.ty().lanes().filter(|_| ty.lanes().is_some() && parts.len() <= LANES as usize) {
                Some(lanes) => {
                    (0..lanes).try_for_each(|lane| self.build.extract(part.value, lane).map(|one| parts.push(one)))?
                }
                None if ty.lanes().is_some() => parts.push(part.value),
                None => parts.push(self.to_stored(part)?),
            }
        }
        self.build.assemble(ty, &parts)
    }

    pub(super) fn extract(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let whole = self.next_value(it.operands)?;
        let part = it.operands.rest().iter().try_fold(whole, |whole, &index| self.build.extract(whole, index))?;
        // A lane of a vector that is in no aggregate has its form as a value already.
        if part.ty() == it.ty.llvm { Ok(part) } else { self.reform(part.expect_type(it.ty.stored)?, it.ty.llvm) }
    }

    pub(super) fn insert(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (part, whole) = (self.next_object(it.operands)?, self.next_value(it.operands)?);
        let path = it.operands.rest();
        let Some((_, outer)) = path.split_last() else { bail!("it has no index") };
        let mut levels: SmallVec<[_; 4]> = [whole].into_iter().collect();
        for (level, &index) in outer.iter().enumerate() {
            levels.push(self.build.extract(levels[level], index)?);
        }
        let part = if whole.ty().lanes().is_some() { part.value } else { self.to_stored(part)? };
        levels.iter().zip(path).rev().try_fold(part, |part, (&whole, &index)| self.build.insert(whole, part, index))
    }

    pub(super) fn dynamic_lane(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (vector, second) = (self.next_value(it.operands)?, self.next_value(it.operands)?);
        if it.op == Op::VectorExtractDynamic {
            return self.build.extract_lane(vector, self.existing_lane(vector, second)?);
        }
        let index = self.next_value(it.operands)?;
        self.build.insert_lane(vector, second, self.existing_lane(vector, index)?)
    }

    pub(super) fn shuffle(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (first, second, picks) = (self.next_value(it.operands)?, self.next_value(it.operands)?, it.operands.rest());
        let (Some(first_lanes), Some(second_lanes)) = (first.ty().lanes(), second.ty().lanes()) else {
            bail!("an operand is not a vector")
        };
        ensure!(it.ty.llvm.lanes() == Some(picks.len() as u32), "it picks {} lanes for {}", picks.len(), it.ty.llvm);
        if let Some(pick) = picks.iter().find(|&&pick| pick != u32::MAX && pick >= first_lanes + second_lanes) {
            bail!("there is no lane {pick}");
        }
        // LLVM wants operands of one length.
        let lanes = first_lanes.max(second_lanes);
        let pad = |vector: Value<'a>, own: u32| match own == lanes {
            true => Ok(vector),
            false => self.build.shuffle(vector, vector, (0..lanes).map(|lane| lane.min(own - 1))),
        };
        let picks = picks.iter().map(|&pick| match pick {
            // SPIR-V's undefined lane holds some value. LLVM's would be poison, and spread through a bitcast.
            u32::MAX => 0,
            _ if pick < first_lanes => pick,
            _ => pick - first_lanes + lanes,
        });
        self.build.shuffle(pad(first, first_lanes)?, pad(second, second_lanes)?, picks)
    }

    pub(super) fn copy_object(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let (object, to) = (self.next_object(it.operands)?, it.ty.llvm);
        let from = object.value.ty();
        it.origin = object.origin;
        if it.op != Op::CopyLogical || from == to {
            return Ok(object.value);
        }
        if self.has_one_layout(from, to)? {
            return self.build.load(to, self.build.spill(object.value)?, Access::default());
        }
        self.copy_by_parts(object.value, to, &mut { REPACKED_PARTS })
    }

    fn has_one_layout(&self, first: Type<'a>, second: Type<'a>) -> Result<bool> {
        let (mut pending, mut seen) = (vec![(first, second)], rustc_hash::FxHashSet::default());
        while let Some((first, second)) = pending.pop() {
            if first == second || !seen.insert((first, second)) {
                continue;
            }
            let count = first
                .part_count()
                .filter(|_| first.part_count() == second.part_count() && first.is_struct() == second.is_struct());
            let Some(count) = count.filter(|_| !first.is_number() && !second.is_number()) else {
                bail!("{first} does not match {second}")
            };
            if first.is_packed() != second.is_packed() {
                return Ok(false);
            }
            for index in 0..if first.is_struct() { count } else { count.min(1) } as u32 {
                pending.push((first.part(index)?, second.part(index)?));
            }
        }
        Ok(true)
    }

    /// The depth is that of the type, which has a limit.
    fn copy_by_parts(&self, value: Value<'a>, to: Type<'a>, budget: &mut u64) -> Result<Value<'a>> {
        let Some(count) = to.part_count().filter(|_| value.ty() != to) else { return value.expect_type(to) };
        *budget = budget
            .checked_sub(count)
            .ok_or_else(|| error!("it repacks more than the limit of {REPACKED_PARTS} parts"))?;
        let parts = (0..count as u32)
            .map(|index| self.copy_by_parts(self.build.extract(value, index)?, to.part(index)?, budget));
        self.build.assemble(to, &parts.collect::<Result<Vec<_>>>()?)
    }
}
