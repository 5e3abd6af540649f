"""Runs clang-tidy on all source and tests, and checks that each source file also compiles by itself.

Usage: tidy.py BUILD_FOLDER

The build compiles each folder as one unit, and clang-tidy reads those units. A check that passed with the same
inputs is skipped.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-19"
COMPILER = "clang++-19"
ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "batchscope" / "tidy"
INCLUDE = re.compile(r'^#include "(.+\.(?:h|cpp))"', re.MULTILINE)
# misc-unused-using-decls looks only at the file that clang-tidy is given, and not at the files that it includes.
USING_DECLARATION = re.compile(r"^\s*using (?!namespace\b)[^=;]+;", re.MULTILINE)


@dataclass(frozen=True)
class Unit:
    """What the build gives the compiler in one call."""

    path: Path
    flags: tuple[str, ...]
    members: tuple[Path, ...]
    """The files that a generated unit includes. Empty for a file that is compiled by itself."""


@dataclass(frozen=True)
class Check:
    source: Path
    command: tuple[str, ...]

    def stamp(self) -> Path:
        digest = hashlib.sha256(tidy_version() + " ".join(self.command).replace(str(ROOT), "").encode())
        for path in sorted(with_includes(self.source) | {ROOT / ".clang-tidy"}):
            digest.update(path.read_bytes().replace(bytes(ROOT), b""))
        return PASSED / digest.hexdigest()

    def passes(self) -> bool:
        stamp = self.stamp()
        if stamp.exists():
            return True
        result = subprocess.run(self.command, capture_output=True, text=True, check=False)
        if result.returncode == 0:
            stamp.touch()
        else:
            print(result.stdout or result.stderr, flush=True)
        return result.returncode == 0


@functools.cache
def tidy_version() -> bytes:
    return subprocess.check_output([TIDY, "--version"])


def includes_of(path: Path) -> list[Path]:
    return [ROOT / name for name in INCLUDE.findall(path.read_text())]


@functools.cache
def with_includes(path: Path) -> frozenset[Path]:
    """The file and every file of ours that it includes, however indirectly."""
    return frozenset({path}).union(*map(with_includes, includes_of(path)))


def units_in(build: Path) -> list[Unit]:
    units: dict[Path, Unit] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path = Path(entry["file"]).resolve()
        words = shlex.split(entry["command"])
        # The commands are GCC's, with options that Clang lacks.
        flags = [word for word in words[1:words.index("-o")] if word != "-fpch-preprocess"]
        flags.append("-Wno-unknown-warning-option")
        if path.parent.name == "Unity":
            members = [member for member in includes_of(path) if build not in member.parents]
            units[path] = Unit(path, tuple(flags), tuple(members))
        elif build not in path.parents:
            units[path] = Unit(path, tuple(flags), ())
    return list(units.values())


def tidy(source: Path, flags: tuple[str, ...], *options: str) -> Check:
    return Check(source, (TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *options, str(source), "--", *flags))


@functools.cache
def precompiled_qt(build: Path, flags: tuple[str, ...]) -> Path:
    """Qt's headers take most of the time that a file needs by itself."""
    name = hashlib.sha256(" ".join(flags).replace(str(ROOT), "").encode()).hexdigest()
    header = build / f"qt-{name[:8]}.h"
    header.write_text("#include <QtCore>\n")
    compiled = header.with_suffix(".pch")
    subprocess.check_call([COMPILER, *flags, "-fpch-instantiate-templates", "-xc++-header", header, "-o", compiled])
    return compiled


def checks_of(unit: Unit, build: Path) -> list[Check]:
    checks = [tidy(unit.path, unit.flags)]
    for member in unit.members:
        # In its unit, a file could lean on what a neighbour includes or declares.
        header = precompiled_qt(build, unit.flags)
        checks.append(Check(member, (COMPILER, *unit.flags, "-w", "-include-pch", str(header), "-fsyntax-only",
                                     str(member))))
        if USING_DECLARATION.search(member.read_text()):
            checks.append(tidy(member, unit.flags, "--checks=-*,misc-unused-using-decls"))
    return checks


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    units = units_in(build)
    # The longest come first, so that no core is left with one at the end.
    units.sort(key=lambda unit: -len(unit.members))
    checks = [check for unit in units for check in checks_of(unit, build)]
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(Check.passes, checks)).count(False)
    files = sum(len(unit.members) or 1 for unit in units)
    print(f"clang-tidy: {files} files in {len(units)} units, {failures} checks with findings")
    return 1 if failures or not units else 0


if __name__ == "__main__":
    sys.exit(main())
