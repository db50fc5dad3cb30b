"""Real programs to measure on: Lua, SQLite, zstd and a Rust crate, whose sources cargo fetches."""

import json
from functools import cache
from pathlib import Path

from tools import ROOT, WORK, run

FOLDER = ROOT / "bench/programs"
HOST = "x86_64-linux-gnu"
C_PROGRAMS = ["lua", "sqlite"]
UNOPTIMISED = ("-Xclang", "-disable-llvm-passes")


@cache
def crate(name: str, package: Path = FOLDER) -> Path:
    listing = run("cargo", "metadata", "--locked", "--format-version=1", cwd=package).text
    return next(Path(one["manifest_path"]).parent for one in json.loads(listing)["packages"] if one["name"] == name)


def c_source(program: str) -> list[object]:
    """Clang's arguments for the whole program, with a main that runs a workload. All but zstd are one file."""
    if program == "zstd":
        folder = crate("zstd-sys") / "zstd/lib"
        files = sorted(file for part in ("common", "compress", "decompress") for file in folder.glob(f"{part}/*.c"))
        return ["-w", "-DZSTD_DISABLE_ASM", f"-I{folder}", *files, FOLDER / "zstd_main.c"]
    if program == "lua":
        folder = crate("lua-src") / "lua-5.4.9"
        prelude, files = "#define LUA_CORE\n#define LUA_LIB\n", sorted(folder.glob("*.c"))
    else:
        folder = crate("libsqlite3-sys") / "sqlite3"
        prelude, files = "#define SQLITE_THREADSAFE 0\n#define SQLITE_OMIT_LOAD_EXTENSION\n", [folder / "sqlite3.c"]
    whole = WORK / f"{program}.c"
    whole.write_text(prelude + "".join(f'#include "{file}"\n' for file in [*files, FOLDER / f"{program}_main.c"]))
    return ["-w", f"-I{folder}", whole]


def bitcode(program: str, triple: str = HOST, flags: tuple[str, ...] = ()) -> Path:
    """Stock clang's -O2 bitcode. It does not depend on Ferrule, so it is kept between runs."""
    module = WORK / f"{program}-{triple}{''.join(flags)}.bc"
    if not module.exists():
        headers = [] if triple == HOST else [f"-isystem/usr/{triple}/include"]
        run(
            "clang", f"--target={triple}", *headers, "-O2", *flags, "-c", "-emit-llvm", *c_source(program), "-o", module
        )
    return module


def workload_output(program: str, module: Path, *extra: object) -> bytes:
    """Generates code for the module as it stands, and runs it."""
    executable = WORK / program
    run("clang", "-O1", *UNOPTIMISED, module, *extra, "-lm", "-o", executable)
    finished = run(executable, FOLDER / f"{program}.workload")
    return finished.output + finished.errors.encode()


def rust_bitcode() -> Path:
    """The crate regex-syntax, optimised by rustc, whose LLVM must be no newer than 22."""
    module = WORK / "regex-syntax.bc"
    if not module.exists():
        options = ["--crate-type=lib", "--crate-name=regex_syntax", "--edition=2021", "--cap-lints=allow"]
        options += ["-Copt-level=2", "-Ccodegen-units=1", '--cfg=feature="std"', "--emit=llvm-bc"]
        run("rustc", *options, crate("regex-syntax") / "src/lib.rs", "-o", module)
    return module
