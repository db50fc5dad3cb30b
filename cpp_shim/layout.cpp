// Fails to compile where LLVM's objects do not lie as shim.h says. Bit fields have no offset to assert, so
// src/ir/tests.rs compares those with LLVM's C API.
#include "shim.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

#pragma GCC diagnostic ignored "-Winvalid-offsetof"

using namespace llvm;

#define SAME_OFFSET(Ours, Field, Theirs, Member) static_assert(offsetof(Ours, Field) == offsetof(Theirs, Member))

static_assert(sizeof(FerruleTypeLayout) == sizeof(Type));
SAME_OFFSET(FerruleTypeLayout, contained_count, Type, NumContainedTys);
SAME_OFFSET(FerruleTypeLayout, contained, Type, ContainedTys);

static_assert(sizeof(FerruleUseLayout) == sizeof(Use));
SAME_OFFSET(FerruleUseLayout, value, Use, Val);
SAME_OFFSET(FerruleUseLayout, next, Use, Next);
SAME_OFFSET(FerruleUseLayout, user, Use, Parent);

static_assert(sizeof(FerruleValueLayout) == sizeof(Value));
SAME_OFFSET(FerruleValueLayout, kind, Value, SubclassID);
SAME_OFFSET(FerruleValueLayout, subclass_data, Value, SubclassData);
SAME_OFFSET(FerruleValueLayout, type, Value, VTy);
SAME_OFFSET(FerruleValueLayout, first_use, Value, UseList);

static_assert(sizeof(FerruleInstructionLayout) == sizeof(Instruction));
static_assert(sizeof(FerruleListNode) == sizeof(BasicBlock::InstListType));
SAME_OFFSET(FerruleInstructionLayout, debug_location, Instruction, DbgLoc);
SAME_OFFSET(FerruleInstructionLayout, order, Instruction, Order);

static_assert(sizeof(FerruleBlockLayout) == sizeof(BasicBlock));
SAME_OFFSET(FerruleBlockLayout, number, BasicBlock, Number);
SAME_OFFSET(FerruleBlockLayout, instructions, BasicBlock, InstList);
SAME_OFFSET(FerruleBlockLayout, function, BasicBlock, Parent);

SAME_OFFSET(FerruleArgumentLayout, function, Argument, Parent);
SAME_OFFSET(FerruleArgumentLayout, position, Argument, ArgNo);

SAME_OFFSET(FerruleConstantIntLayout, bits, ConstantInt, Val.U.VAL);

#define SAME_TYPE_KIND(Name) static_assert(int(FerruleTypeKind_##Name) == int(Type::Name##TyID))
static_assert(int(FerruleTypeKind_LastFloat) == int(Type::PPC_FP128TyID));
SAME_TYPE_KIND(Integer);
SAME_TYPE_KIND(Pointer);
SAME_TYPE_KIND(Struct);
SAME_TYPE_KIND(Array);
SAME_TYPE_KIND(FixedVector);
SAME_TYPE_KIND(ScalableVector);

static_assert(int(FerruleValueKind_Instruction) == int(Value::InstructionVal));
static_assert(int(FerruleValueKind_Argument) == int(Value::ConstantLastVal) + 1);
static_assert(int(FerruleValueKind_ConstantArray) == int(Value::ConstantDataLastVal) + 1);
static_assert(int(FerruleOpcode_Ret) == 1 && int(FerruleOpcode_Freeze) + 1 == int(Instruction::OtherOpsEnd));
