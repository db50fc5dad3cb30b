"""What the GPU campaign needs to know about the versions of LLVM."""

from tools import LLVM_MAJOR

# The first version that has each processor and each `atomicrmw` operation, if not all do. 21 knows gfx1250 by name, but
# cannot yet compile for it.
SINCE = {"sm_120": 20, "gfx1250": 22, "usub_cond": 20, "usub_sat": 20, "fmaximum": 21, "fminimum": 21}

MASKED_ALIGNMENT_IS_OPERAND = LLVM_MAJOR < 22
SWITCH_CASES_ARE_OPERANDS = LLVM_MAJOR < 22
# Later versions turn the entry in `!nvvm.annotations` into a calling convention as they read it.
KERNELS_MAY_BE_ANNOTATED = LLVM_MAJOR < 21
PTX_MARKS_POINTERS = LLVM_MAJOR >= 20


def available(names: list[str]) -> list[str]:
    return [name for name in names if SINCE.get(name, 0) <= LLVM_MAJOR]
