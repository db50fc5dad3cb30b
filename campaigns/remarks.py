"""Where ferrule-sroa has fired, so that a campaign can say how much of it was tested."""

import re
from pathlib import Path


def record_in(path: Path) -> list[str]:
    """Options for opt."""
    return [f"-pass-remarks-output={path}", "-pass-remarks-filter=ferrule-sroa"]


def functions_with(remark: str, path: Path) -> list[str]:
    pattern = rf"^--- !Passed\nPass: .*\nName: +{remark}\n(?:DebugLoc: [^}}]*}}\n)?Function: +(\S+)"
    return re.findall(pattern, path.read_text(), flags=re.MULTILINE)
