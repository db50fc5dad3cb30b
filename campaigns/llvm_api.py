"""LLVM's C API, through ctypes."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

from gpu_versions import SWITCH_CASES_ARE_OPERANDS
from tools import BIN

P, U, WIDE = ctypes.c_void_p, ctypes.c_uint, ctypes.c_ulonglong
FUNCTION_INDEX = 0xFFFFFFFF
COUNTS = """GetInstructionOpcode GetConstOpcode GetTypeKind GetPointerAddressSpace GetIntTypeWidth GetNumOperands
    GetICmpPredicate GetFCmpPredicate GetAtomicRMWBinOp CountParams GetNumIndices CountStructElementTypes GetAlignment
    IsNull IsUndef GetArrayLength GetVectorSize GetFunctionCallConv GetNumMaskElements GetIntrinsicID
    GetNumSuccessors HasMetadata"""
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "ContextCreate": (P,),
    "ContextDispose": (None, P),
    "CreateMemoryBufferWithMemoryRangeCopy": (P, ctypes.c_char_p, ctypes.c_size_t, ctypes.c_char_p),
    "ParseIRInContext": (U, P, P, P, P),
    "GetValueName2": (ctypes.c_char_p, P, P),
    "IntrinsicGetName": (ctypes.c_char_p, U, P),
    "GetTarget": (ctypes.c_char_p, P),
    "GetIndices": (ctypes.POINTER(U), P),
    "ConstIntGetZExtValue": (WIDE, P),
    "ConstRealGetDouble": (ctypes.c_double, P, P),
    "ABISizeOfType": (WIDE, P, P),
    "StoreSizeOfType": (WIDE, P, P),
    "OffsetOfElement": (WIDE, P, P, U),
    "PointerSizeForAS": (U, P, U),
    "GetEnumAttributeKindForName": (U, ctypes.c_char_p, ctypes.c_size_t),
    "GetEnumAttributeAtIndex": (P, P, U, U),
    "GetStringAttributeAtIndex": (P, P, U, ctypes.c_char_p, U),
    "GetStringAttributeValue": (P, P, P),
    "GetMaskValue": (ctypes.c_int, P, U),
    "GetMDKindIDInContext": (U, P, ctypes.c_char_p, U),
    "GetModuleFlag": (P, P, ctypes.c_char_p, ctypes.c_size_t),
    "GetNamedMetadataNumOperands": (U, P, ctypes.c_char_p),
    "GetNamedMetadataOperands": (None, P, ctypes.c_char_p, P),
    "GetMDString": (ctypes.c_char_p, P, P),
    "GlobalCopyAllMetadata": (P, P, P),
    "ValueMetadataEntriesGetKind": (U, P, U),
    "ValueMetadataEntriesGetMetadata": (P, P, U),
    "GetMetadata": (P, P, U),
    "MetadataAsValue": (P, P, P),
    "ABIAlignmentOfType": (U, P, P),
    **dict.fromkeys(["GetOperand", "GetParam", "GetIncomingBlock", "StructGetTypeAtIndex"], (P, P, U)),
    **dict.fromkeys(["GetAggregateElement", "GetSuccessor", "GetSwitchCaseValue"], (P, P, U)),
    **dict.fromkeys(["GetInlineAsmAsmString", "GetInlineAsmConstraintString"], (ctypes.c_char_p, P, P)),
    **dict.fromkeys(COUNTS.split(), (U, P)),
}


class Api:
    """A function that is not in SIGNATURES takes a pointer and returns one."""

    library = ctypes.CDLL(str(BIN.parent / "lib/libLLVM.so"))

    def __getattr__(self, name: str) -> Any:
        function = getattr(self.library, "LLVM" + name)
        function.restype, *function.argtypes = SIGNATURES.get(name, (P, P))
        setattr(self, name, function)
        return function


LLVM = Api()


def chain(item: int, step: Callable[[int], int]) -> Iterator[int]:
    while item:
        yield item
        item = step(item)


def name_of(value: int) -> str:
    return str(LLVM.GetValueName2(value, ctypes.byref(ctypes.c_size_t())).decode())


def function_attribute(function: int, name: str) -> str | None:
    attribute, length = LLVM.GetStringAttributeAtIndex(function, FUNCTION_INDEX, name.encode(), len(name)), U()
    if not attribute:
        return None
    return ctypes.string_at(LLVM.GetStringAttributeValue(attribute, ctypes.byref(length)), length.value).decode()


def passed_type(function: int, position: int, passing: str) -> int | None:
    """The type in a parameter's `byval` or `byref`."""
    kind = LLVM.GetEnumAttributeKindForName(passing.encode(), len(passing))
    attribute = LLVM.GetEnumAttributeAtIndex(function, position + 1, kind)
    return int(LLVM.GetTypeAttributeValue(attribute)) if attribute else None


def switch_case(switch: int, successor: int) -> int:
    if SWITCH_CASES_ARE_OPERANDS:
        return int(LLVM.GetOperand(switch, 2 * successor))
    return int(LLVM.GetSwitchCaseValue(switch, successor))


def annotated_kernels(module: int) -> set[int]:
    entries = (P * LLVM.GetNamedMetadataNumOperands(module, b"nvvm.annotations"))()
    LLVM.GetNamedMetadataOperands(module, b"nvvm.annotations", entries)
    return {
        LLVM.GetOperand(entry, 0)
        for entry in entries
        if LLVM.GetMDString(LLVM.GetOperand(entry, 1), ctypes.byref(U())) == b"kernel"
    }


def first_number(context: int, metadata: int) -> int:
    return int(LLVM.ConstIntGetZExtValue(LLVM.GetOperand(LLVM.MetadataAsValue(context, metadata), 0)))


def attached_number(symbol: int, kind: str) -> int | None:
    """The first number in the metadata of that kind on a function or a variable."""
    context, count, number = LLVM.GetTypeContext(LLVM.TypeOf(symbol)), ctypes.c_size_t(), None
    entries = LLVM.GlobalCopyAllMetadata(symbol, ctypes.byref(count))
    for i in range(count.value):
        if LLVM.ValueMetadataEntriesGetKind(entries, i) == LLVM.GetMDKindIDInContext(context, kind.encode(), len(kind)):
            number = first_number(context, LLVM.ValueMetadataEntriesGetMetadata(entries, i))
    LLVM.DisposeValueMetadataEntries(entries)
    return number


def instruction_numbers(instruction: int, kind: str) -> list[int] | None:
    """The numbers in the metadata of that kind on an instruction."""
    if not LLVM.HasMetadata(instruction):
        return None
    context = LLVM.GetTypeContext(LLVM.TypeOf(instruction))
    if not (node := LLVM.GetMetadata(instruction, LLVM.GetMDKindIDInContext(context, kind.encode(), len(kind)))):
        return None
    return [LLVM.ConstIntGetZExtValue(LLVM.GetOperand(node, i)) for i in range(LLVM.GetNumOperands(node))]


def module_flag(module: int, name: str) -> int | None:
    flag = LLVM.GetModuleFlag(module, name.encode(), len(name))
    return first_number(LLVM.GetModuleContext(module), flag) if flag else None


def parse(context: int, data: bytes) -> int:
    module, error = P(), P()
    buffer = LLVM.CreateMemoryBufferWithMemoryRangeCopy(data, len(data), b"module")
    if LLVM.ParseIRInContext(context, buffer, ctypes.byref(module), ctypes.byref(error)) or not module.value:
        raise ValueError(ctypes.string_at(error).decode())
    return module.value
