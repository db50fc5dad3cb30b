"""Other projects' code and tools, unpacked from package registries into a cache. Nothing is installed."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from tools import WORK, ToolFailed, run

CACHE = Path(os.environ.get("FERRULE_PACKAGES", WORK / "packages")).absolute()
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def done_file(name: str) -> Path:
    """Where it exists, the folder `name` is whole."""
    return CACHE / f"{name}.done"


def cached(name: str, fill: Callable[[Path], object]) -> Path:
    """The folder `name`, which `fill` makes the first time."""
    folder, done = CACHE / name, done_file(name)
    if not done.exists():
        shutil.rmtree(folder, ignore_errors=True)
        CACHE.mkdir(parents=True, exist_ok=True)
        fill(folder)
        done.touch()
    return folder


def apt_get(kind: str, suite: str, work: Path, *command: str) -> None:
    """Runs apt-get in `work`, with lists of its own for one suite. `kind` is `deb` or `deb-src`."""
    if not (mirrors := run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").text.split()):
        raise ToolFailed(f"apt knows no mirror of Debian, for apt-get {' '.join(command)}")
    (work / "lists/partial").mkdir(parents=True)
    (work / "sources.list").write_text(f"{kind} [signed-by={KEYRING}] {mirrors[0]} {suite} main\n")
    places = {"Etc::SourceList": "sources.list", "Etc::SourceParts": "none", "State::Lists": "lists", "Cache": "."}
    options = [f"-oDir::{key}={work / place}" for key, place in places.items()]
    for words in (["update"], command):
        run("apt-get", *options, *words, cwd=work)


def debian(suite: str, package: str) -> Path:
    """A package of one suite on this machine's Debian mirror, whichever suite the machine itself runs."""

    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            apt_get("deb", suite, work := Path(scratch), "download", f"{package}/{suite}")
            run("dpkg", "--extract", *work.glob("*.deb"), folder)

    return cached(f"{package}-{suite}", fill)


def debian_source(suite: str, package: str) -> Path:
    """The upstream archive of one suite's source package, unpacked, without Debian's patches."""

    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            apt_get("deb-src", suite, work := Path(scratch), "source", "--download-only", package)
            folder.mkdir()
            run("tar", "--extract", "--file", *work.glob("*.orig.tar.?z"), cwd=folder)

    return cached(f"{package}-{suite}-source", fill)


def wheels(*requirements: str) -> Path:
    """A folder for PYTHONPATH with just these wheels, and none that they depend on."""

    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as environment:
            # Python may have no pip outside an environment.
            run(sys.executable, "-m", "venv", environment)
            options = ["--no-deps", "--only-binary=:all:", "--target", folder]
            run(Path(environment, "bin/pip"), "install", *options, *requirements)

    return cached("+".join(requirements), fill)


def create_environment(folder: Path, *specs: str) -> None:
    if not shutil.which("micromamba"):
        raise ToolFailed(f"{folder.name} comes from conda-forge, which needs micromamba on the path")
    run("micromamba", "create", "--yes", "--channel", "conda-forge", "--prefix", folder, *specs)


def conda(name: str, *specs: str) -> Path:
    """An environment from conda-forge."""
    return cached(name, lambda folder: create_environment(folder, *specs))
