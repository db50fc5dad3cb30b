//! Where each version of LLVM keeps what `ir` reads straight from memory, and how it numbers things.
//!
//! Nothing here can be checked when it is compiled. `probe.rs` checks it against the host, as the plugin loads.

use std::ffi::c_void;

use crate::sys::{FerruleOpcode, FerruleValueKind, LLVMContextRef, LLVMTypeRef, LLVMValueRef};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct TypeLayout {
    pub context: LLVMContextRef,
    /// Eight bits of kind, and above them an integer's width or a pointer's space.
    pub kind_and_data: u32,
    pub contained_count: u32,
    pub contained: *const LLVMTypeRef,
}

#[repr(C)]
pub struct UseLayout {
    pub value: LLVMValueRef,
    pub next: *const UseLayout,
    previous: *const c_void,
    pub user: LLVMValueRef,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct ValueLayout {
    pub kind: u8,
    /// One bit that is not ours, and above it the flags.
    pub handle_and_flags: u8,
    /// A comparison's predicate, or a constant expression's opcode.
    pub subclass_data: u16,
    pub operand_bits: u32,
    pub ty: LLVMTypeRef,
    pub first_use: *const UseLayout,
}

/// A link in a block's circular list of instructions.
#[repr(C)]
pub struct ListNode {
    pub previous: *const ListNode,
    pub next: *const ListNode,
    pub block: LLVMValueRef,
}

#[repr(C)]
pub struct InstructionLayout {
    value: ValueLayout,
    pub node: ListNode,
    debug_location: *const c_void,
    #[cfg(llvm_since_23)]
    metadata_index: u32,
    pub order: u32,
}

#[repr(C)]
pub struct BlockLayout {
    value: ValueLayout,
    node: [*const c_void; 2],
    #[cfg(not(llvm_since_21))]
    has_debug_records: bool,
    /// Only padding before [`BLOCKS_HAVE_NUMBERS`].
    pub number: u32,
    pub instructions: ListNode,
    pub function: LLVMValueRef,
}

#[repr(C)]
pub struct ArgumentLayout {
    value: ValueLayout,
    pub function: LLVMValueRef,
    pub position: u32,
}

#[repr(C)]
pub struct ConstantIntLayout {
    value: ValueLayout,
    /// For at most 64 bits.
    pub bits: u64,
}

// The parts of `ValueLayout::operand_bits`.
const OPERAND_COUNT_BITS: u32 = if cfg!(llvm_since_23) { 28 } else { 27 };
pub const OPERAND_COUNT: u32 = (1 << OPERAND_COUNT_BITS) - 1;
pub const IS_USED_BY_METADATA: u32 = 1 << OPERAND_COUNT_BITS;
pub const HAS_HUNG_OFF_OPERANDS: u32 = 1 << 30;

// Flags, whose meaning depends on the opcode.
pub const NO_UNSIGNED_WRAP: u8 = 1;
pub const NO_SIGNED_WRAP: u8 = 2;
/// `exact`, `disjoint` or `nneg`.
pub const STRICT: u8 = 1;
/// Where there is no such flag, setting and testing it do nothing.
pub const SAME_SIGN: u8 = if cfg!(llvm_since_20) { 1 } else { 0 };
pub const GEP_INBOUNDS: u8 = 1;
pub const GEP_NO_SIGNED_WRAP: u8 = 2;
pub const GEP_NO_UNSIGNED_WRAP: u8 = 4;

/// Of `ValueLayout::subclass_data`.
pub const PREDICATE: u16 = 0x3f;

pub const BLOCKS_HAVE_NUMBERS: bool = cfg!(llvm_since_20);
/// Whether numbers, null and the like list their uses, in all the modules of a context.
pub const PLAIN_CONSTANTS_HAVE_USES: bool = cfg!(not(llvm_since_21));

// Positions of operands.
pub const BRANCH_TRUE_EDGE: usize = if cfg!(llvm_since_23) { 1 } else { 2 };
pub const BRANCH_FALSE_EDGE: usize = if cfg!(llvm_since_23) { 2 } else { 1 };
/// Whether a masked access has its alignment as an operand after its address, and not as an attribute of that.
pub const MASKED_ALIGNMENT_IS_OPERAND: bool = cfg!(not(llvm_since_22));

/// The low byte of `TypeLayout::kind_and_data`.
pub mod type_kind {
    pub const HALF: u8 = 0;
    pub const BFLOAT: u8 = 1;
    pub const FLOAT: u8 = 2;
    pub const DOUBLE: u8 = 3;
    pub const LAST_FLOAT: u8 = 6;
    pub const VOID: u8 = 7;
    pub const LABEL: u8 = 8;
    pub const METADATA: u8 = 9;
    /// MMX's type came before it.
    pub const INTEGER: u8 = if cfg!(llvm_since_20) { 12 } else { 13 };
    /// The byte type comes before it.
    pub const FUNCTION: u8 = INTEGER + if cfg!(llvm_since_23) { 2 } else { 1 };
    pub const POINTER: u8 = FUNCTION + 1;
    pub const STRUCT: u8 = FUNCTION + 2;
    pub const ARRAY: u8 = FUNCTION + 3;
    pub const FIXED_VECTOR: u8 = FUNCTION + 4;
    pub const SCALABLE_VECTOR: u8 = FUNCTION + 5;
}

/// The kinds of value that Ferrule tells apart.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ValueKind {
    UndefValue,
    PoisonValue,
    ConstantInt,
    /// Any other constant that has no operands and is no symbol.
    OtherPlainConstant,
    ConstantArray,
    ConstantStruct,
    ConstantVector,
    ConstantExpr,
    Function,
    GlobalAlias,
    GlobalIFunc,
    GlobalVariable,
    BlockAddress,
    OtherConstant,
    Argument,
    BasicBlock,
    MetadataAsValue,
    InlineAsm,
    Instruction,
}

impl ValueKind {
    /// The match has no wildcard, so that a kind that is new in a version has to be looked at.
    const fn of(raw: FerruleValueKind) -> Option<Self> {
        use FerruleValueKind::*;
        Some(match raw {
            UndefValue => Self::UndefValue,
            PoisonValue => Self::PoisonValue,
            ConstantInt => Self::ConstantInt,
            ConstantAggregateZero | ConstantDataArray | ConstantDataVector | ConstantFP => Self::OtherPlainConstant,
            ConstantTargetNone | ConstantPointerNull | ConstantTokenNone => Self::OtherPlainConstant,
            #[cfg(llvm_since_23)]
            ConstantByte => Self::OtherPlainConstant,
            ConstantArray => Self::ConstantArray,
            ConstantStruct => Self::ConstantStruct,
            ConstantVector => Self::ConstantVector,
            ConstantExpr => Self::ConstantExpr,
            Function => Self::Function,
            GlobalAlias => Self::GlobalAlias,
            GlobalVariable => Self::GlobalVariable,
            BlockAddress => Self::BlockAddress,
            GlobalIFunc => Self::GlobalIFunc,
            DSOLocalEquivalent | NoCFIValue | ConstantPtrAuth => Self::OtherConstant,
            Argument => Self::Argument,
            BasicBlock => Self::BasicBlock,
            MetadataAsValue => Self::MetadataAsValue,
            InlineAsm => Self::InlineAsm,
            Instruction => Self::Instruction,
            // These belong to an analysis, and are never in a module.
            MemoryUse | MemoryDef | MemoryPhi => return None,
        })
    }
}

/// Declares [`Opcode`] with the names that every version has, and those that differ.
macro_rules! opcodes {
    ($($name:ident)*) => {
        #[allow(clippy::upper_case_acronyms)]
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Opcode {
            /// With or without a condition.
            Br,
            $($name,)*
            #[cfg_attr(not(llvm_since_22), allow(dead_code))]
            PtrToAddr,
        }

        impl Opcode {
            /// The match has no wildcard, so that an opcode that is new in a version has to be looked at.
            const fn of(raw: FerruleOpcode) -> Self {
                match raw {
                    $(FerruleOpcode::$name => Self::$name,)*
                    #[cfg(llvm_since_23)]
                    FerruleOpcode::CondBr | FerruleOpcode::UncondBr => Self::Br,
                    #[cfg(not(llvm_since_23))]
                    FerruleOpcode::Br => Self::Br,
                    #[cfg(llvm_since_22)]
                    FerruleOpcode::PtrToAddr => Self::PtrToAddr,
                }
            }
        }
    };
}

// The methods below rely on this order: terminators, binary operators, the rest, casts.
opcodes!(
    Ret Switch IndirectBr Invoke Resume Unreachable CleanupRet CatchRet CatchSwitch CallBr
    Add FAdd Sub FSub Mul FMul UDiv SDiv FDiv URem SRem FRem Shl LShr AShr And Or Xor
    FNeg Alloca Load Store GetElementPtr Fence AtomicCmpXchg AtomicRMW CleanupPad CatchPad ICmp FCmp PHI Call Select
    UserOp1 UserOp2 VAArg ExtractElement InsertElement ShuffleVector ExtractValue InsertValue LandingPad Freeze
    Trunc ZExt SExt FPToUI FPToSI UIToFP SIToFP FPTrunc FPExt PtrToInt IntToPtr BitCast AddrSpaceCast
);

impl Opcode {
    pub fn is_terminator(self) -> bool {
        self as u8 <= Self::CallBr as u8
    }

    pub fn is_binary(self) -> bool {
        (Self::Add as u8..=Self::Xor as u8).contains(&(self as u8))
    }

    pub fn is_cast(self) -> bool {
        self as u8 >= Self::Trunc as u8
    }
}

/// Constants have the kinds below this one.
pub const FIRST_NON_CONSTANT: u8 = FerruleValueKind::Argument as u8;
/// An instruction's kind is this plus the number of its opcode.
pub const INSTRUCTION: u8 = FerruleValueKind::Instruction as u8;
pub const CONSTANT_EXPRESSION: u8 = FerruleValueKind::ConstantExpr as u8;

// The transmutes run when this is compiled, and fail then if a number names no variant.

/// By `ValueLayout::kind`.
pub static KINDS: [ValueKind; 256] = {
    let mut kinds = [ValueKind::Instruction; 256];
    let mut number = 0;
    while number < INSTRUCTION as u32 {
        if let Some(kind) = ValueKind::of(unsafe { std::mem::transmute::<u32, FerruleValueKind>(number) }) {
            kinds[number as usize] = kind;
        }
        number += 1;
    }
    kinds
};

/// By `ValueLayout::kind`. What is no instruction has `UserOp1`, which no instruction in a module has.
pub static OPCODES: [Opcode; 256] = {
    let mut opcodes = [Opcode::UserOp1; 256];
    let mut number = FerruleOpcode::Ret as u32;
    while number <= FerruleOpcode::Freeze as u32 {
        let raw = unsafe { std::mem::transmute::<u32, FerruleOpcode>(number) };
        opcodes[INSTRUCTION as usize + number as usize] = Opcode::of(raw);
        number += 1;
    }
    opcodes
};
