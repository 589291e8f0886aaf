"""Time for the promises that name seconds, on a machine that may be too busy to keep them."""

import threading
import time

BEAT = 0.02
LATE = 0.05


class Stopwatch:
    """Counts only the time in which a sleeping thread got the processor when it asked for it."""

    def __init__(self):
        self._stalls = []
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._beat, daemon=True)
        self._thread.start()

    def _beat(self):
        last = time.monotonic()
        while not self._stopped.wait(BEAT):
            now = time.monotonic()
            if now - last > BEAT + LATE:
                self._stalls.append((last + BEAT, now))
            last = now

    def close(self):
        self._stopped.set()
        self._thread.join()

    def between(self, start, end):
        """The seconds between two readings of time.monotonic(), less the stalls."""
        return end - start - sum(max(0, min(end, last) - max(start, first))
                                 for first, last in self._stalls)


def assert_under(limit, measure):
    """A stall of the disk stops servers and not the stopwatch. It does not repeat; a bug does."""
    first = measure()
    assert first < limit or (second := measure()) < limit, (
        f"it took {first:.2f} s and then {second:.2f} s, not under {limit} s")
