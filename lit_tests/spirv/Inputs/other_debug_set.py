"""Usage: 100|200|chain. Rewrites debug.spvasm in a NonSemantic set, or adds a long chain of classes to it."""

import re
import sys

OPCODES = """InfoNone CompilationUnit TypeBasic TypePointer TypeQualifier TypeArray TypeVector Typedef TypeFunction
    TypeEnum TypeComposite TypeMember - - - - - - GlobalVariable - Function LexicalBlock - Scope NoScope InlinedAt
    LocalVariable - Declare Value Operation Expression - - - Source""".split()
NAMED = {"None": 0, "OpenCL_C": 3, "Signed": 4, "ConstType": 0, "CrossWorkgroup": 5, "Function": 7, "Structure": 1}
NAMED |= {"FlagIsLocal": 4, "FlagIsDefinition": 8, "BitPiece": 4, "Swap": 5, "Xderef": 6, "Constu": 8}
CLASSES = 10000


def in_other_set(text: str, version: str) -> str:
    """Every number becomes a constant. spirv-as takes the instructions of a set that it does not know by number."""
    numbers: set[int] = set()

    def instruction(result: str, opcode: int, operands: list[str]) -> str:
        values = [word if word.startswith("%") else NAMED.get(word, word) for word in operands]
        numbers.update(int(value) for value in values if not str(value).startswith("%"))
        ids = " ".join(value if str(value).startswith("%") else f"%n{value}" for value in values)
        return f"OpNop\n!{(5 + len(values)) << 16 | 12} %void {result} %set !{opcode} {ids}"

    def rewrite(found: re.Match[str]) -> str:
        result, name, operands, before = found[1], found[2], found[3].split(), ""
        if name == "TypeMember":
            del operands[5]
        elif name == "Function":
            operands.pop()
        elif name == "InlinedAt" and version == "200":
            operands.insert(1, "9")
        elif name == "TypeArray" and version == "200":
            before, operands[1:] = instruction("%range", 201, ["%none", "%none", operands[1]]) + "\n", ["%range"]
        return before + instruction(result, OPCODES.index(name), operands)

    def line(found: re.Match[str]) -> str:
        return instruction(f"%line{found[1]}", 103, ["%file", found[1], found[1], found[2], found[2]])

    text = re.sub(r"^(%\w+) = OpExtInst %void %set Debug(\w+)(.*)", rewrite, text, flags=re.M)
    text = re.sub(r"^OpLine %path (\d+) (\d+)", line, text, flags=re.M)
    text = text.replace("%entry = OpLabel", "%entry = OpLabel\n" + instruction("%is_k", 101, ["%of_k", "%k"]))
    constants = "".join(f"%n{number} = OpConstant %int {number}\n" for number in sorted(numbers))
    text = text.replace("%int2 = ", constants + "%int2 = ", 1)
    return text.replace("OpenCL.DebugInfo.100", f"NonSemantic.Shader.DebugInfo.{version}")


def with_chain(text: str) -> str:
    """Each class points to the next, and `Item` to the first."""
    start, links = "OpExtInst %void %set Debug", ""
    for n in range(CLASSES):
        links += f"%class{n} = {start}TypeComposite %s_Item Class %file 1 0 %unit %empty %64 None %link{n}\n"
        links += f"%to{n} = {start}TypePointer %class{(n + 1) % CLASSES} Function None\n"
        links += f"%link{n} = {start}TypeMember %s_next %to{n} %file 1 0 %class{n} %0 %64 None\n"
    return text.replace("\n%d_next = ", f"\n{links}%d_next = ").replace("TypePointer %struct", "TypePointer %class0")


mode, source = sys.argv[1], sys.stdin.read()
print(with_chain(source) if mode == "chain" else in_other_set(source, mode))
