"""Two nodes on the same shards, each with its own web server, Redis, spool and aggregator."""

import contextlib
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from faults import await_status, survive
from faults.catalogue import BY_NAME, Fault
from faults.promises import SPREAD_SECONDS
from faults.stopwatch import Stopwatch, assert_under
from harness import wait_until


@pytest.fixture(scope="module")
def east(module_stack):
    return module_stack()


@pytest.fixture(scope="module")
def west(module_stack, east):
    """Its own database server stays empty."""
    settings = {f"shard {shard}.hosts": east.mysql_socket(shard) for shard in east.shards}
    settings["mysql.password"] = east.state["mysql_password"]
    return module_stack(shards=1, settings=settings)


def test_a_link_works_at_once_in_the_other_region_and_its_delete_arrives_in_two_seconds(east, west):
    there = west.client()

    def spread():
        link = east.admin.shorten()
        code = link["code"]
        assert there.visit(code).expect(302).location == link["longUrl"]
        assert west.cache_keys(code)
        with contextlib.closing(Stopwatch()) as watch:
            east.admin.delete(f"/{code}").expect(200)
            deleted = time.monotonic()
            wait_until(lambda: there.visit(code).expect(410), "the delete", interval=0.02)
            arrived = time.monotonic()
        return watch.between(deleted, arrived)

    assert_under(SPREAD_SECONDS, spread)


@pytest.mark.parametrize("fault", [
    Fault("nothing", "", lambda stack: contextlib.nullcontext(), seconds=SPREAD_SECONDS + 0.5),
    BY_NAME["redis-hung"], BY_NAME["shard-killed"]], ids=lambda fault: fault.name)
def test_the_promises_hold_and_the_clicks_add_up_across_regions(east, west, fault):
    record = survive(east, fault, other_nodes=[west])

    assert {call.node for call in record.calls("visit") if call.reply.status == 302} == {0, 1}


def test_a_region_that_freezes_in_a_transaction_does_not_keep_its_locks(east, west):
    west.configure({"mysql.timeout": "1s"})
    await_status(west, "ready")
    held, other = (east.link_on("shard1", east.admin)["code"] for _ in range(2))

    def is_held():
        with east.connect("shard1") as connection, connection.cursor() as cursor:
            return not cursor.execute(
                "SELECT 1 FROM links WHERE code = %s FOR UPDATE SKIP LOCKED", held)

    def freeze_in_a_delete(pool):
        """A delete locks its link, and then waits for the head of the change log."""
        with east.connect("shard1") as connection:
            connection.begin()
            connection.cursor().execute("SELECT 1 FROM log_heads WHERE log = 'changes' FOR UPDATE")
            delete = pool.submit(west.client(east.admin.key).delete, f"/{held}")
            wait_until(lambda: delete.done() or is_held(), interval=0.01)
            west.hang("brevisd")
            if is_held():
                return True
            west.resume("brevisd")
            delete.result()

    with ThreadPoolExecutor(1) as pool:
        try:
            wait_until(lambda: freeze_in_a_delete(pool), "a freeze at the right moment")
            for code in (other, held):
                wait_until(lambda: east.admin.delete(f"/{code}").expect(200), "the locks to go")
        finally:
            west.resume("brevisd")
