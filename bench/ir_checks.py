"""Finds the bounds checks in LLVM's text, and sorts them by what their conditions rest on."""

import re
from collections import Counter
from collections.abc import Iterator

FAILURE = re.compile(r"(?:call|invoke) .*@\S*(?:panic_bounds_check|slice_\w*fail|glibcxx_assert_fail)")
NAME = r'(?:"[^"]*"|[\w.$-]+)'
MOST_JUMPS = 2
# In the order in which they are looked for.
NEEDS = ["memory", "a call's result", "a product", "arguments", "none of those"]

Blocks = dict[str, list[str]]


def functions(text: str) -> Iterator[Blocks]:
    for body in re.findall(r"^define [^\n]*\n(.*?)^}", text, re.DOTALL | re.MULTILINE):
        blocks: Blocks = {}
        label = ""
        for line in body.splitlines():
            if start := re.match(rf"({NAME}):", line):
                label = start[1]
            elif line:
                blocks.setdefault(label, []).append(line.strip())
        yield blocks


def conditions(blocks: Blocks) -> Iterator[str]:
    """Those of the branches of which just one way leads to a failed bounds check."""
    failing = {label for label, lines in blocks.items() if any(map(FAILURE.search, lines))}
    jumps = {label: re.match(rf"br label %({NAME})", lines[-1]) for label, lines in blocks.items()}
    for _ in range(MOST_JUMPS):
        failing |= {label for label, jump in jumps.items() if jump and jump[1] in failing}
    for lines in blocks.values():
        branch = re.match(rf"br i1 (%{NAME}), label %({NAME}), label %({NAME})", lines[-1])
        if branch and (branch[2] in failing) != (branch[3] in failing):
            yield branch[1]


def need(condition: str, definitions: dict[str, str]) -> str:
    """The first of NEEDS that the condition is computed from."""
    pending, seen, found = [condition], {condition}, {NEEDS[-1]}
    while pending:
        definition = definitions.get(pending.pop())
        if definition is None:
            found.add("arguments")
            continue
        # A phi names blocks too.
        operands = re.findall(rf"%{NAME}", re.sub(rf"%{NAME} \]", "", definition))
        if definition.startswith("load"):
            found.add("memory")
        elif re.match(r"(?:\w+ )?(?:call|invoke) ", definition) and "@llvm." not in definition:
            found.add("a call's result")
        else:
            if re.match("mul|[us]div|[us]rem", definition) and len(operands) == 2:
                found.add("a product")
            pending.extend(operand for operand in operands if operand not in seen)
            seen.update(operands)
    return min(found, key=NEEDS.index)


def count_checks(text: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for blocks in functions(text):
        named = (re.match(rf"(%{NAME}) = (.*)", line) for lines in blocks.values() for line in lines)
        definitions = {match[1]: match[2] for match in named if match}
        counts.update(need(condition, definitions) for condition in conditions(blocks))
    return counts
