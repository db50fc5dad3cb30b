"""Parameters: -Dplugin=PATH tests another build, and -Dvalgrind runs opt and ferrule-spirv under memcheck.

-Dcuda, -Drocm, -Drust_library and -Dzig say where the toolkits of some recipes are; scripts/check-recipes gives them.
"""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

root = Path(__file__).resolve().parent.parent
built = Path(os.environ.get("CARGO_TARGET_DIR", root / "target")) / "release/libferrule.so"
plugin = Path(lit_config.params.get("plugin", built)).resolve()
if not plugin.exists():
    lit_config.fatal(f"{plugin} is missing; run cargo build --release")
tools = subprocess.check_output([root / "scripts/llvm-bindir"], text=True).strip()
major = int(subprocess.check_output([f"{tools}/llvm-config", "--version"], text=True).split(".")[0])

config.name = "Ferrule"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".ll", ".c", ".cu", ".cl", ".spvasm", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(root / "lit_tests")
config.test_exec_root = str(plugin.parent / "lit")
config.environment.update(
    PATH=tools + os.pathsep + os.environ["PATH"],
    LLVM_CONFIG=f"{tools}/llvm-config",
    FERRULE_PLUGIN=str(plugin),
    PYTHONPATH=str(root / "bench"),
    PYTHONDONTWRITEBYTECODE="1",
)
# Where bench/hexagon.py finds the qemu that scripts/install-deps has unpacked.
if packages := os.environ.get("FERRULE_PACKAGES"):
    config.environment["FERRULE_PACKAGES"] = os.path.abspath(packages)

checker = "valgrind --quiet --error-exitcode=99 " if "valgrind" in lit_config.params else ""
quoted, reader = shlex.quote(str(plugin)), shlex.quote(str(plugin.with_name("ferrule-spirv")))
# With this, opt fails wherever a pass claims to preserve more than it does.
honest = "-verify-analysis-invalidation"
config.substitutions += [
    ("%opt", f"{checker}opt -load-pass-plugin={quoted} {honest}"),
    ("%spirv", checker + reader),
    ("%reader", reader),
    ("%library", shlex.quote(str(plugin.with_name("libferrule_spirv")))),
    ("%clang", f"clang -fpass-plugin={quoted}"),
    ("%plugin", quoted),
    ("%forwarder", shlex.quote(str(plugin.with_name("libferrule_forwarder.so")))),
    ("%install", shlex.quote(str(root / "lit_tests/hosts/Inputs/install"))),
    ("%compare", f"{shlex.quote(str(root / 'compare/ferrule-compare'))} --plugin={quoted}"),
    ("%major", str(major)),
    ("%llvm", f"{major}.1"),
    ("%python", shlex.quote(sys.executable)),
    ("%root", shlex.quote(str(root))),
]

config.available_features.add(f"{platform.machine()}-host")
config.available_features.update(f"llvm-since-{version}" for version in range(19, major + 1))
config.available_features.update(
    filter(shutil.which, ["qemu-hexagon", "qemu-aarch64", "csmith", "cmake", "make", "gdb", "valgrind", "pkg-config"])
)
if Path(tools, "clang-linker-wrapper").exists():
    config.available_features.add("clang-linker-wrapper")
if (root / "target/ptxas").exists():
    config.available_features.add("ptxas")
if subprocess.run([root / "examples/spirv/find-libclc", "amdgcn"], capture_output=True).returncode == 0:
    config.available_features.add("libclc")
if other := next(filter(shutil.which, (f"opt-{version}" for version in range(22, 15, -1) if version != major)), None):
    config.available_features.add("other-llvm")
    config.substitutions.append(("%other_opt", other))
if f"LLVM version: {major}.1" in subprocess.check_output(["rustc", "-vV"], text=True):
    config.available_features.add("rustc-with-this-llvm")
    config.environment.update(
        {name: os.environ[name] for name in os.environ if name.startswith(("CARGO_HOME", "RUSTUP_"))}
    )
for toolkit in ("cuda", "rocm", "rust_library", "zig"):
    if toolkit in lit_config.params:
        config.available_features.add(toolkit)
        config.substitutions.append((f"%{toolkit}", shlex.quote(lit_config.params[toolkit])))
