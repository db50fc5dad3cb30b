"""Usage: PLUGIN FOLDER. Over the lit inputs there, each counter counts, and limiting it changes valid output."""

import re
import subprocess
import sys
from pathlib import Path

plugin, folder = sys.argv[1], Path(sys.argv[2])


def opt(*arguments, check=True):
    return subprocess.run(
        ["opt", f"-load-pass-plugin={plugin}", *arguments], capture_output=True, text=True, check=check
    )


untested = set(re.findall(r"=(ferrule-[\w-]+) +- ", opt("--help-hidden").stdout))
assert untested
for test in sorted(folder.glob("*/*.ll")):
    for options in re.findall(r"RUN: %opt (-.*?) -S (?:< )?%s ", test.read_text())[:1]:
        command = [*options.replace("'", "").split(), "-S", test]
        # An input may be for a later LLVM.
        whole = opt(*command, "-print-debug-counter", check=False)
        for counter in sorted(untested & set(re.findall(r"(ferrule-[\w-]+) *: \{[1-9]", whole.stderr))):
            if opt(*command, f"-debug-counter={counter}=1000000").stdout != whole.stdout:
                opt(*command, f"-debug-counter={counter}=1:3")
                untested.remove(counter)
sys.exit(f"no input shows an effect of {sorted(untested)}" if untested else 0)
