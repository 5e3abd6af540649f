"""Runs clang-tidy on all source and tests, and checks that each source file also compiles by itself.

Usage: tidy.py BUILD_FOLDER

Most of clang-tidy's time goes into Qt's headers. So it reads the units in which the build compiles each folder,
and the test programs in a few units of this script's making. A check that passed with the same inputs is skipped.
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
HEADER_LINE = re.compile(r'^#include (?:<.+>|".+\.h")$', re.MULTILINE)
TESTS_IN_A_UNIT = 10
# misc-unused-using-decls looks only at the file that clang-tidy is given, and not at the files that it includes.
USING_DECLARATION = re.compile(r"^\s*using (?!namespace\b)[^=;]+;", re.MULTILINE)


@dataclass(frozen=True)
class Unit:
    """What the build gives the compiler in one call."""

    path: Path
    flags: tuple[str, ...]
    members: tuple[Path, ...]
    """The files that a generated unit includes. Empty for a file that is compiled by itself."""
    is_built: bool = True
    """False where the build compiles each member by itself."""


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


def joined(programs: list[Unit], path: Path) -> Unit:
    """Each program gets a namespace for its `main` and private names. Its headers come before, at the top level."""
    lines = sorted({line for program in programs for line in HEADER_LINE.findall(program.path.read_text())})
    for program in programs:
        lines += [f"namespace {program.path.stem} {{", "// NOLINTNEXTLINE(bugprone-suspicious-include)",
                  f'#include "{program.path}"', "}"]
    path.write_text("\n".join(lines) + "\n")
    flags = programs[0].flags + tuple(flag for program in programs[1:] for flag in program.flags if is_for_moc(flag))
    return Unit(path, flags, tuple(program.path for program in programs), is_built=False)


def is_for_moc(flag: str) -> bool:
    return flag.endswith("_autogen/include")


def with_tests_joined(units: list[Unit], build: Path) -> list[Unit]:
    result: list[Unit] = []
    by_flags: dict[tuple[str, ...], list[Unit]] = {}
    for unit in sorted(units, key=lambda unit: unit.path):
        if unit.path.name.startswith(("tst_", "bench_")):
            by_flags.setdefault(tuple(flag for flag in unit.flags if not is_for_moc(flag)), []).append(unit)
        else:
            result.append(unit)
    for programs in by_flags.values():
        for start in range(0, len(programs), TESTS_IN_A_UNIT):
            some = programs[start:start + TESTS_IN_A_UNIT]
            result.append(joined(some, build / f"from_{some[0].path.stem}.cxx"))
    return result


def tidy(source: Path, flags: tuple[str, ...], *options: str) -> Check:
    config = f"--config-file={ROOT / '.clang-tidy'}"
    return Check(source, (TIDY, "--quiet", config, *options, str(source), "--", *flags))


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
        if unit.is_built:
            header = precompiled_qt(build, unit.flags)
            checks.append(Check(member, (COMPILER, *unit.flags, "-w", "-include-pch", str(header), "-fsyntax-only",
                                         str(member))))
        if USING_DECLARATION.search(member.read_text()):
            checks.append(tidy(member, unit.flags, "--checks=-*,misc-unused-using-decls"))
    return checks


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    units = with_tests_joined(units_in(build), build)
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
