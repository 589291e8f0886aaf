"""Finds sanitizers' reports: in their own files, in stacks' logs and in the output of programs."""

import contextlib
import os
import re
import tempfile
from pathlib import Path

REPORT = re.compile(r"(ERROR|WARNING|FATAL): \w+Sanitizer|:\d+: runtime error: ")
VARIABLES = ["ASAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS"]

_directories = []
_logs_read = {}
_reports = []


@contextlib.contextmanager
def collecting():
    """Makes every program that is started from now on write its reports where check() looks."""
    with tempfile.TemporaryDirectory(prefix="brevis-sanitizers-") as directory:
        # brevisd may have dropped its privileges by the time it reports.
        os.chmod(directory, 0o1733)
        for name in VARIABLES:
            os.environ[name] = f"{os.environ.get(name, '')}:log_path={directory}/report"
        os.environ["UBSAN_OPTIONS"] += ":print_stacktrace=1"
        _directories.append(Path(directory))
        yield


def watch_log(path):
    """GCC's UBSan ignores log_path when it runs beside ASan, and writes to standard error."""
    _logs_read.setdefault(path, 0)


def scan(text):
    if found := REPORT.search(text):
        _reports.append(text[max(0, found.start() - 200):][:8000])


def check():
    """Fails if there is a report that has not failed a test yet."""
    for directory in _directories:
        for path in directory.iterdir():
            scan(path.read_text(errors="replace"))
            path.unlink()
    for path, offset in _logs_read.items():
        with contextlib.suppress(FileNotFoundError), path.open("rb") as log:
            log.seek(offset)
            scan(log.read().decode(errors="replace"))
            _logs_read[path] = log.tell()
    reports = "\n".join(_reports)
    _reports.clear()
    assert not reports, reports
