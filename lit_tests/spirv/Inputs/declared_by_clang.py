"""Usage: READ.ll CLANG.ll LEAST. Each builtin in the first is one in the second, with the same type."""

import re
import sys
from pathlib import Path


def builtins(path):
    text = re.sub(
        r"\b(noundef|hidden|dso_local|dead_on_\w+|writable|readonly|captures\(\w+\)) ?", "", Path(path).read_text()
    )
    text = re.sub(r"%struct[\w.]*", "struct", re.sub(r"(sret\([^)]*\)) align \d+", r"\1", text))
    if "aarch64" in text:
        # Only Apple's convention needs these there, and they do no harm elsewhere.
        text = re.sub(" (signext|zeroext)", "", text)
        # From 23 on, clang notes that the copy of a large vector is aligned, as the convention always had it.
        text = text.replace("ptr align 16", "ptr")
    found = re.findall(
        r"^declare (.*?)(?:signext |zeroext )?(<.*> |\S+ )@(_\w+)(\(.*\)) ",
        text.replace(" #", "  #").replace(")\n", ") \n"),
        re.M,
    )
    return {name: re.sub(r" (?=[,)])", "", before + result + parameters) for before, result, name, parameters in found}


ours, theirs = builtins(sys.argv[1]), builtins(sys.argv[2])
wrong = [f"{name}: {ty}, but clang has {theirs.get(name)}" for name, ty in ours.items() if theirs.get(name) != ty]
if wrong or len(ours) < int(sys.argv[3]):
    sys.exit("\n".join([*wrong, f"{len(ours)} builtins"]))
