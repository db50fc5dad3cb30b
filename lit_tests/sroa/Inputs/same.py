"""Usage: ORIGINAL TRANSFORMED. Each external `i32 @f(i32 %x)` gives the same results in both, run on the host."""

import re
import subprocess
import sys
from pathlib import Path

ARGUMENTS = [0, 1, 2, 3, 6, 0x12345677]

original, transformed = (Path(path).read_text() for path in sys.argv[1:])
names = re.findall(r"^define i32 @(\w+)\(i32 %x\)", original, re.MULTILINE)
assert names
calls = [f"@{name}(i32 {argument})" for name in names for argument in ARGUMENTS]
lines = ['@format = constant [4 x i8] c"%d\\0A\\00"', "declare i32 @printf(ptr, ...)", "define i32 @main() {"]
for number, call in enumerate(calls):
    lines += [f"%r{number} = call i32 {call}", f"call i32 (ptr, ...) @printf(ptr @format, i32 %r{number})"]
main = "\n".join([*lines, "ret i32 0", "}"])


def results(module):
    for_host = re.sub(r"^target .*", "", module, flags=re.MULTILINE)
    return subprocess.check_output(["lli", "-O0", "-jit-kind=mcjit"], input=for_host + main, text=True).split()


for call, wanted, found in zip(calls, results(original), results(transformed), strict=True):
    if wanted != found:
        sys.exit(f"{call} gives {found}, not {wanted}")
