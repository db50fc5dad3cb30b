#!/usr/bin/env python3
"""Fails where Rust files import each other, directly or by way of others. The arguments are crates' source folders.

A file imports the deepest module that a path in it names, if the path starts with `crate`, `super`, `self` or the name
of a child. Unit tests may import whatever they test.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]
# Up to a list such as `{a, b::{c, d}}`.
PATH = re.compile(r"(?<![\w:])((?:\w+::)+)(\w+|\*|\{(?:[^{}]|\{[^{}]*\})*\})")


def module_of(file: Path, root: Path) -> Module:
    parts = file.relative_to(root).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib") else parts


def paths_in(file: Path) -> Iterator[list[str]]:
    code = re.sub(r"//.*|pub\(in [\w:]+\)", "", file.read_text().split("#[cfg(test)]\nmod tests {")[0])
    for prefix, last in PATH.findall(code):
        for item in re.sub(r"::\{[^{}]*\}", "", last.strip("{}") + "}" * last.endswith("}}")).split(","):
            if item.strip():
                yield (prefix + item.split()[0]).split("::")


def imported(path: list[str], importer: Module, modules: dict[Module, Path]) -> Module | None:
    if path[0] not in ("crate", "super", "self") and (*importer, path[0]) not in modules:
        return None
    found = importer
    for name in path:
        if name == "crate":
            found = ()
        elif name == "self":
            continue
        elif name == "super":
            found = found[:-1]
        elif (*found, name) in modules:
            found = (*found, name)
        else:
            break
    return found


def find_circle(root: Path) -> list[Path]:
    modules = {module_of(file, root): file for file in sorted(root.rglob("*.rs")) if "tests" not in file.parts}
    modules = {module: file for module, file in modules.items() if file.stem != "tests"}
    imports: dict[Path, set[Path]] = {}
    for module, file in modules.items():
        targets = (imported(path, module, modules) for path in paths_in(file))
        imports[file] = {modules[target] for target in targets if target in modules and target != module}
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        return list(reversed(error.args[1]))
    return []


if __name__ == "__main__":
    circles = [circle for folder in sys.argv[1:] if (circle := find_circle(Path(folder)))]
    for circle in circles:
        print("error: these files import each other:", " -> ".join(map(str, circle)), file=sys.stderr)
    sys.exit(bool(circles))
