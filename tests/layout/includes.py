"""Holds the order in which folders may include each other. docs/architecture.md gives the reasons."""

import re
import unittest
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = re.compile(r'^#include ["<](.+)[">]', re.MULTILINE)

# A folder may include only itself and those before it.
ORDER = """
    models/support models/kubeconfig models/credentials models/api models/metrics
    models/cluster models/devices models/jobs models/nodes models/failures models/admission models/simulation
    models/findings models/analysis models/fleet models/moments models/history models/readers models/schedulers
    models/monitor models/items models/digest models/demo models/session
    widgets/kit widgets/charts widgets/pages widgets/shell app app/commands
""".split()
PURE = ORDER[ORDER.index("models/cluster"):ORDER.index("models/moments") + 1]
IMPURE_HEADER = re.compile(r"QNetwork|QSql|QTcp|QSsl|QTimer|models/api/(apiclient|watcher|link)\.h|models/credentials/")
PLATFORM = "models/support/platform/"
PLATFORM_HEADER = re.compile(r"QDBus|sys/|linux/|csignal$|(unistd|fcntl|malloc|pthread|pwd|sched|signal|termios)\.h")
HIDDEN_FROM_WIDGETS = ("models/readers", "models/monitor", "models/session")
# The folders within these know nothing of each other.
APART = ("models/schedulers", "widgets/pages")


def folder_of(path: str) -> str:
    parts = PurePosixPath(path).parts
    return "/".join(parts[:2]) if len(parts) > 2 else parts[0]


def subfolder_of(path: str) -> str:
    parts = PurePosixPath(path).parts
    return parts[2] if len(parts) > 3 else ""


def objection_to(source: str, header: str) -> str:
    """Why the source may not include the header. Empty if it may."""
    here, there = folder_of(source), folder_of(header)
    if here not in ORDER:
        return f"{here} has no place in the order"
    if here in PURE and IMPURE_HEADER.match(header):
        return "the model uses no network, database or timer"
    if PLATFORM_HEADER.match(header) and not source.startswith(PLATFORM):
        return f"what is specific to one platform belongs in {PLATFORM}"
    if there not in ORDER:
        return ""
    if ORDER.index(there) > ORDER.index(here):
        return f"{there} comes after {here}"
    if here.startswith("widgets/") and there in HIDDEN_FROM_WIDGETS:
        return "widgets are given their data"
    if there == "models/schedulers" and here not in (there, "models/monitor"):
        return "only the monitor knows the schedulers"
    if here == there and here in APART and len({subfolder_of(source), subfolder_of(header)} - {""}) == 2:
        return f"the folders in {here} stay apart"
    return ""


class Includes(unittest.TestCase):
    def test_the_source_keeps_the_order(self) -> None:
        sources = [path for top in ("app", "models", "widgets") for path in (ROOT / top).rglob("*")
                   if path.suffix in (".h", ".cpp")]
        self.assertGreater(len(sources), 100)
        faults = []
        for path in sources:
            source = path.relative_to(ROOT).as_posix()
            for header in INCLUDE.findall(path.read_text()):
                if objection := objection_to(source, header):
                    faults.append(f"{source} includes {header}, but {objection}")
        self.assertEqual(faults, [])

    def test_each_kind_of_fault_is_seen(self) -> None:
        for source, header in [("models/jobs/a.h", "models/analysis/b.h"),
                               ("models/new/a.h", "models/support/b.h"),
                               ("models/nodes/a.cpp", "QSqlQuery"),
                               ("models/support/a.cpp", "unistd.h"),
                               ("app/a.cpp", "QDBusMessage"),
                               ("widgets/kit/a.h", "models/monitor/b.h"),
                               ("models/session/a.h", "models/schedulers/kueue/b.h"),
                               ("models/schedulers/volcano/a.h", "models/schedulers/kueue/b.h"),
                               ("widgets/pages/jobs/a.h", "widgets/pages/nodes/b.h"),
                               ("app/a.cpp", "app/commands/b.h")]:
            self.assertTrue(objection_to(source, header), (source, header))


if __name__ == "__main__":
    unittest.main()
