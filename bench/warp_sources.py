"""Writes the CUDA that NVIDIA Warp generates for some of its own examples. Usage: warp_sources.py FOLDER EXAMPLE...

It runs in an environment that has warp-lang, and needs no GPU. The examples' drawing code is never called.
"""

import importlib
import sys
from pathlib import Path
from unittest.mock import MagicMock


def main(folder: Path, examples: list[str]) -> None:
    sys.modules.update({name: MagicMock() for name in ("pxr", "matplotlib", "matplotlib.pyplot", "PIL")})
    context = importlib.import_module("warp._src.context")
    for example in examples:
        module = context.get_module(importlib.import_module(f"warp.examples.{example}").__name__)
        options = module.resolve_options(importlib.import_module("warp").config) | {"output_arch": 80}
        (folder / f"{example}.cu").write_text(context.ModuleBuilder(module, options).codegen("cuda"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
