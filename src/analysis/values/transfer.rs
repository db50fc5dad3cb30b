//! A node's fact, from those of its inputs.

use smallvec::SmallVec;

use super::fact::Fact::{self, *};
use super::fact::small_width;
use super::{Id, Kind, Node, Values};
use crate::domain::address::Address;
use crate::domain::int::Sign::{self, Signed, Unsigned};
use crate::domain::int::{Binary, Bits, Cast, Count, Flags, Int, Predicate, low_mask};
use crate::ir::{Attribute, Editor, Inst, Intrinsic, Opcode, Value, ValueKind};

#[inline]
pub fn binary_of(inst: Inst<'_>) -> Option<Binary> {
    Some(match inst.opcode() {
        Opcode::Add => Binary::Add,
        Opcode::Sub => Binary::Sub,
        Opcode::Mul => Binary::Mul,
        Opcode::UDiv => Binary::Div(Unsigned),
        Opcode::SDiv => Binary::Div(Signed),
        Opcode::URem => Binary::Rem(Unsigned),
        Opcode::SRem => Binary::Rem(Signed),
        Opcode::Shl => Binary::Shl,
        Opcode::LShr => Binary::Shr(Unsigned),
        Opcode::AShr => Binary::Shr(Signed),
        Opcode::And => Binary::And,
        Opcode::Or => Binary::Or,
        Opcode::Xor => Binary::Xor,
        Opcode::Call => match inst.intrinsic() {
            Intrinsic::UMin => Binary::Min(Unsigned),
            Intrinsic::SMin => Binary::Min(Signed),
            Intrinsic::UMax => Binary::Max(Unsigned),
            Intrinsic::SMax => Binary::Max(Signed),
            Intrinsic::UAddSat => Binary::SaturatingAdd(Unsigned),
            Intrinsic::SAddSat => Binary::SaturatingAdd(Signed),
            Intrinsic::USubSat => Binary::SaturatingSub(Unsigned),
            Intrinsic::SSubSat => Binary::SaturatingSub(Signed),
            _ => return None,
        },
        _ => return None,
    })
}

pub fn cast_of(inst: Inst<'_>) -> Option<Cast> {
    match inst.opcode() {
        Opcode::Trunc => Some(Cast::Truncate),
        Opcode::ZExt => Some(Cast::Extend(Unsigned)),
        Opcode::SExt => Some(Cast::Extend(Signed)),
        _ => None,
    }
}

pub fn overflow_of(intrinsic: Intrinsic) -> Option<(Binary, Sign)> {
    Some(match intrinsic {
        Intrinsic::UAddOverflow => (Binary::Add, Unsigned),
        Intrinsic::SAddOverflow => (Binary::Add, Signed),
        Intrinsic::USubOverflow => (Binary::Sub, Unsigned),
        Intrinsic::SSubOverflow => (Binary::Sub, Signed),
        Intrinsic::UMulOverflow => (Binary::Mul, Unsigned),
        Intrinsic::SMulOverflow => (Binary::Mul, Signed),
        _ => return None,
    })
}

/// Branching on poison or undef is undefined, so then nothing is possible.
pub fn is_case_possible<'ir>(condition: &Fact<'ir>, case: Value<'ir>) -> bool {
    match condition.if_defined() {
        Nothing => false,
        Int(int) => case.as_unsigned().is_some_and(|case| int.contains(case)),
        Constant(constant) if constant.kind() == ValueKind::ConstantInt => constant == case,
        _ => true,
    }
}

pub fn is_default_possible<'ir>(condition: &Fact<'ir>, switch: Inst<'ir>) -> bool {
    let covered = switch.cases().filter(|&(case, _)| is_case_possible(condition, case)).count();
    match condition.if_defined() {
        Nothing => false,
        Int(int) => int.values(8 * covered as u64 + 8).is_none_or(|values| values.len() > covered),
        Constant(constant) if constant.kind() == ValueKind::ConstantInt => covered == 0,
        _ => true,
    }
}

/// A node that is being worked out.
struct Transfer<'a, 'ir> {
    values: &'a Values<'ir>,
    editor: &'a Editor<'ir>,
    id: Id,
    /// Whether to take inputs that may be undef to be defined.
    is_hopeful: bool,
}

pub fn evaluate<'ir>(values: &Values<'ir>, id: Id, editor: &Editor<'ir>) -> Fact<'ir> {
    let (this, Node { value, kind, .. }) =
        (Transfer { values, editor, id, is_hopeful: false }, &values.nodes[id as usize]);
    match kind {
        Kind::Copy | Kind::Given => this.fact(0).meet(&this.fact(1)),
        Kind::Compared(predicate) => this.compared(*predicate),
        Kind::Implied => this.implied(value.as_inst().expect("it is an instruction")),
        _ => this.compute(value.as_inst().expect("it is an instruction")),
    }
}

impl<'ir> Transfer<'_, 'ir> {
    #[inline]
    fn fact(&self, index: usize) -> Fact<'ir> {
        self.values.fact(self.values.input(self.id, index))
    }

    #[inline]
    fn int(&self, index: usize, width: u32) -> Option<Int> {
        if self.is_hopeful { self.fact(index).if_defined() } else { self.fact(index) }.as_int(width)
    }

    fn address(&self, index: usize) -> Address {
        self.fact(index).as_address(self.values.module)
    }

    fn is_null(&self, index: usize) -> bool {
        matches!(self.fact(index), Constant(constant) | OrUndef(constant) if constant.is_zero())
    }

    fn compared(&self, predicate: Predicate) -> Fact<'ir> {
        let (own, ty) = (self.fact(0), self.values.type_of(self.id));
        match (own, small_width(ty)) {
            (Nothing | Undef | OrUndef(_) | IntOrUndef(_), _) | (Constant(_), None) => own,
            (_, Some(width)) => {
                self.int(1, width).and_then(|other| own.as_int(width)?.such_that(predicate, &other)).into()
            }
            _ if self.fact(1) == Nothing => Nothing,
            _ if predicate == Predicate::Eq => own.meet(&self.address(1).into()),
            _ if matches!(predicate, Predicate::Ne | Predicate::Ugt) && self.is_null(1) => {
                own.meet(&Address::new(Bits::UNKNOWN, true).into())
            }
            _ => own,
        }
    }

    fn implied(&self, inst: Inst<'ir>) -> Fact<'ir> {
        let (own, width) = (self.fact(0), inst.ty().int_width().expect("it gives an integer"));
        let Some(result) = self.int(1, width) else { return Nothing };
        match (own, small_width(inst.operand(0).ty())) {
            (Nothing | Undef | OrUndef(_) | IntOrUndef(_) | Constant(_), _) => own,
            (_, None) => own.meet(&Address::of_int(&result).into()),
            (_, Some(own_width)) => (own.as_int(own_width))
                .and_then(|own| match (cast_of(inst), binary_of(inst)) {
                    (Some(cast), _) => own.such_that_cast(cast, inst.flags(), &result),
                    (_, operation) => own.such_that_binary(operation?, &self.int(2, width)?, &result),
                })
                .into(),
        }
    }

    fn compute(&self, inst: Inst<'ir>) -> Fact<'ir> {
        match inst.opcode() {
            Opcode::Load => return self.load(inst),
            Opcode::Select if !inst.operand(0).ty().is_vector() => return self.select(),
            Opcode::Freeze => return self.freeze(inst),
            _ => {}
        }
        if let Some(field) = self.values.nodes[self.id as usize].field {
            return self.overflow(inst, field);
        }
        let inputs = 0..inst.as_call().map_or(inst.operand_count(), |call| call.callee_index());
        let is_symbolic = |index| matches!(self.fact(index).settled(), Constant(_));
        // Constant expressions, floats, vectors and wide integers are LLVM's to fold.
        if inputs.clone().any(is_symbolic)
            && let Some(folded) = self.fold(inst)
        {
            return folded;
        }
        if inputs.clone().any(|index| self.values.facts.is_int_or_undef(self.values.input(self.id, index)))
            && let Some(constant) =
                (Transfer { is_hopeful: true, ..*self }).on_numbers(inst).and_then(|fact| fact.constant(inst.ty()))
        {
            return OrUndef(constant);
        }
        self.on_numbers(inst).or_else(|| self.on_pointers(inst)).or_else(|| self.fold(inst)).unwrap_or(Anything)
    }

    /// For an operation from small integers to a small integer.
    fn on_numbers(&self, inst: Inst<'ir>) -> Option<Fact<'ir>> {
        let (to, from) = (small_width(inst.ty())?, small_width(inst.operand(0).ty())?);
        let pair = || self.int(0, from).zip(self.int(1, from));
        Some(if inst.opcode() == Opcode::ICmp {
            pair().map_or(Nothing, |(left, right)| {
                Fact::of_truth(left.compare(inst.old_predicate(), &right, inst.flags()))
            })
        } else if let Some(cast) = cast_of(inst) {
            self.int(0, from).and_then(|source| source.cast(cast, to, inst.flags())).into()
        } else if let Some(operation) = binary_of(inst) {
            pair().and_then(|(left, right)| left.binary(operation, &right, inst.flags())).into()
        } else {
            let flags = || Flags { strict: !inst.operand(1).is_zero(), ..Flags::default() };
            let source = self.int(0, from);
            match inst.intrinsic() {
                Intrinsic::Abs => source.and_then(|source| source.absolute(flags())),
                Intrinsic::Ctpop => source.and_then(|source| source.count(Count::Ones, Flags::default())),
                Intrinsic::Ctlz => source.and_then(|source| source.count(Count::LeadingZeros, flags())),
                Intrinsic::Cttz => source.and_then(|source| source.count(Count::TrailingZeros, flags())),
                _ => return None,
            }
            .into()
        })
    }

    fn on_pointers(&self, inst: Inst<'ir>) -> Option<Fact<'ir>> {
        let (source, module) = (inst.operand(0).ty(), self.values.module);
        if !(if inst.opcode() == Opcode::IntToPtr { inst.ty() } else { source }).is_pointer() {
            return None;
        }
        let is_poison = |index| self.fact(index) == Nothing;
        Some(match inst.opcode() {
            Opcode::GetElementPtr | Opcode::ICmp if (0..inst.operand_count()).any(is_poison) => Nothing,
            Opcode::PtrToInt | Opcode::IntToPtr if is_poison(0) => Nothing,
            Opcode::GetElementPtr if !inst.ty().is_vector() => self.offset(inst).into(),
            Opcode::ICmp if inst.old_predicate().is_equality() => {
                let [left, right] = [0, 1].map(|index| self.address(index));
                let differ = left.meet(right).is_none()
                    || (left.is_non_null && self.is_null(1))
                    || (right.is_non_null && self.is_null(0));
                Fact::of_truth(differ.then(|| inst.old_predicate() == Predicate::Ne))
            }
            Opcode::PtrToInt => {
                let (width, whole) = (small_width(inst.ty())?, module.pointer_width(source.address_space()?));
                let address = self.address(0);
                if width >= whole { address.as_int(width) } else { Int::with_bits(address.bits(), width) }.into()
            }
            Opcode::IntToPtr if !self.fact(0).is_constant() => {
                let (int, whole) =
                    (self.int(0, small_width(source)?)?, module.pointer_width(inst.ty().address_space()?));
                Address::new(int.bits().within(low_mask(whole.min(64))), int.width() <= whole && !int.contains(0))
                    .into()
            }
            Opcode::Call if inst.intrinsic() == Intrinsic::PtrMask => {
                let (bits, mask) = (self.address(0).bits(), self.int(1, small_width(inst.operand(1).ty())?)?.bits());
                Address::new(Bits { zeros: bits.zeros | mask.zeros, ones: bits.ones & mask.ones }, false).into()
            }
            _ => return None,
        })
    }

    fn offset(&self, gep: Inst<'ir>) -> Address {
        let (base, flags) = (self.address(0), gep.flags());
        let null_is_no_object =
            || gep.ty().address_space() == Some(0) && !gep.function().is(Attribute::NullPointerIsValid);
        let is_non_null = base.is_non_null && (flags.no_unsigned_wrap || (flags.strict && null_is_no_object()));
        let Some((fixed, scales)) =
            (base.bits().known_low() > 0).then(|| self.values.module.gep_scales(*gep)).flatten()
        else {
            return Address::new(Bits::UNKNOWN, is_non_null);
        };
        let exactly = |number| Bits::of(number, u64::MAX);
        let bits = scales.iter().enumerate().filter(|&(_, &scale)| scale != 0).fold(
            base.bits().plus(exactly(fixed), 0),
            |sum, (index, &scale)| {
                let extended = small_width(gep.operand(index).ty())
                    .and_then(|width| self.int(index, width)?.cast(Cast::Extend(Signed), 64, Flags::default()));
                sum.plus(extended.map_or(Bits::UNKNOWN, |int| int.bits()).times(exactly(scale)), 0)
            },
        );
        let index_width = self.values.module.index_width(gep.ty().address_space().expect("it gives a pointer"));
        Address::new(bits.within(low_mask(index_width.min(64))), is_non_null)
    }

    /// Asks LLVM, if every operand is constant, or one that may decide a binary operation is.
    fn fold(&self, inst: Inst<'ir>) -> Option<Fact<'ir>> {
        use Opcode::{FAdd, FCmp, FDiv, FMul, FRem, FSub, ICmp};
        let is_scalar = !inst.ty().is_vector() && !inst.ty().is_aggregate();
        let is_strict = is_scalar && !matches!(inst.opcode(), Opcode::Call | Opcode::Select);
        let facts = || (0..inst.operand_count()).map(|index| self.fact(index));
        if is_strict && facts().any(|fact| fact == Nothing) {
            return Some(Nothing);
        }
        let is_known = |fact: &Fact<'ir>| fact.is_constant() || *fact == Nothing || (*fact == Undef && !is_strict);
        let is_binary = inst.opcode() != Opcode::Call && binary_of(inst).is_some();
        let is_simple = small_width(inst.operand(0).ty()).is_some() || inst.operand(0).ty().is_pointer();
        let may_be_decided =
            !is_simple && (is_binary || matches!(inst.opcode(), ICmp | FCmp | FAdd | FSub | FMul | FDiv | FRem));
        let all_known = facts()
            .zip(inst.operands())
            .all(|(fact, operand)| is_known(&fact) || operand.kind() == ValueKind::MetadataAsValue);
        if !(all_known || (may_be_decided && facts().any(|fact| fact.is_constant()))) {
            return None;
        }
        let known = |(fact, operand): (Fact<'ir>, Value<'ir>)| {
            fact.replacement(operand.ty()).filter(|_| is_known(&fact)).unwrap_or(operand)
        };
        let operands: SmallVec<[_; 4]> = facts().zip(inst.operands()).map(known).collect();
        self.editor.fold(inst, &operands).map(Fact::of_constant)
    }

    fn load(&self, load: Inst<'ir>) -> Fact<'ir> {
        match self.fact(0).settled() {
            Nothing => Nothing,
            Constant(address) => match self.editor.fold(load, &[address]) {
                Some(loaded) => self.values.after_moving(Fact::of_constant(loaded)),
                None => self.fact(1),
            },
            _ => self.fact(1),
        }
    }

    fn select(&self) -> Fact<'ir> {
        match self.int(0, 1).map(|condition| condition.as_constant()) {
            None => Nothing,
            Some(Some(truth)) => self.fact(if truth == 1 { 1 } else { 2 }),
            Some(None) => self.fact(1).join(&self.fact(2), self.values.type_of(self.id), self.values.module),
        }
    }

    /// The operand's fact says nothing of frozen poison. That may be any one constant, if it is then replaced by it.
    fn freeze(&self, freeze: Inst<'ir>) -> Fact<'ir> {
        let (fact, own) = (self.fact(0).settled(), self.values.fact(self.id));
        match fact.constant(freeze.ty()) {
            Some(constant) if constant.is_well_defined() && (own == Nothing || own == Anything || own == fact) => fact,
            _ if fact != Nothing && fact != Undef && freeze.operand(0).is_well_defined() => fact,
            _ => Anything,
        }
    }

    fn overflow(&self, call: Inst<'ir>, field: u8) -> Fact<'ir> {
        let (operation, sign) = overflow_of(call.intrinsic()).expect("no other instruction computes a field");
        let Some(width) = small_width(call.operand(0).ty()) else { return Anything };
        let Some((left, right)) = self.int(0, width).zip(self.int(1, width)) else { return Nothing };
        if field == 0 {
            left.binary(operation, &right, Flags::default()).into()
        } else {
            Fact::of_truth(left.wraps(operation, &right, sign))
        }
    }
}
