"""LLVM's C API, through ctypes."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

from tools import BIN

P, U, WIDE = ctypes.c_void_p, ctypes.c_uint, ctypes.c_ulonglong
COUNTS = """GetInstructionOpcode GetConstOpcode GetTypeKind GetPointerAddressSpace GetIntTypeWidth GetNumOperands
    GetICmpPredicate GetFCmpPredicate GetAtomicRMWBinOp CountParams GetNumIndices CountStructElementTypes GetAlignment
    IsNull IsUndef GetArrayLength GetVectorSize GetFunctionCallConv"""
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "ContextCreate": (P,),
    "ContextDispose": (None, P),
    "CreateMemoryBufferWithMemoryRangeCopy": (P, ctypes.c_char_p, ctypes.c_size_t, ctypes.c_char_p),
    "ParseIRInContext": (U, P, P, P, P),
    "GetValueName2": (ctypes.c_char_p, P, P),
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
    **dict.fromkeys(["GetOperand", "GetParam", "GetIncomingBlock", "StructGetTypeAtIndex"], (P, P, U)),
    **dict.fromkeys(["GetAggregateElement", "GetSuccessor", "GetSwitchCaseValue"], (P, P, U)),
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


def parse(context: int, data: bytes) -> int:
    module, error = P(), P()
    buffer = LLVM.CreateMemoryBufferWithMemoryRangeCopy(data, len(data), b"module")
    if LLVM.ParseIRInContext(context, buffer, ctypes.byref(module), ctypes.byref(error)) or not module.value:
        raise ValueError(ctypes.string_at(error).decode())
    return module.value
