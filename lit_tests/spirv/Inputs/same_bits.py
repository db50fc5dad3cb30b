"""Usage: FIRST.ll OTHER.ll... Runs each kernel of each module, and compares what they write."""

import random
import re
import sys
from pathlib import Path

from opencl_host import Launch, build, execute

modules = [Path(name) for name in sys.argv[1:]]
libraries = [build(module.read_text(), module.with_suffix(".built.so"), "-O2") for module in modules]
for kernel in re.findall(r"^KERNEL\((\w+)\)", Path(__file__).with_name("kernels.cl").read_text(), re.M):
    for seed in range(4):
        launch = Launch(kernel, [bytearray(random.Random(seed).randbytes(128)), bytearray(1024)], (32, 1, 1), (8, 1, 1))
        wanted, *others = (execute(library, launch)[1] for library in libraries)
        assert any(wanted), kernel
        for module, got in zip(modules[1:], others, strict=True):
            words = {at // 4 % 8 for at in range(1024) if got[at] != wanted[at]}
            assert not words, f"{module.name}: {kernel} differs in the words {words}"
    print(kernel, "agrees")
