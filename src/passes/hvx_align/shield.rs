//! Keeps two passes of LLVM's code generator from damaging HVX accesses. Neither measure changes what is accessed.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::machine::Hvx;
use super::survey::Survey;
use crate::analysis::address::{Addresses, FamilyId};
use crate::domain::span::hull;
use crate::ir::{Direction, Editor, Function, Value};

/// What two accesses may have in common, for LLVM to find a constant distance between them. Basic blocks may still
/// merge, and families meet, so one base is enough.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kinship<'ir> {
    Base(Direction, Value<'ir>),
    Family(Direction, FamilyId),
}

/// Hides the addresses of the accesses that stay unaligned from LLVM's own realignment.
///
/// That takes any two unaligned accesses at a constant distance, and reads or rewrites the block after them, which may
/// be in the next page. It cannot see a distance through `llvm.strip.invariant.group`, which returns its operand, and
/// which CodeGenPrepare removes soon afterwards.
pub fn hide_leftovers<'ir>(function: Function<'ir>, hvx: Hvx<'ir>, editor: &mut Editor<'ir>) {
    let all_accesses = function.instructions().filter_map(|inst| inst.as_access());
    let accesses: Vec<_> = all_accesses.filter(|&access| hvx.size_of_access(access).is_some()).collect();
    if accesses.iter().all(|&access| hvx.states_alignment(access)) {
        return;
    }

    let mut addresses = Addresses::new(function, editor);
    let mut counts = FxHashMap::<_, usize>::default();
    let mut unaligned = Vec::new();
    for access in accesses {
        let address = addresses.of(access.address());
        let direction = access.direction();
        let kinships = [Kinship::Base(direction, address.base), Kinship::Family(direction, address.family)];
        for kinship in kinships {
            *counts.entry(kinship).or_default() += 1;
        }
        if !hvx.states_alignment(access) {
            unaligned.push((access, kinships));
        }
    }

    for (access, kinships) in unaligned {
        if kinships.iter().any(|kinship| counts[kinship] > 1) {
            let pointer = access.address();
            let hidden = editor.build_before(*access).overloaded_intrinsic(
                "llvm.strip.invariant.group",
                pointer.ty(),
                &[pointer],
            );
            editor.set_operand(access.address_use(), hidden);
        }
    }
}

/// What one iteration does to one family.
struct Footprint {
    touched: Range<i64>,
    is_written: bool,
    stride: i64,
}

/// Whether an iteration may touch what another one writes through the same family. LLVM's software pipeliner can miss
/// that for HVX accesses, and overlap the two iterations. It does so without this pass too, but a rewritten loop
/// may be pipelined where the source's was not.
pub fn revisits_written_bytes(survey: &Survey<'_>) -> bool {
    if !survey.basic_block.is_loop() {
        return false;
    }
    let mut footprints = FxHashMap::default();
    for access in survey.accesses() {
        let Some(stride) = access.address.stride_in(survey.basic_block) else { continue };
        let footprint =
            footprints.entry(access.family()).or_insert(Footprint { touched: 0..0, is_written: false, stride });
        footprint.touched = hull(&footprint.touched, &access.bytes);
        footprint.is_written |= access.is_store();
    }
    footprints
        .values()
        .any(|Footprint { touched, is_written, stride }| *is_written && touched.end - touched.start > stride.abs())
}
