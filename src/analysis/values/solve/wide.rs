//! The facts of instructions from or to integers of 65 to 128 bits.

use crate::analysis::values::fact::Fact::{self, *};
use crate::analysis::values::fact::{small_width, wide_width};
use crate::analysis::values::graph::Operands;
use crate::analysis::values::operations::{binary_of, cast_of};
use crate::domain::int::{Cast, Sign};
use crate::domain::wide::Wide;
use crate::ir::{self, Inst, Use};

/// `None` for an instruction of another sort.
pub fn on_wide_integers<'ir>(inst: Inst<'ir>, operands: Operands<'_, 'ir>) -> Option<Fact<'ir>> {
    let both = |left: Use<'ir>, right: Use<'ir>| {
        let width = wide_width(left.value().ty())?;
        Some(operands.fact(left).as_wide(width).zip(operands.fact(right).as_wide(width)))
    };
    if let Some(compare) = inst.as_compare() {
        let Some((left, right)) = both(compare.left_use(), compare.right_use())? else { return Some(Nothing) };
        return Some(left.compare(compare.predicate(), &right).map_or(Anything, Fact::of_truth));
    }
    if let Some(cast) = inst.as_cast() {
        return resized(cast, operands.fact(cast.source_use()));
    }
    let (operation, binary) = binary_of(inst)?;
    let ranges = both(binary.left_use(), binary.right_use())?;
    Some(Fact::of_wide(ranges.map(|(left, right)| left.binary(operation, &right)), inst.ty()))
}

fn resized<'ir>(cast: ir::Cast<'ir>, source: Fact<'ir>) -> Option<Fact<'ir>> {
    let sign = match cast_of(cast)? {
        Cast::Extend(sign) => sign,
        Cast::Truncate => Sign::Unsigned,
    };
    let (from, to) = (cast.source().ty(), cast.ty());
    if let Some(width) = small_width(to) {
        return Some(source.as_wide(wide_width(from)?).map(|wide| wide.truncated(width)).into());
    }
    let width = wide_width(to)?;
    let wide = match small_width(from) {
        Some(small) => source.as_int(small).map(|int| Wide::extension_of(&int, sign, width)),
        None => source.as_wide(wide_width(from)?).map(|wide| wide.resized(sign, width)),
    };
    Some(Fact::of_wide(wide, to))
}
