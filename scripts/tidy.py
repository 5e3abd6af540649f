"""Runs clang-tidy on every source and test file, skipping those that passed with the same inputs.

Usage: tidy.py BUILD_FOLDER
"""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "batchscope" / "tidy"
INCLUDE = re.compile(r'^#include "(.+\.h)"', re.MULTILINE)


@functools.cache
def with_headers(path: Path) -> frozenset[Path]:
    """The file and every header of ours that it includes, however indirectly."""
    headers = (with_headers(ROOT / name) for name in INCLUDE.findall(path.read_text()))
    return frozenset({path}).union(*headers)


def fingerprint(source: Path, command: str, version: bytes) -> str:
    digest = hashlib.sha256(version + command.replace(str(ROOT), "").encode())
    for path in sorted(with_headers(source) | {ROOT / ".clang-tidy"}):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def passes(source: Path, build: Path, stamp: Path) -> bool:
    if stamp.exists():
        return True
    # The commands are GCC's, with warning options that Clang lacks.
    arguments = [TIDY, "--quiet", "-p", str(build), "--extra-arg=-Wno-unknown-warning-option", str(source)]
    result = subprocess.run(arguments, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        stamp.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    version = subprocess.check_output([TIDY, "--version"])
    commands: dict[Path, str] = {
        Path(entry["file"]).resolve(): entry["command"]
        for entry in json.loads((build / "compile_commands.json").read_text())
    }
    sources = sorted(path for path in commands if build not in path.parents)
    PASSED.mkdir(parents=True, exist_ok=True)

    def check(source: Path) -> bool:
        return passes(source, build, PASSED / fingerprint(source, commands[source], version))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(check, sources)).count(False)
    print(f"clang-tidy: {len(sources)} files, {failures} with findings")
    return 1 if failures or not sources else 0


if __name__ == "__main__":
    sys.exit(main())
