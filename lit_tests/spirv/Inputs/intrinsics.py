"""Prints a module with one export for each intrinsic of floats and each type, or for the one that is named.

Usage: intrinsics.py LLVM_VERSION [NAME RESULT OPERAND...]
An export such as `pow_f32` takes the address of its result, and those of its operands.
"""

import sys
from collections.abc import Iterator

TYPES = """%void = OpTypeVoid
OpNop
!0x40016 %bf16 !16 !0
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
%i32 = OpTypeInt 32 0
%i64 = OpTypeInt 64 0
%i96 = OpTypeInt 96 0
%f32_and_i64 = OpTypeStruct %f32 %i64
%v2f32 = OpTypeVector %f32 2
%v2i64 = OpTypeVector %i64 2"""
FLOATS = ["bf16", "f16", "f32", "f64", "v2f32"]
UNARY = """acos asin atan canonicalize ceil cos cosh exp exp10 exp2 fabs floor log log10 log2 nearbyint rint round
    roundeven sin sinh sqrt tan tanh trunc"""


def intrinsics(llvm: int) -> Iterator[list[str]]:
    for ty in FLOATS:
        is_vector = ty.startswith("v")
        yield from ([name, ty, ty] for name in UNARY.split())
        yield from ([name, ty, ty, ty] for name in ["pow", "copysign", "maxnum", "minimum"] + ["atan2"] * (llvm >= 20))
        yield from ([name, "v2i64" if is_vector else "i64", ty] for name in ("lrint", "llrint"))
        yield ["powi", ty, ty, "i32"]
        if not is_vector:
            yield from (["lround", "i64", ty], ["llround", "i64", ty], ["fptosi.sat", "i96", ty])
        if llvm >= 21:
            yield from ([name, f"two_{ty}", ty] for name in ("modf", "sincos"))


calls = [sys.argv[2:]] if sys.argv[2:] else list(intrinsics(int(float(sys.argv[1]))))
print("OpCapability Kernel\nOpMemoryModel Physical64 OpenCL")
for at, call in enumerate(calls):
    name, first = call[0], call[2]
    print(f'OpDecorate %import{at} LinkageAttributes "llvm.{name}.{first}" Import')
    print(f'OpDecorate %export{at} LinkageAttributes "{name.replace(".", "_")}_{first}" Export')
print(TYPES, *(f"%two_{ty} = OpTypeStruct %{ty} %{ty}" for ty in FLOATS), sep="\n")
for ty in sorted({ty for _, *types in calls for ty in types}):
    print(f"%to_{ty} = OpTypePointer CrossWorkgroup %{ty}")
for at, (_, *types) in enumerate(calls):
    print(f"%of_import{at} = OpTypeFunction", *(f"%{ty}" for ty in types))
    print(f"%of_export{at} = OpTypeFunction %void", *(f"%to_{ty}" for ty in types))
for at, call in enumerate(calls):
    print(f"%import{at} = OpFunction %{call[1]} None %of_import{at}\nOpFunctionEnd")
for at, (_, result, *operands) in enumerate(calls):
    print(f"%export{at} = OpFunction %void None %of_export{at}\n%out{at} = OpFunctionParameter %to_{result}")
    print(*(f"%in{at}_{nth} = OpFunctionParameter %to_{ty}" for nth, ty in enumerate(operands)), sep="\n")
    print(f"%entry{at} = OpLabel")
    print(*(f"%x{at}_{nth} = OpLoad %{ty} %in{at}_{nth}" for nth, ty in enumerate(operands)), sep="\n")
    print(f"%y{at} = OpFunctionCall %{result} %import{at}", *(f"%x{at}_{nth}" for nth in range(len(operands))))
    print(f"OpStore %out{at} %y{at}\nOpReturn\nOpFunctionEnd")
