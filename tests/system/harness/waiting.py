"""Waiting for a condition, and doing things at the same moment."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor


def wait_until(condition, what="the condition", timeout=30, interval=0.05):
    """Returns the first true result of condition(). An AssertionError in it means "not yet"."""
    deadline = time.monotonic() + timeout
    while True:
        is_last_try = time.monotonic() >= deadline
        try:
            last = condition()
            if last:
                return last
        except AssertionError as error:
            last = error
        if is_last_try:
            raise AssertionError(f"waited {timeout} s for {what}; the last result was {last!r}")
        time.sleep(interval)


def at_once(function, items):
    """Returns function(item) for every item, called from threads that are released together."""
    items = list(items)
    barrier = threading.Barrier(len(items))

    def call(item):
        barrier.wait()
        return function(item)

    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(call, items))


class Background:
    """Runs self.threads during a `with` block. They must end once self.stopping is set."""

    def __enter__(self):
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        for thread in self.threads:
            thread.join()
