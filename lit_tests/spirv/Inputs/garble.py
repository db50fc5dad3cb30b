"""Usage: IN.spv OUT.spv EDIT. An edit is `swap`, `cut=BYTES`, or `POSITION=WORD`."""

import sys
from array import array
from pathlib import Path

source, target, edit = sys.argv[1:]
words = array("I", Path(source).read_bytes())
what, _, value = edit.partition("=")
if what == "swap":
    words.byteswap()
elif what != "cut":
    words[int(what)] = int(value, 0)
Path(target).write_bytes(words.tobytes()[: int(value)] if what == "cut" else words.tobytes())
