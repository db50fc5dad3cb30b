"""What the GPU campaign needs to know about the versions of LLVM."""

from tools import LLVM_MAJOR

# Processors and `atomicrmw` operations that not all versions have: the first that does, and what stands in before that.
NEWCOMERS = {
    "sm_120": (20, "sm_90"),
    "gfx1250": (21, "gfx1200"),
    "usub_cond": (20, "sub"),
    "usub_sat": (20, "sub"),
    "fmaximum": (21, "fmax"),
    "fminimum": (21, "fmin"),
}

MASKED_ALIGNMENT_IS_OPERAND = LLVM_MAJOR < 22
LIFETIME_MARKERS_TAKE_SIZE = LLVM_MAJOR < 22
SWITCH_CASES_ARE_OPERANDS = LLVM_MAJOR < 22
# Later versions turn the entry in `!nvvm.annotations` into a calling convention as they read it.
KERNELS_MAY_BE_ANNOTATED = LLVM_MAJOR < 21
PTX_ORDERS_LOADS_AND_STORES = LLVM_MAJOR >= 20


def nearest(name: str) -> str:
    """Replacing a choice after it is made lets a seed give much the same kernels on every version."""
    since, stand_in = NEWCOMERS.get(name, (0, name))
    return name if LLVM_MAJOR >= since else stand_in
