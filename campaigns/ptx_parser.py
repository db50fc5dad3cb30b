"""Reads the PTX that llc writes into variables and functions. Whatever it does not know is an error."""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property

from gpu_memory import CONSTANT, GLOBAL, SHARED, STACK

# Parameters lie on the stack, since that is where PTX puts one whose address is taken.
SPACES = {"global": GLOBAL, "shared": SHARED, "const": CONSTANT, "local": STACK, "param": STACK}
NAME = r"[\w$%.]+"
LINKAGE = r"(?:\.(?:visible|weak|extern)\s+)?"
HEADING = re.compile(r"\.(?:version|target|address_size)\b.*")
FUNCTION = re.compile(
    rf"{LINKAGE}\.(?P<kind>entry|func)\s*(?:\((?P<result>[^)]*)\))?\s*(?P<name>{NAME})\s*\((?P<parameters>[^)]*)\)"
    r"\s*(?:\.noreturn\s*)?(?:;|\{(?P<body>.*?)^\})",
    re.DOTALL | re.MULTILINE,
)
VARIABLE = re.compile(
    rf"{LINKAGE}\.(?P<space>{'|'.join(SPACES)})\s+(?:\.align (?P<alignment>\d+)\s+)?\.[busf](?P<bits>\d+)\s+"
    rf"(?:\.ptr\s+(?:\.global\s+)?\.align \d+\s+)?(?P<name>{NAME})(?:\[(?P<count>\d*)\])?"
    r"(?:\s*=\s*\{?(?P<initial>[^}]*)\}?)?"
)
PROTOTYPE = re.compile(rf"{NAME}\s*:\s*\.callprototype[^;]*;")
LABEL = re.compile(rf"({NAME}):\s")
INSTRUCTION = re.compile(rf"(?:@(?P<guard>!?{NAME})\s+)?(?P<opcode>[a-z][\w.:]*)\s*(?P<operands>.*)", re.DOTALL)
OPERAND = re.compile(r"\{[^}]*\}|\([^)]*\)|[^,\s][^,]*")


@dataclass(frozen=True)
class Variable:
    name: str
    space: int
    size: int
    """Zero for dynamic shared memory."""
    alignment: int
    unit: int
    """The size of each element."""
    initial: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Instruction:
    guard: str | None
    opcode: str
    modifiers: list[str]
    operands: list[str]

    @cached_property
    def name(self) -> str:
        return ".".join([self.opcode, *self.modifiers])


@dataclass
class Function:
    is_kernel: bool
    results: list[Variable]
    parameters: list[Variable]
    body: list[Instruction | Variable] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)
    jump_tables: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class Program:
    variables: dict[str, Variable] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)


@cache
def items(group: str) -> list[str]:
    """The members of `{a, b}` or `(a, b)`. Any other operand is its own only member."""
    return [item.strip() for item in group.strip("{}()").split(",") if item.strip()]


def matched(pattern: re.Pattern[str], text: str) -> re.Match[str]:
    if not (match := pattern.fullmatch(text.strip())):
        raise NotImplementedError(f"the PTX statement {text.strip()!r}")
    return match


def parse_variable(text: str) -> Variable:
    match = matched(VARIABLE, text)
    unit = int(match["bits"]) // 8
    count = 1 if match["count"] is None else int(match["count"] or 0)
    initial = tuple(item.strip() for item in match["initial"].split(",")) if match["initial"] else ()
    alignment = int(match["alignment"] or unit)
    return Variable(match["name"], SPACES[match["space"]], unit * count, alignment, unit, initial)


def parse_body(text: str, function: Function, program: Program) -> None:
    for statement in PROTOTYPE.sub("", text).split(";"):
        # A scope only limits names, and a later declaration of the same name replaces the earlier one anyway.
        statement = statement.lstrip("{} \t\n")
        while label := LABEL.match(statement):
            function.labels[label[1]] = len(function.body)
            statement = statement[label.end() :].lstrip("{} \t\n")
        if not statement or statement.startswith((".reg ", ".pragma ")):
            continue
        if statement.startswith(".branchtargets"):
            function.jump_tables[list(function.labels)[-1]] = items(statement.removeprefix(".branchtargets"))
        elif not statement.startswith("."):
            match = matched(INSTRUCTION, statement)
            opcode, *modifiers = match["opcode"].split(".")
            operands = [operand.strip() for operand in OPERAND.findall(match["operands"])]
            function.body.append(Instruction(match["guard"], opcode, modifiers, operands))
        elif (variable := parse_variable(statement)).space == STACK:
            function.body.append(variable)
        else:
            program.variables[variable.name] = variable


def parse(text: str) -> Program:
    program, text = Program(), HEADING.sub("", re.sub(r"//.*", "", text))
    for match in FUNCTION.finditer(text):
        if match["body"] is not None:
            results, parameters = (list(map(parse_variable, items(match[i] or ""))) for i in ("result", "parameters"))
            function = program.functions[match["name"]] = Function(match["kind"] == "entry", results, parameters)
            parse_body(match["body"], function, program)
    for statement in filter(str.strip, FUNCTION.sub("", text).split(";")):
        variable = parse_variable(statement)
        program.variables[variable.name] = variable
    return program
