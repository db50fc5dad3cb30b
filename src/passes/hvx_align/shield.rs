//! Keeps the passes of LLVM's code generator from damaging HVX accesses.
//!
//! Its own realignment takes any two unaligned accesses at a constant distance, and reads or rewrites the block after them, which may be in
//! the next page. It cannot see a distance through `llvm.strip.invariant.group`, which returns its operand, and which
//! CodeGenPrepare removes soon afterwards.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::access::{Survey, plain_size};
use super::machine::Hvx;
use crate::analysis::address::Addresses;
use crate::domain::span::hull;
use crate::ir::{Editor, Function, Inst};

pub fn hide_leftovers<'ir>(function: Function<'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
    let accesses: Vec<_> = function.instructions().filter(|&inst| plain_size(inst, hvx).is_some()).collect();
    let is_unaligned = |inst: &Inst<'ir>| inst.alignment() < hvx.width as u64;
    if !accesses.iter().any(is_unaligned) {
        return;
    }
    let mut addresses = Addresses::new(function, editor);
    let place = |inst: Inst<'ir>| inst.address_index().map(|index| (inst, index, addresses.of(inst.operand(index))));
    let accesses: Vec<_> = accesses.into_iter().filter_map(place).collect();
    // Blocks may still merge, and families meet, so any two loads or two stores with one base count as a group.
    let (mut by_base, mut by_family) = (FxHashMap::<_, usize>::default(), FxHashMap::<_, usize>::default());
    for &(_, index, address) in &accesses {
        *by_base.entry((index, address.base)).or_default() += 1;
        *by_family.entry((index, address.family)).or_default() += 1;
    }
    for (inst, index, address) in accesses {
        if is_unaligned(&inst) && by_base[&(index, address.base)].max(by_family[&(index, address.family)]) > 1 {
            let pointer = inst.operand(index);
            let hidden =
                editor.build_before(inst).old_intrinsic("llvm.strip.invariant.group", &[pointer.ty()], &[pointer]);
            editor.old_set_operand(inst, index, *hidden);
        }
    }
}

/// Whether an iteration may touch what another one writes through the same family. LLVM's software pipeliner can miss
/// that for HVX accesses, with or without us; but it is our code that it might now overlap.
pub fn revisits_written_bytes(survey: &Survey<'_>) -> bool {
    let mut families: FxHashMap<_, (Range<i64>, Range<i64>, i64)> = FxHashMap::default();
    for access in survey.accesses() {
        let Some((_, stride)) = access.address.stride.filter(|&(header, _)| header == survey.block) else { continue };
        let (touched, written, _) = families.entry(access.address.family).or_insert((0..0, 0..0, stride));
        *touched = hull(touched, &access.bytes);
        if access.is_store {
            *written = hull(written, &access.bytes);
        }
    }
    let revisits = |(touched, written, stride): &(Range<i64>, Range<i64>, i64)| {
        !written.is_empty() && touched.end - touched.start > stride.abs()
    };
    survey.block.is_loop() && families.values().any(revisits)
}
