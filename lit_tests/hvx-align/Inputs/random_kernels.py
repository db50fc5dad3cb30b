"""Prints one module with the hvx campaign's kernels for the seeds from FIRST up to END."""

import random
import sys

from hvx_campaign import generate, module

for seed in range(*map(int, sys.argv[1:])):
    text = "\n".join(module(generate(random.Random(seed))))
    print(text[text.index("define") : text.index("attributes")].replace("@kernel", f"@seed{seed}").replace(" #0", ""))
