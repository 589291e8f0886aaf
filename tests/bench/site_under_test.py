"""A stack with the shipped database settings, and the links and clicks in it."""

import contextlib
import os
import signal
import string
import tempfile

from harness import BIN, Stack, wait_until

DIGITS = string.digits + string.ascii_letters
CODE_LENGTH = 8
HOT_LINKS = 10_000


@contextlib.contextmanager
def benchmark_stack(buffer_pool="1G", settings=None):
    """It is kept beside the programs: /tmp may be in memory, where commits would cost nothing."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="bench-", dir=BIN) as directory:
        stack = Stack(directory)
        stack.mysqld_options = [f"--innodb-buffer-pool-size={buffer_pool}",
                                "--innodb-log-file-size=256M"]
        try:
            yield stack.up(settings=settings, mysqld_options=stack.mysqld_options)
        finally:
            stack.discard()


def code_of(number):
    """Codes that are all different and, like generated ones, in no order."""
    value = (number + 1) * 134_941_606_358_713 % len(DIGITS) ** CODE_LENGTH
    return "".join(DIGITS[value // len(DIGITS) ** at % len(DIGITS)] for at in range(CODE_LENGTH))


def write_codes(path, numbers):
    with open(path, "w") as file:
        file.writelines(code_of(number) + "\n" for number in numbers)
    return path


def write_import_file(path, count):
    with open(path, "w") as file:
        file.write("alias,url\n")
        for number in range(count):
            file.write(f"{code_of(number)},https://www.example.com/articles/2030/"
                       f"a-title-of-ordinary-length?ref={number:08}\n")
    return path


def counted_clicks(stack):
    totals = stack.sql_everywhere("SELECT COALESCE(SUM(clicks), 0) FROM link_totals")
    return int(sum(total for total, in totals))


def click_faults(stack, before, redirects, cut_off, timeout=120):
    """Waits for the clicks to be counted. A request that was cut off may or may not be one."""
    with contextlib.suppress(AssertionError):
        wait_until(lambda: counted_clicks(stack) - before >= redirects, timeout=timeout,
                   interval=0.25)
    counted = counted_clicks(stack) - before
    if redirects <= counted <= redirects + cut_off:
        return []
    return [f"{counted} clicks were counted for {redirects} redirects"]


def describe_machine():
    with open("/proc/cpuinfo") as lines:
        model = next((line.split(":")[1].strip() for line in lines if "model name" in line), "CPU")
    return f"{os.cpu_count()} x {model}"
