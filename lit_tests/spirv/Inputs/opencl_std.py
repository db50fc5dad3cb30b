"""Usage: OUT.spvasm OUT.cl. Writes each instruction of OpenCL.std, and the call in OpenCL C that it stands for."""

import sys
from pathlib import Path

# In a pattern, T is the type under test, and I, U and W are int, unsigned and twice as wide with as many lanes. S is
# its scalar, Z is size_t, and H is half. A star makes a pointer. The first letter is the result.
FLOAT = {
    "T T": """acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erfc erf exp exp2 exp10
        expm1 fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma
        trunc degrees radians sign normalize""",
    "T T T": """atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder step
        fmax_common:max fmin_common:min""",
    "T T T T": "fma mad mix smoothstep fclamp:clamp bitselect",
    "T T T*": "fract modf sincos",
    "T T I*": "frexp lgamma_r",
    "T T T I*": "remquo",
    "T T I": "ldexp pown rootn",
    "I T": "ilogb",
    "S T": "length",
    "S T T": "distance",
}
FAST = "cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt tan".split()
SINGLE = {
    "T T": " ".join(f"{kind}_{name}" for kind in ("half", "native") for name in FAST) + " fast_normalize",
    "T T T": "half_divide half_powr native_divide native_powr",
    "T U": "nan",
    "S T": "fast_length",
    "S T T": "fast_distance",
    "T T T I": "select",
}
EITHER_SIGN = {
    "T T": "abs",
    "T T T": "abs_diff add_sat hadd rhadd max min mul_hi sub_sat",
    "T T T T": "clamp mad_hi mad_sat",
    "W T U": "upsample",
}
NO_SIGN = {"T T": "clz ctz popcount", "T T T": "rotate"}
SCALARS = {"char": 8, "short": 16, "int": 32, "long": 64, "half": 16, "float": 32, "double": 64}
SPACES = {"private": "Function", "global": "CrossWorkgroup", "local": "Workgroup", "constant": "UniformConstant"}
types, code, calls = {}, [], []


def declare(scalar, lanes=1, space=None):
    plain = scalar.removeprefix("u")
    types[plain] = (
        f"OpTypeFloat {SCALARS[plain]}" if plain in ("half", "float", "double") else f"OpTypeInt {SCALARS[plain]} 0"
    )
    name = plain + str(lanes) * (lanes > 1)
    types.setdefault(name, f"OpTypeVector %{plain} {lanes}")
    if space:
        types[name + space] = f"OpTypePointer {SPACES[space]} %{name}"
    return name + (space or "")


def add(name, pattern, scalar, lanes, space="global", literal=""):
    plain = scalar.removeprefix("u")
    unsigned = "u" + ("int" if plain == "float" else plain)
    letters = {"T": (scalar, lanes), "I": ("int", lanes), "U": (unsigned, lanes), "S": (scalar, 1), "Z": ("ulong", 1)}
    letters |= {"H": ("half", 1), "W": (scalar.replace("char", "short").replace("int", "long"), lanes)}
    result, *parameters = pattern.split()
    operands, arguments = [], []
    for parameter in parameters:
        (kind, count), is_pointer = letters[parameter[0]], "*" in parameter
        ty = declare(kind, count, space if is_pointer else None)
        types[f"some_{ty}"] = f"OpUndef %{ty}"
        operands.append(f"%some_{ty}")
        spelled = kind + str(count) * (count > 1)
        arguments.append(f"({space} {spelled} *)0" if is_pointer else f"({spelled})0")
    instruction, _, function = name.partition(":")
    result = "void" if result == "-" else declare(*letters[result])
    code.append(f"%r{len(code)} = OpExtInst %{result} %std {instruction} {' '.join(operands)} {literal}")
    calls.append(f"{function or instruction}({', '.join(arguments)});")


def add_all(table, scalar, lanes, prefix="", space="global"):
    for pattern, names in table.items():
        for name in names.split():
            add(f"{prefix}{name}:{name}" if prefix else name, pattern, scalar, lanes, space)


for scalar, lanes, space in [
    ("float", 1, "private"),
    ("float", 2, "local"),
    ("double", 3, "global"),
    ("half", 4, "private"),
]:
    add_all(FLOAT, scalar, lanes, space=space)
for lanes in (1, 4):
    add_all(SINGLE, "float", lanes)
add("cross", "T T T", "float", 3)
for scalar, lanes in [("char", 1), ("char", 3), ("int", 2), ("int", 16)]:
    add_all(NO_SIGN, scalar, lanes)
    for prefix, sign in [("s_", ""), ("u_", "u")]:
        add_all(
            EITHER_SIGN | ({"T T T": "mul24", "T T T T": "mad24"} if lanes == 2 else {}), sign + scalar, lanes, prefix
        )
for lanes, space in [(2, "private"), (3, "global"), (8, "local")]:
    add(f"vloadn:vload{lanes}", "T Z S*", "short", lanes, "constant", lanes)
    add(f"vstoren:vstore{lanes}", "- T Z S*", "float", lanes, space)
    for aligned in ("", "a"):
        add(f"vload{aligned}_halfn:vload{aligned}_half{lanes}", "T Z H*", "float", lanes, space, lanes)
        add(f"vstore{aligned}_halfn:vstore{aligned}_half{lanes}", "- T Z H*", "double", lanes, space)
        add(f"vstore{aligned}_halfn_r:vstore{aligned}_half{lanes}_rtp", "- T Z H*", "float", lanes, space, "RTP")
add("vload_half", "T Z H*", "float", 1)
add("vstore_half", "- T Z H*", "float", 1)
add("vstore_half_r:vstore_half_rtz", "- T Z H*", "float", 1, literal="RTZ")
add("shuffle", "T T U", "float", 4)
add("shuffle2", "T T T U", "char", 8)
add("prefetch", "- T* Z", "int", 4)

head = ["OpCapability Kernel", '%std = OpExtInstImport "OpenCL.std"', "OpMemoryModel Physical64 OpenCL"]
head += ['OpEntryPoint Kernel %k "k"', "%void = OpTypeVoid", "%type = OpTypeFunction %void"]
head += [f"%{name} = {definition}" for name, definition in types.items()]
body = ["%k = OpFunction %void None %type", "%entry = OpLabel", *code, "OpReturn", "OpFunctionEnd"]
Path(sys.argv[1]).write_text("\n".join(head + body))
Path(sys.argv[2]).write_text(
    "\n".join(["#pragma OPENCL EXTENSION cl_khr_fp16 : enable", "kernel void k() {", *calls, "}"])
)
