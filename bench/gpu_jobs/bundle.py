"""The folder of compiled kernels, which is all that a machine with a GPU needs beside the checkout."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "target/gpu-kernels"
STOCK, FERRULE, NVRTC = "stock", "Ferrule", "NVRTC"
# The machine code is for sm_90. On any other GPU, the driver compiles the PTX.
GENERATION = 9


@dataclass(frozen=True)
class Manifest:
    """It is written last, so a folder that has one is whole and has passed its checks."""

    workloads: list[str]
    compilers: dict[str, str]
    """The version of each, with stock first."""
    assembler: str | None
    """The version of ptxas, if there is machine code."""


@dataclass(frozen=True)
class Bundle:
    folder: Path

    @property
    def manifest_file(self) -> Path:
        return self.folder / "manifest.json"

    def ptx(self, workload: str, compiler: str) -> Path:
        return self.folder / f"{workload}.{compiler}.ptx"

    def machine_code(self, workload: str, compiler: str) -> Path:
        return self.folder / f"{workload}.{compiler}.cubin"

    def begin(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self.manifest_file.unlink(missing_ok=True)

    def finish(self, manifest: Manifest) -> None:
        self.manifest_file.write_text(json.dumps(asdict(manifest), indent=2) + "\n")

    def manifest(self) -> Manifest:
        return Manifest(**json.loads(self.manifest_file.read_text()))
