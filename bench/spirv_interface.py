"""What a runtime links against in a module of LLVM IR, and how that differs between two readers of SPIR-V."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

FUNCTION = re.compile(r'^(define|declare) (.*?)@("[^"]*"|[-\w$.]+)\((.*)\)((?: [^()]*?)?)(?: \{)?$', re.M)
VARIABLE = re.compile(r'^@("[^"]*"|[-\w$.]+) = (.*?)\b(global|constant) ', re.M)
ATTRIBUTE = re.compile(r'"[^"]*"(?:="[^"]*")?|align \d+|\w+(?:\([^()]*\))?')
Facts = dict[str, str]


@dataclass(frozen=True)
class Difference:
    """`kind` is the same for all that have one cause, as far as the text shows."""

    kind: str
    example: str


def is_local(prefix: str) -> bool:
    return bool(re.search(r"\b(internal|private)\b", prefix))


class Interface:
    """For each symbol that other modules see, and for the module itself, facts by their names."""

    def __init__(self, text: str) -> None:
        # The names of structs mean nothing to a linker.
        text = re.sub(r'%(?:"[^"]*"|[a-zA-Z_][-\w$.]*|\d+)', "%", text)
        self.nodes = dict(re.findall(r"^(!\d+) = (.*)", text, re.M))
        self.groups = dict(re.findall(r"^attributes (#\d+) = \{ (.*) \}", text, re.M))
        self.symbols = {
            "module": {name: self.expand(nodes) for name, nodes in re.findall(r"^(![a-z]\S*) = (.*)", text, re.M)}
        }
        for keyword, prefix, name, parameters, suffix in FUNCTION.findall(text):
            is_used = keyword == "define" or text.count(f"@{name}(") > 1
            if is_used and not is_local(prefix) and not name.startswith("llvm."):
                role = "kernel" if "spir_kernel" in prefix else "function" if keyword == "define" else "import"
                self.symbols[f"{role} {name}"] = self.function_facts(prefix, parameters, suffix)
        for name, prefix, keyword in VARIABLE.findall(text):
            if not is_local(prefix):
                self.symbols[f"variable {name}"] = dict.fromkeys([*prefix.split(), keyword], "")

    def expand(self, text: str, depth: int = 3) -> str:
        return re.sub(r"!\d+", lambda found: self.expand(self.nodes[found[0]], depth - 1), text) if depth else text

    def function_facts(self, prefix: str, parameters: str, suffix: str) -> Facts:
        facts = {kind: self.expand(node) for kind, node in re.findall(r"(![a-z]\S*) (!\d+)", f"{prefix} {suffix}")}
        for group in re.findall(r"#\d+", suffix):
            facts |= dict.fromkeys(ATTRIBUTE.findall(self.groups[group]), "")
        facts["linkage and result"] = re.sub(r"![a-z]\S* !\d+ ", "", prefix)
        for position, parameter in enumerate(re.split(r", (?![^()]*\))", parameters)):
            facts[f"parameter {position}"] = " ".join(sorted(ATTRIBUTE.findall(parameter)))
        return facts


def differing_words(ours: str, theirs: str) -> str:
    """With every number and every name of a struct alike."""
    sides = [set(re.findall(r'"[^"]*"|[\w()]+', side)) for side in (ours, theirs)]
    words = (" ".join(sorted(one - other)) or "-" for one, other in (sides, sides[::-1]))
    return re.sub(r'"(struct|class|union)[^"]*"', "STRUCT", " for ".join(words))[:80]


def differences(ours: Interface, theirs: Interface) -> Iterator[Difference]:
    for symbol in sorted(ours.symbols.keys() | theirs.symbols.keys()):
        role, own, other = symbol.split()[0], ours.symbols.get(symbol), theirs.symbols.get(symbol)
        if own is None or other is None:
            name = re.match(r"import _Z(\d+)(.*)", symbol)
            subject = f"import {name[2][: int(name[1])]}" if name else role
            yield Difference(f"{subject}: only from {'ferrule-spirv' if other is None else 'llvm-spirv'}", symbol)
            continue
        for fact in sorted(own.keys() | other.keys()):
            subject = f"{role}, {re.sub('^parameter .*', 'a parameter', fact)}"
            if fact not in own or fact not in other:
                yield Difference(f"{subject}: only from {'ferrule-spirv' if fact in own else 'llvm-spirv'}", symbol)
            elif own[fact] != other[fact]:
                yield Difference(f"{subject}: {differing_words(own[fact], other[fact])}", symbol)
