"""Each part of a plain stack is killed, hung and restarted while links are made, visited and
deleted. faults/promises.py has the checks that every test here ends with."""

import re

import pytest

from faults import await_status, catalogue, promises, survive
from faults.catalogue import BY_NAME, Fault
from faults.stopwatch import assert_under
from harness import PATIENT, wait_until

UNDER_THREAD_SANITIZER = {"reloaded", "redis-hung", "shard-killed", "home-hung"}


def cases(faults):
    return [pytest.param(fault, id=fault.name,
                         marks=[pytest.mark.threads] * (fault.name in UNDER_THREAD_SANITIZER))
            for fault in faults]


@pytest.fixture(scope="module")
def site(module_stack):
    return module_stack()


@pytest.mark.parametrize("fault", cases(catalogue.OF_THE_NODE + catalogue.OF_REDIS))
def test_the_promises_hold_through_a_fault_of_brevisd_or_redis(site, fault):
    survive(site, fault)


@pytest.mark.parametrize("fault", cases(catalogue.OF_SHARDS))
def test_without_a_shard_cached_visits_do_not_wait_and_codes_are_handed_out(site, fault):
    def longest_cached_visit():
        record = survive(site, fault)
        assert any(call.failed for call in record.traffic.calls), "the fault was not felt"
        return max(record.watch.between(visit.start, visit.end) for visit in record.cached_visits()
                   if visit.end > record.began and visit.start < record.healed)

    # A visit that waited for the shard would take mysql.timeout, which is 2 s.
    assert_under(1, longest_cached_visit)


@pytest.mark.parametrize("part, name", [("redis", "Redis"), ("shard1", "shard shard1"),
                                        ("shard0", "shard shard0")])
def test_an_outage_logs_one_line_when_it_starts_and_one_when_it_ends(site, part, name):
    fault = Fault(part, part, catalogue.killed(part), catalogue.MYSQL | catalogue.REDIS,
                  status="degraded", settings=PATIENT)

    lines = survive(site, fault).log.splitlines()

    assert len(lines) == 2, lines
    assert re.search(f"warning: {name} .*is unavailable: .", lines[0])
    assert re.search(f"{name} .*is available again$", lines[1])


def test_the_checks_notice_a_broken_promise(site):
    record = survive(site, BY_NAME["master-hung"])
    link = record.traffic.bystanders[0]
    deleted = next(visit for visit in record.calls("visit") if visit.reply.status == 410)

    site.sql_everywhere("UPDATE link_totals SET clicks = clicks + 1 WHERE code = %s", link.code)
    with pytest.raises(AssertionError, match="counted twice"):
        promises.check_clicks(site, record)
    site.sql_everywhere("DELETE FROM links WHERE code = %s", link.code)
    with pytest.raises(AssertionError, match="MySQL has None"):
        promises.check_rows(site, record.traffic.name, [link])
    deleted.reply.status = 302
    deleted.reply.headers["Location"] = deleted.link.states[-2].target
    with pytest.raises(AssertionError, match="not one of"):
        promises.check_visits(record)
    deleted.reply.status = 404
    with pytest.raises(AssertionError, match="status=404"):
        promises.check_statuses(record)


def test_a_node_is_ready_while_anything_can_be_served_and_healthy_while_it_runs(breakable):
    visitor = breakable.client()
    await_status(breakable, "ready")
    assert visitor.head("/api/ready").expect(200).headers["Cache-Control"] == "no-store"

    breakable.kill("shard0", "shard1")
    await_status(breakable, "degraded")
    breakable.kill("redis")
    reply = wait_until(lambda: visitor.get("/api/ready").expect(503), "no backend")
    assert reply.headers["Retry-After"]
    assert visitor.get("/api/health").expect(200).json == {"status": "ok"}

    breakable.start("shard1")
    await_status(breakable, "degraded")
