"""Reads a JSON report, and prints the named counts of each function, stock's before Ferrule's."""

import json
import sys

for target in json.load(sys.stdin)["targets"]:
    for function in target["functions"]:
        print(function["name"], *(function[side][name] for name in sys.argv[1:] for side in ("stock", "ferrule")))
