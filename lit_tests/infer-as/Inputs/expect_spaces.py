"""Reads a module, and checks each `store i16` in it: one of 1 must be global, one of 3 shared, and one of 0 generic."""

import re
import sys

wrong, count = [], 0
for name, body in re.findall(r"^define [^@]*@([\w.]+)(.*?)^}", sys.stdin.read(), re.MULTILINE | re.DOTALL):
    for wanted, found in re.findall(r"store i16 (\d), ptr (?:addrspace\((\d)\))?", body):
        count += 1
        if wanted != (found or "0"):
            wrong.append(f"in {name}, a store that should be in space {wanted} is in {found or 0}")
sys.exit("\n".join(wrong) if wrong else None if count else "there is no such store")
