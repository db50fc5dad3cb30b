"""Compile commands, from the command line or from a compilation database."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .process import Failure

DATABASE = "compile_commands.json"


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    folder: Path
    file: str | None = None
    """The source, where a database names it."""


def shown(path: str, folder: Path) -> str:
    """A path that a tool in `folder` gave, as the user would give it here."""
    whole = os.path.normpath(folder / path)
    return min(os.path.relpath(whole), whole, key=len)


def split(command: str) -> list[str]:
    """As a shell does, but with nothing expanded. `shlex` alone would keep the backslash of "\\$" and "\\`"."""

    def unescaped(part: re.Match[str]) -> str:
        return re.sub(r"\\([$`])|(\\.)", r"\1\2", part[0]) if part[0].startswith('"') else part[0]

    return shlex.split(re.sub(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*\"""", unescaped, command))


def from_entry(entry: object, base: Path) -> Command:
    if not isinstance(entry, dict):
        raise ValueError("it is not an object")
    for key in ("directory", "file"):
        if not isinstance(entry.get(key), str):
            raise ValueError(f'it has no "{key}"')
    words = entry.get("arguments")
    if words is None and isinstance(entry.get("command"), str):
        words = split(entry["command"])
    if not (isinstance(words, list) and words and all(isinstance(word, str) for word in words)):
        raise ValueError('it has neither a "command" nor a list of "arguments"')
    folder = base / entry["directory"]
    return Command(tuple(words), folder, shown(entry["file"], folder))


def from_database(place: Path, patterns: Sequence[re.Pattern[str]]) -> list[Command]:
    """The commands whose file matches one of the patterns, or all if there is none. Each comes once."""
    path = place / DATABASE if place.is_dir() else place
    try:
        # From bytes, this takes UTF-16 and a byte order mark too.
        entries = json.loads(path.read_bytes())
    except OSError as error:
        advice = "CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
        raise Failure(f"cannot read {path}: {error.strerror}. {advice}") from error
    except (ValueError, RecursionError) as error:
        raise Failure(f"{path} is not JSON: {error}") from error
    if not isinstance(entries, list) or not entries:
        raise Failure(f"{path} holds no list of commands")
    commands = []
    for number, entry in enumerate(entries, start=1):
        try:
            command = from_entry(entry, path.absolute().parent)
        except ValueError as error:
            raise Failure(f"{path}: entry {number} cannot be used: {error}") from error
        source = os.path.normpath(command.folder / entry["file"])
        if not patterns or any(pattern.search(source) for pattern in patterns):
            commands.append(command)
    if not commands:
        raise Failure(f"no file of {path} matches {' or '.join(pattern.pattern for pattern in patterns)}")
    return list(dict.fromkeys(commands))
