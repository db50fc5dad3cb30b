"""The counting of `ferrule-compare`, so that the benchmarks' figures are the ones that users get."""

import sys

from tools import ROOT

sys.path.append(str(ROOT / "compare"))

from ferrule_compare.assembly import count_amd  # noqa: E402
from ferrule_compare.counts import Counts, total  # noqa: E402
from ferrule_compare.nvidia import count_machine_code  # noqa: E402
from ferrule_compare.process import Failure  # noqa: E402

__all__ = ["Counts", "Failure", "count_amd", "count_machine_code", "total"]
