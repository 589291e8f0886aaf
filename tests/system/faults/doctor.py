"""Asking brevisctl doctor."""

import re


def assert_healthy(stack):
    """Returns the output."""
    output = stack.ctl("doctor").stdout
    assert "\n0 faults" in output, output
    return output


def assert_finds(stack, mark, finding, remedy, *options):
    """The mark is FAULT or warning; the finding and its remedy are regular expressions."""
    result = stack.ctl("doctor", *options, check=False)
    assert re.search(f"^{mark} .*{finding}.*\n +To mend it: .*{remedy}", result.stdout, re.M), (
        result.stdout + result.stderr)
    assert result.returncode == (1 if mark == "FAULT" else 0), result.stdout
