"""Usage: MAIN.c MODULE.spvasm. For each struct, C calls SPIR-V, which hands the struct on to C and returns its answer.

The program's status is zero, or else tells which struct came out wrong.
"""

import sys
from pathlib import Path

NUMBERS = {"char": "Int 8 0", "short": "Int 16 0", "int": "Int 32 0", "long": "Int 64 0"}
NUMBERS |= {"float": "Float 32", "double": "Float 64"}
VECTORS = {"char4": ("char", 4), "float2": ("float", 2), "float4": ("float", 4), "int2": ("int", 2)}
# `floats` is an array of two, and `inner` a struct of a short and a float.
STRUCTS = """int,int char char,char,char float float,float,float double,double float,int double,int int,double
    long,long char,long floats,floats floats,int inner,float float2,float2 float2,int2 float2,long char4,float float4
    float4,float4 long,long,long double,double,double,double float,float,float,float,float packed,char,int
    packed,int,int float,double""".split()
# The integers and the doubles that come before the struct.
CROWDS = [(0, 0), (5, 7), (7, 8)]

C_START = """
typedef float floats[2];
typedef struct { short a; float b; } inner;
void *memcpy(void *to, const void *from, unsigned long n) {
  while (n--) ((volatile char *)to)[n] = ((const char *)from)[n];
  return to;
}
void *memset(void *to, int byte, unsigned long n) { while (n--) ((volatile char *)to)[n] = byte; return to; }
static void leave(long status) {
#ifdef __x86_64__
  asm volatile("syscall" :: "a"(60), "D"(status));
#else
  asm volatile("mov x0, %0; mov x8, 93; svc 0" :: "r"(status) : "x0", "x8");
#endif
}
"""


def scalars(members: list[str]) -> list[str]:
    """The C for each number in a struct."""
    parts = {"floats": ["[0]", "[1]"], "inner": [".a", ".b"]}
    parts |= {name: [f"[{lane}]" for lane in range(lanes)] for name, (_, lanes) in VECTORS.items()}
    return [f"m{n}{part}" for n, member in enumerate(members) for part in parts.get(member, [""])]


def in_c(name: str, struct: str, crowd: list[str], numbers: list[str], status: int) -> tuple[str, str]:
    """The definitions, and the check. The callee adds the last argument to each number, if the others are right."""
    types = [*crowd, struct, "int", "double"]
    parameters = ", ".join(f"{ty} p{n}" for n, ty in enumerate(types))
    own, last = f"p{len(crowd)}", len(types) - 1
    callee = "".join(f"if (p{n} != {n}) leave({status});" for n in range(len(types)) if n != len(crowd))
    callee += "".join(f"{own}.{number} += p{last};" for number in numbers)
    arguments = ", ".join("given" if n == len(crowd) else str(n) for n in range(len(types)))
    check = f"{struct} given;" + "".join(f"given.{number} = {n + 1};" for n, number in enumerate(numbers))
    check += f"{struct} got = {name}({arguments});"
    check += "".join(
        f"if (got.{number} != {n + 1 + last} || given.{number} != {n + 1}) leave({status});"
        for n, number in enumerate(numbers)
    )
    return (
        f"{struct} {name}({parameters}); {struct} c_{name}({parameters}) {{ {callee} return {own}; }}\n",
        f"{{ {check} }}\n",
    )


def in_spirv(name: str, struct: str, crowd: list[str], sections: dict[str, str]) -> None:
    is_direct = name.startswith("values")
    types = (
        [*crowd, struct, "int", "double"] if is_direct else [f"to_{struct}", *crowd, f"to_{struct}", "int", "double"]
    )
    result = struct if is_direct else "void"
    sections["types"] += f"%type_{name} = OpTypeFunction %{result} {' '.join(f'%{ty}' for ty in types)}\n"
    for function, linkage in ((f"c_{name}", "Import"), (name, "Export")):
        sections["notes"] += f'OpDecorate %{function} LinkageAttributes "{function}" {linkage}\n'
        if not is_direct:
            sections["notes"] += f"OpDecorate %{function}_0 FuncParamAttr Sret\n"
            sections["notes"] += f"OpDecorate %{function}_{len(crowd) + 1} FuncParamAttr ByVal\n"
        code = f"%{function} = OpFunction %{result} None %type_{name}\n"
        code += "".join(f"%{function}_{n} = OpFunctionParameter %{ty}\n" for n, ty in enumerate(types))
        if linkage == "Export":
            arguments = " ".join(f"%{name}_{n}" for n in range(len(types)))
            code += f"%in_{name} = OpLabel\n%of_{name} = OpFunctionCall %{result} %c_{name} {arguments}\n"
            code += f"OpReturnValue %of_{name}\n" if is_direct else "OpReturn\n"
        sections["code"] += code + "OpFunctionEnd\n"


def main() -> None:
    types = "%void = OpTypeVoid\n" + "".join(f"%{name} = OpType{kind}\n" for name, kind in NUMBERS.items())
    types += "".join(f"%{name} = OpTypeVector %{lane} {lanes}\n" for name, (lane, lanes) in VECTORS.items())
    types += "%two = OpConstant %int 2\n%floats = OpTypeArray %float %two\n%inner = OpTypeStruct %short %float\n"
    sections = {"notes": "OpCapability Kernel\nOpMemoryModel Physical64 OpenCL\n", "types": types, "code": ""}
    program, checks = C_START, ""
    for name, (lane, lanes) in VECTORS.items():
        program += f"typedef {lane} {name} __attribute__((ext_vector_type({lanes})));\n"
    for index, description in enumerate(STRUCTS):
        struct, members, packing = f"s{index}", description.split(","), ""
        if members[0] == "packed":
            members, packing = members[1:], "__attribute__((packed))"
            sections["notes"] += f"OpDecorate %{struct} CPacked\n"
        program += (
            f"typedef struct {packing} {{ {''.join(f'{ty} m{n};' for n, ty in enumerate(members))} }} {struct};\n"
        )
        sections["types"] += f"%{struct} = OpTypeStruct {' '.join(f'%{member}' for member in members)}\n"
        sections["types"] += f"%to_{struct} = OpTypePointer Function %{struct}\n"
        for integers, doubles in CROWDS:
            for form in ("values", "pointers"):
                name, crowd = f"{form}_{index}_{integers}", ["long"] * integers + ["double"] * doubles
                definitions, check = in_c(name, struct, crowd, scalars(members), index + 1)
                program, checks = program + definitions, checks + check
                in_spirv(name, struct, crowd, sections)
    program += f"static void check(void) {{ {checks} }}\n"
    program += "__attribute__((force_align_arg_pointer)) void _start(void) { check(); leave(0); }\n"
    Path(sys.argv[1]).write_text(program)
    Path(sys.argv[2]).write_text("".join(sections.values()))


main()
