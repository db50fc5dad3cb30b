"""Random GPU modules of ten kernels each, run as written and again as llc compiles Ferrule's output.

Stock LLVM has faults too. A kernel that also goes wrong in the same pipeline without the plugin is counted apart.
"""

import random
import shlex
from dataclasses import dataclass
from pathlib import Path

import gpu_machine
import gpu_selector
import ptx_machine
from gpu_body import Target
from gpu_generator import family_text, module_header
from gpu_object_generator import object_family_text
from gpu_posting_generator import posting_module
from gpu_versions import nearest
from remarks import functions_with, record_in
from seeds import run_campaign
from tools import IN_OPT, LLVM_MAJOR, ToolFailed, run

KERNELS = [f"k{number}" for number in range(10)]
PROCESSORS = [["gfx803", "gfx90a", "gfx1100", "gfx1250"], ["sm_52", "sm_61", "sm_70", "sm_80", "sm_90", "sm_120"]]
INFERRING = ["ferrule-infer-as", "ferrule-infer-as", "ferrule-infer-as<budget=40>", "ferrule-ipsccp,ferrule-infer-as"]
REPLACING = ["ferrule-sroa", "ferrule-sroa<budget=40;no-inline>", "ferrule-ipsccp,ferrule-sroa,ferrule-infer-as"]
ALONE = INFERRING + REPLACING
# Loading the plugin adds its passes to these. Between the two steps, a linker hides all that the host does not name.
WHOLE = [
    "default<O3>",
    "default<O3>",
    "lto-pre-link<O3>,internalize,lto<O3>",
    "lto-pre-link<O3>,internalize,lto<O3>",
    "thinlto-pre-link<O3>,internalize,thinlto<O3>",
]
EXPORTS = "-internalize-public-api-list=k?,k?_opaque,k?_heap,k?_constants,k?_open*,open*"
# The last digits of the seeds that use gpu_generator.py. Its kernels let addresses out so freely that they would
# hide the faults that gpu_posting_generator.py looks for, so the two never share a module.
FREE_SEEDS = (1, 4, 9)
# Those that use gpu_object_generator.py.
OBJECT_SEEDS = (2, 5, 7, 8)


@dataclass(frozen=True)
class Build:
    """One way to compile a seed's kernels. Its files start with `stem`."""

    target: Target
    header: str
    families: dict[str, str]
    options: list[str]
    stem: Path

    def optimised(self, kernels: list[str]) -> bytes:
        source = self.stem.with_suffix(".ll")
        command = [f"-mcpu={self.target.processor}", EXPORTS, *self.options]
        families = [self.families[kernel] for kernel in kernels]
        source.write_text("\n".join([f"; opt {shlex.join(command)}", self.header, *families]))
        return run("opt", *command, source).output

    def execute(self, module: bytes) -> dict[str, str]:
        stop = ["-stop-after=amdgpu-isel"] if self.target.is_amdgpu else []
        code = run("llc", f"-mcpu={self.target.processor}", *stop, stdin=module).output
        self.stem.with_suffix(".s").write_bytes(code)
        return gpu_selector.outcomes(code) if self.target.is_amdgpu else ptx_machine.outcomes(code)

    def outcomes(self, kernels: list[str]) -> dict[str, str]:
        """A tool's failure is the outcome of the fewest kernels that halving can pin it on."""
        try:
            return self.execute(self.optimised(kernels))
        except ToolFailed as error:
            failure = f"failure: {str(error).splitlines()[1]}"
        middle = len(kernels) // 2
        apart = self.outcomes(kernels[:middle]) | self.outcomes(kernels[middle:]) if middle else {}
        is_pinned = any(outcome.startswith("failure") for outcome in apart.values())
        return apart if is_pinned else dict.fromkeys(kernels, failure)


def differences(wanted: dict[str, str], got: dict[str, str]) -> dict[str, str]:
    return {kernel: got.get(kernel, "missing") for kernel in wanted if got.get(kernel) != wanted[kernel]}


def passes_alone(seed: int) -> list[str]:
    """Each generator gets the pass that it is made for. A quarter of the time, the others get ferrule-sroa."""
    return REPLACING * 2 if seed % 10 in OBJECT_SEEDS or seed // 10 % 4 == 3 else INFERRING


def generate(seed: int, rng: random.Random, target: Target) -> tuple[str, dict[str, str]]:
    """The text that all kernels need, and each one's own."""
    header = module_header(rng, target)
    if seed % 10 in FREE_SEEDS:
        return header, {name: family_text(rng, target, name) for name in KERNELS}
    if seed % 10 in OBJECT_SEEDS:
        return header, {name: object_family_text(rng, target, name) for name in KERNELS}
    common, families = posting_module(rng, target, KERNELS)
    return f"{header}\n{common}", families


class Campaign:
    def __init__(self) -> None:
        self.kernel_count = self.promoted_count = self.stock_fault_count = 0

    def trial(self, seed: int, folder: Path) -> str | None:
        try:
            return self.compare(seed, folder)
        except NotImplementedError as unknown:
            return f"a machine does not know {unknown}"

    def compare(self, seed: int, folder: Path) -> str | None:
        rng = random.Random(seed)
        target = Target(nearest(rng.choice(rng.choice(PROCESSORS))))
        passes = rng.choice(passes_alone(seed) + WHOLE)
        header, families = generate(seed, rng, target)
        stock_options = [f"-passes={passes if passes in WHOLE else 'verify'}"]
        remarks = folder / "remarks.yaml"
        remarks.write_text("")
        our_options = [*IN_OPT, f"-passes={passes}"]
        # With any remarks on, the inliner of LLVM 21 and before may crash, plugin or not.
        our_options += record_in(remarks) * (passes in ALONE or LLVM_MAJOR >= 22)
        our_options += ["-verify-analysis-invalidation"] * (passes in ALONE)
        written = Build(target, header, families, [], folder / "written")
        ours = Build(target, header, families, our_options, folder / "ours")
        stock = Build(target, header, families, stock_options, folder / "stock")

        wanted = gpu_machine.outcomes(written.optimised(KERNELS))
        faults = [f"{kernel} as written: {outcome}" for kernel, outcome in wanted.items() if "trap" in outcome]
        if passes in ALONE:
            # Here nothing of stock's has run yet, and a wrong cast traps even if llc would have dropped it.
            wrong_ir = differences(wanted, gpu_machine.outcomes(ours.optimised(KERNELS)))
            faults += [f"{kernel} before llc: {outcome}" for kernel, outcome in wrong_ir.items()]
        wrong = differences(wanted, ours.outcomes(KERNELS))
        excused = wrong.keys() & differences(wanted, stock.outcomes(KERNELS)) if wrong else set()
        faults += [f"{kernel} after llc: {outcome}" for kernel, outcome in wrong.items() if kernel not in excused]
        self.kernel_count += len(KERNELS)
        self.promoted_count += len(
            {name.partition("_")[0] for name in functions_with("Promoted", remarks)} & {*KERNELS}
        )
        self.stock_fault_count += len(excused)
        return f"{target.processor}, {passes}: {'; '.join(faults)}" if faults else None


if __name__ == "__main__":
    campaign = Campaign()
    try:
        run_campaign(campaign.trial)
    finally:
        print(f"{campaign.kernel_count} kernels, {campaign.stock_fault_count} wrong without the plugin too")
        print(f"{campaign.promoted_count} had a parameter promoted by ferrule-sroa")
