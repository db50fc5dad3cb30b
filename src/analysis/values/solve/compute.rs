//! An instruction's fact, from those of its operands.
//!
//! Ranges of integers and their vectors, and the addresses of pointers, are worked out in our own domains. Constants of
//! any other type than a small integer are LLVM's to fold.
//! A function here gives `None` for an instruction that is not of its sort.

use smallvec::SmallVec;

use super::wide::on_wide_integers;
use crate::analysis::definedness::is_well_defined;
use crate::analysis::values::fact::Fact::{self, *};
use crate::analysis::values::fact::{lane_width, small_width};
use crate::analysis::values::graph::{Operands, Values};
use crate::analysis::values::ids::NodeId;
use crate::analysis::values::node::Part;
use crate::analysis::values::operations::{binary_of, cast_of, overflow_of};
use crate::domain::address::Address;
use crate::domain::int::Sign::Signed;
use crate::domain::int::{Bits, Cast, Count, Flags, Int, Predicate, low_mask};
use crate::ir::{
    self, Attribute, Compare, Editor, Freeze, Gep, Inst, Intrinsic, IntrinsicView, Opcode, PointerMask, Select, Type,
    UnaryIntrinsic, Use, ValueKind, View,
};

/// The field of an overflow intrinsic's struct that has the wrapped result. The other says whether it wrapped.
const WRAPPED_RESULT: Part = Part::Field(0);

pub fn compute<'ir>(values: &Values<'ir>, id: NodeId, operands: Operands<'_, 'ir>, editor: &Editor<'ir>) -> Fact<'ir> {
    let node = values.node(id);
    let inst = node.inst();
    let computation = Computation { values, editor, inst, operands, undef: UndefOperands::MayBeAnything };
    match inst.view() {
        View::Select(select) if !select.condition().ty().is_vector() => computation.select(select, id),
        View::Freeze(freeze) => computation.freeze(freeze, id),
        _ if node.part != Part::Whole => computation.overflow(node.part),
        _ => computation.result(),
    }
}

#[derive(Clone, Copy)]
struct Computation<'a, 'ir> {
    values: &'a Values<'ir>,
    editor: &'a Editor<'ir>,
    inst: Inst<'ir>,
    operands: Operands<'a, 'ir>,
    undef: UndefOperands,
}

/// How an integer operand is read that is in a range or undef.
#[derive(Clone, Copy)]
enum UndefOperands {
    MayBeAnything,
    /// Undef is taken to be in the range. That is a choice, and right only if the result is then replaced.
    AreInRange,
}

impl<'ir> Computation<'_, 'ir> {
    #[inline]
    fn fact(&self, operand: Use<'ir>) -> Fact<'ir> {
        self.operands.fact(operand)
    }

    fn is_poison(&self, operand: Use<'ir>) -> bool {
        matches!(self.fact(operand), Nothing)
    }

    /// `None` if it is poison.
    #[inline]
    fn int(&self, operand: Use<'ir>, width: u32) -> Option<Int> {
        match self.undef {
            UndefOperands::MayBeAnything => self.fact(operand).as_int(width),
            UndefOperands::AreInRange => self.fact(operand).if_defined().as_int(width),
        }
    }

    fn address(&self, operand: Use<'ir>) -> Address {
        self.fact(operand).as_address(self.values.module())
    }

    fn result(&self) -> Fact<'ir> {
        // LLVM goes first here, since a constant says more than a range or an address would.
        if (self.inst.ty().is_vector() || self.has_symbolic_operand())
            && let Some(folded) = self.fold()
        {
            return folded;
        }
        if self.operands.sources.iter().any(|&source| self.values.facts.is_int_or_undef(source))
            && let Some(fact) = (Self { undef: UndefOperands::AreInRange, ..*self }).on_integers()
            && let Some(constant) = fact.constant(self.inst.ty())
        {
            return OrUndef(constant);
        }
        let found = self.on_integers().or_else(|| self.on_pointers());
        let found = found.or_else(|| on_wide_integers(self.inst, self.operands));
        found.or_else(|| self.fold()).unwrap_or(Anything)
    }

    /// Whether an operand, other than a callee, is a constant that is no small integer.
    fn has_symbolic_operand(&self) -> bool {
        let callee = self.inst.as_call().map(|call| call.callee_use());
        let mut operands = self.inst.operand_uses().filter(|&operand| Some(operand) != callee);
        operands.any(|operand| matches!(self.fact(operand).once_replaced(), Constant(_)))
    }

    fn select(&self, select: Select<'ir>, id: NodeId) -> Fact<'ir> {
        let Some(condition) = self.int(select.condition_use(), 1) else { return Nothing };
        match condition.as_constant() {
            Some(truth) => self.fact(select.arm_use(truth == 1)),
            None => self.values.join(id, &self.fact(select.if_true_use()), &self.fact(select.if_false_use())),
        }
    }

    /// The operand's fact says nothing of frozen poison. That may be any one constant, if it is then replaced by it.
    fn freeze(&self, freeze: Freeze<'ir>, id: NodeId) -> Fact<'ir> {
        let source = self.fact(freeze.source_use()).once_replaced();
        let so_far = self.values.fact(id);
        // Once its users have been told of some values, it cannot choose another. Those of `Anything` rely on none.
        let is_free_to_choose = matches!(so_far, Nothing | Anything) || so_far == source;
        match source.constant(freeze.ty()) {
            Some(constant) if constant.is_defined_in_itself() && is_free_to_choose => source,
            _ if !matches!(source, Nothing | Undef) && is_well_defined(freeze.source()) => source,
            _ => Anything,
        }
    }
}

/// From small integers to a small integer, or the same in each lane.
impl<'ir> Computation<'_, 'ir> {
    fn on_integers(&self) -> Option<Fact<'ir>> {
        let inst = self.inst;
        let width = lane_width(inst.ty())?;
        if let Some(compare) = inst.as_compare() {
            return self.compare_integers(compare);
        }
        if let Some(cast) = inst.as_cast() {
            let operation = cast_of(cast)?;
            let source = self.int(cast.source_use(), lane_width(cast.source().ty())?);
            return Some(source.and_then(|source| source.cast(operation, width, inst.flags())).into());
        }
        if let Some((operation, binary)) = binary_of(inst) {
            let Some(left) = self.int(binary.left_use(), width) else { return Some(Nothing) };
            let Some(right) = self.int(binary.right_use(), width) else { return Some(Nothing) };
            return Some(left.binary(operation, &right, inst.flags()).into());
        }
        match inst.view() {
            View::ExtractLane(extract) => self.lanes_from(&[extract.vector_use()], width),
            View::InsertLane(insert) => self.lanes_from(&[insert.vector_use(), insert.inserted_use()], width),
            View::Shuffle(shuffle) => self.lanes_from(&[shuffle.first_use(), shuffle.second_use()], width),
            View::Select(select) => match self.int(select.condition_use(), 1).and_then(|truth| truth.as_constant()) {
                Some(truth) => self.lanes_from(&[select.arm_use(truth == 1)], width),
                None => self.lanes_from(&[select.if_true_use(), select.if_false_use()], width),
            },
            View::Call(call) => match call.intrinsic_view() {
                IntrinsicView::Unary(call) => Some(self.unary(call, width).into()),
                _ => None,
            },
            _ => None,
        }
    }

    /// Each lane of the result is poison, or is a lane of one of these.
    fn lanes_from(&self, operands: &[Use<'ir>], width: u32) -> Option<Fact<'ir>> {
        let are_fixed = operands.iter().all(|operand| lane_width(operand.value().ty()).is_some());
        let ints = operands.iter().filter_map(|&operand| self.int(operand, width));
        are_fixed.then(|| ints.reduce(|all, int| all.join(&int)).into())
    }

    fn compare_integers(&self, compare: Compare<'ir>) -> Option<Fact<'ir>> {
        let width = lane_width(compare.left().ty())?;
        let Some(left) = self.int(compare.left_use(), width) else { return Some(Nothing) };
        let Some(right) = self.int(compare.right_use(), width) else { return Some(Nothing) };
        Some(left.compare(compare.predicate(), &right, compare.flags()).map_or(Anything, Fact::of_truth))
    }

    /// `None` if it is poison.
    fn unary(&self, call: UnaryIntrinsic<'ir>, width: u32) -> Option<Int> {
        let source = self.int(call.source_use(), width)?;
        let flags = Flags { strict: call.has_poison_case(), ..Flags::default() };
        match call.intrinsic() {
            Intrinsic::Abs => source.absolute(flags),
            Intrinsic::Ctpop => source.count(Count::Ones, flags),
            Intrinsic::Ctlz => source.count(Count::LeadingZeros, flags),
            Intrinsic::Cttz => source.count(Count::TrailingZeros, flags),
            other => unreachable!("{other:?} is not unary"),
        }
    }

    fn overflow(&self, part: Part) -> Fact<'ir> {
        let (operation, sign) = overflow_of(self.inst.intrinsic()).expect("no other instruction computes a field");
        let call = self.inst.as_binary_intrinsic().expect("it has two operands");
        let Some(width) = small_width(call.left().ty()) else { return Anything };
        let Some(left) = self.int(call.left_use(), width) else { return Nothing };
        let Some(right) = self.int(call.right_use(), width) else { return Nothing };
        if part == WRAPPED_RESULT {
            left.binary(operation, &right, Flags::default()).into()
        } else {
            left.wraps(operation, &right, sign).map_or(Anything, Fact::of_truth)
        }
    }
}

/// From or to a pointer, but no vector of them.
impl<'ir> Computation<'_, 'ir> {
    fn on_pointers(&self) -> Option<Fact<'ir>> {
        let inst = self.inst;
        let has_poison_operand = || inst.operand_uses().any(|operand| self.is_poison(operand));
        match inst.view() {
            View::Gep(gep) if gep.base().ty().is_pointer() => {
                if has_poison_operand() {
                    Some(Nothing)
                } else {
                    self.offset_pointer(gep)
                }
            }
            View::Compare(compare) if compare.left().ty().is_pointer() => {
                if has_poison_operand() {
                    Some(Nothing)
                } else {
                    self.compare_pointers(compare)
                }
            }
            View::Cast(cast) if inst.opcode() == Opcode::PtrToInt && cast.source().ty().is_pointer() => {
                if has_poison_operand() {
                    Some(Nothing)
                } else {
                    self.pointer_to_integer(cast)
                }
            }
            View::Cast(cast) if inst.opcode() == Opcode::IntToPtr && cast.ty().is_pointer() => {
                if has_poison_operand() {
                    Some(Nothing)
                } else {
                    self.integer_to_pointer(cast)
                }
            }
            View::Call(_) if inst.ty().is_pointer() => self.mask_pointer(inst.as_pointer_mask()?),
            _ => None,
        }
    }

    /// Addresses can show only that two pointers differ.
    fn compare_pointers(&self, compare: Compare<'ir>) -> Option<Fact<'ir>> {
        if !compare.predicate().is_equality() {
            return None;
        }
        let (left, right) = (self.address(compare.left_use()), self.address(compare.right_use()));
        let differ = left.meet(right).is_none()
            || (left.is_non_null && self.fact(compare.right_use()).is_null())
            || (right.is_non_null && self.fact(compare.left_use()).is_null());
        Some(if differ { Fact::of_truth(compare.predicate() == Predicate::Ne) } else { Anything })
    }

    fn pointer_to_integer(&self, cast: ir::Cast<'ir>) -> Option<Fact<'ir>> {
        let width = small_width(cast.ty())?;
        let pointer_width = self.values.module().pointer_width(cast.source().ty().address_space()?);
        let address = self.address(cast.source_use());
        // Part of an address may be zero though the whole is not.
        let int = if width >= pointer_width { address.as_int(width) } else { Int::with_bits(address.bits(), width) };
        Some(int.into())
    }

    fn integer_to_pointer(&self, cast: ir::Cast<'ir>) -> Option<Fact<'ir>> {
        // LLVM makes a constant of it.
        if self.fact(cast.source_use()).is_constant() {
            return None;
        }
        let int = self.int(cast.source_use(), small_width(cast.source().ty())?)?;
        let pointer_width = self.values.module().pointer_width(cast.ty().address_space()?);
        let is_non_null = int.width() <= pointer_width && !int.contains(0);
        Some(Address::new(int.bits().within(low_mask(pointer_width.min(64))), is_non_null).into())
    }

    fn mask_pointer(&self, call: PointerMask<'ir>) -> Option<Fact<'ir>> {
        let bits = self.address(call.pointer_use()).bits();
        let mask = self.int(call.mask_use(), small_width(call.mask().ty())?)?.bits();
        Some(Address::new(Bits { zeros: bits.zeros | mask.zeros, ones: bits.ones & mask.ones }, false).into())
    }

    fn offset_pointer(&self, gep: Gep<'ir>) -> Option<Fact<'ir>> {
        if gep.ty().is_vector() {
            return None;
        }
        let base = self.address(gep.base_use());
        let space = gep.ty().address_space().expect("it gives a pointer");
        // To reach null it would have to wrap, or to leave its object.
        let null_is_no_object = || space == 0 && !self.inst.function().is(Attribute::NullPointerIsValid);
        let is_non_null =
            base.is_non_null && (self.inst.flags().no_unsigned_wrap || (gep.is_inbounds() && null_is_no_object()));
        Some(Address::new(self.offset_bits(gep, base.bits(), space).unwrap_or(Bits::UNKNOWN), is_non_null).into())
    }

    /// The bits of the base plus the GEP's offset, if any may be known.
    fn offset_bits(&self, gep: Gep<'ir>, base: Bits, space: u32) -> Option<Bits> {
        if base.known_low() == 0 {
            return None;
        }
        let module = self.values.module();
        let offset = module.gep_offset(gep)?;
        let exactly = |number| Bits::of(number, u64::MAX);
        let mut sum = base.plus(exactly(offset.fixed), 0);
        for &(index, scale) in &offset.scaled {
            let index = self.extended_index(index).map_or(Bits::UNKNOWN, |int| int.bits());
            sum = sum.plus(index.times(exactly(scale)), 0);
        }
        Some(sum.within(low_mask(module.index_width(space).min(64))))
    }

    fn extended_index(&self, index: Use<'ir>) -> Option<Int> {
        self.int(index, small_width(index.value().ty())?)?.cast(Cast::Extend(Signed), 64, Flags::default())
    }
}

/// By LLVM's folder.
impl<'ir> Computation<'_, 'ir> {
    /// Asks LLVM, if every operand is constant, or one that may decide the result is.
    fn fold(&self) -> Option<Fact<'ir>> {
        let inst = self.inst;
        if is_long(inst.ty()) && matches!(inst.view(), View::InsertValue(_) | View::InsertLane(_)) {
            return None;
        }
        let facts = || inst.operand_uses().map(|operand| (operand.value(), self.fact(operand)));
        // Such an instruction gives poison for poison. Its undef operands are not given to LLVM, which would choose
        // values for them. Vectors and aggregates are built up from both.
        let is_strict = !inst.ty().is_vector()
            && !inst.ty().is_aggregate()
            && !matches!(inst.opcode(), Opcode::Call | Opcode::Select);
        if is_strict && facts().any(|(_, fact)| matches!(fact, Nothing)) {
            return Some(Nothing);
        }
        let is_known = |fact: &Fact<'ir>| match fact {
            Nothing => true,
            Undef => !is_strict,
            _ => fact.is_constant(),
        };
        let are_all_known = facts().all(|(value, fact)| is_known(&fact) || value.kind() == ValueKind::MetadataAsValue);
        let may_fold = are_all_known || (may_be_decided_by_one(inst) && facts().any(|(_, fact)| fact.is_constant()));
        if !may_fold {
            return None;
        }
        let operands: SmallVec<[_; 4]> = facts()
            .map(|(value, fact)| if is_known(&fact) { fact.replacement(value.ty()).unwrap_or(value) } else { value })
            .collect();
        self.editor.fold(inst, &operands).map(Fact::of_constant)
    }
}

/// Each element that is put in a constant makes a new one, so to build a long one would take quadratic time.
fn is_long(ty: Type<'_>) -> bool {
    const MOST_ELEMENTS: u64 = 256;
    ty.array_length().or(ty.lanes().map(u64::from)).unwrap_or(ty.contained().len() as u64) > MOST_ELEMENTS
}

/// Whether one constant operand may decide it, as in `and x, 0`, and our own domains have not already tried.
fn may_be_decided_by_one(inst: Inst<'_>) -> bool {
    let operand_type = match inst.view() {
        View::Binary(binary) => binary.left().ty(),
        View::Compare(compare) => compare.left().ty(),
        View::FloatCompare(compare) => compare.left().ty(),
        _ => return false,
    };
    lane_width(operand_type).is_none() && !operand_type.is_pointer()
}
