"""Puts ferrule-spirv in llvm-spirv's place in PoCL, and compares what kernels compute."""

import argparse
import sys

import pocl_features
import pocl_piglit
from tools import ToolFailed


def main() -> int | str:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=["features", "piglit"])
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for the paths of piglit's files")
    given = parser.parse_args()
    try:
        return int(not (pocl_features.compare() if given.suite == "features" else pocl_piglit.compare(given.pattern)))
    except ToolFailed as error:
        return str(error)


if __name__ == "__main__":
    sys.exit(main())
