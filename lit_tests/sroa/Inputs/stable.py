"""Usage: PLUGIN MODULE... A module gives the same code as text, as bitcode, and with debug information."""

import re
import subprocess
import sys
from pathlib import Path

plugin, *paths = sys.argv[1:]


def opt(module, *arguments):
    return subprocess.check_output(["opt", f"-load-pass-plugin={plugin}", *arguments], input=module)


def code(module, passes):
    text = opt(module, f"-passes={passes}", "-strip-debug", "-S").decode()
    functions = "".join(re.findall(r"^define .*?^}", text, re.MULTILINE | re.DOTALL))
    return re.sub(r" *; preds = .*|, !llvm.loop !\d+", "", functions)


for path in paths:
    module = Path(path).read_bytes()
    plain = code(module, "ferrule-sroa")
    assert plain != code(module, "verify"), path
    # The reader of bitcode makes the use lists in another order.
    assert plain == code(opt(module, "-preserve-bc-uselistorder=false"), "ferrule-sroa"), path
    assert plain == code(opt(module, "-passes=debugify,ferrule-sroa"), "verify"), path
