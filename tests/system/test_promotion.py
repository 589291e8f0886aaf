"""A shard that is a primary and a semi-synchronous replica, which an operator promotes."""

import contextlib
import shutil
import subprocess

import pymysql
import pytest

from faults import await_status, survive
from faults.catalogue import MYSQL, Fault
from faults.doctor import assert_finds, assert_healthy
from harness import free_port, unique, wait_until

pytestmark = pytest.mark.slow

# The optional lines at the end of conf/mariadb.cnf.
REPLICATION = ["--read-only", "--log-bin=brevis", "--rpl-semi-sync-slave-enabled",
               "--rpl-semi-sync-master-wait-point=AFTER_SYNC",
               "--rpl-semi-sync-master-timeout=86400000"]


def status(stack, server, name):
    with contextlib.suppress(pymysql.OperationalError):
        return stack.sql(server, "SHOW GLOBAL STATUS LIKE %s", name)[0][1]


@pytest.fixture
def pair(new_stack):
    """A stack whose only shard has two hosts: `replica`, listed first, and the primary `shard0`."""
    stack = new_stack(shards=1)
    if stack.state["flavour"] != "mariadb":
        pytest.skip("the replication is set up in MariaDB's terms")
    port, password = free_port(), unique()
    for user, host in stack.sql("shard0", "SELECT user, host FROM mysql.user WHERE user = 'root'"):
        if host != "localhost":  # The primary is about to listen on TCP.
            stack.sql("shard0", "DROP USER %s@%s", user, host)
    stack.sql("shard0", "GRANT REPLICATION SLAVE ON *.* TO copier@'127.0.0.1' IDENTIFIED BY %s",
              password)
    stack.stop("shard0")
    shutil.copytree(stack.dir / "data/shard0", stack.dir / "data/replica")
    stack.start("shard0", [*REPLICATION, "--server-id=1", "--skip-networking=0",
                           "--bind-address=127.0.0.1", f"--port={port}"])

    with open(stack.dir / "log/replica.log", "w") as log:
        replica = subprocess.Popen(
            [shutil.which(stack.state["mysqld"]) or f"/usr/sbin/{stack.state['mysqld']}",
             f"--defaults-file={stack.dir}/etc/shard0.cnf", *REPLICATION, "--server-id=2",
             f"--datadir={stack.dir}/data/replica", f"--pid-file={stack.dir}/tmp/replica.pid",
             f"--socket={stack.mysql_socket('replica')}"], stdout=log, stderr=log)
    try:
        wait_until(lambda: status(stack, "replica", "Uptime"), "the replica", timeout=120)
        stack.sql("replica", "CHANGE MASTER TO master_host = '127.0.0.1', master_port = %s, "
                  "master_user = 'copier', master_password = %s", port, password)
        stack.sql("shard0", "SET GLOBAL rpl_semi_sync_master_enabled = ON")
        stack.sql("replica", "START SLAVE")
        wait_until(lambda: status(stack, "shard0", "Rpl_semi_sync_master_clients") == "1",
                   "the replica to connect")
        stack.sql("shard0", "SET GLOBAL read_only = OFF")
        hosts = f"{stack.mysql_socket('replica')}, {stack.mysql_socket('shard0')}"
        yield stack.configure({"shard shard0.hosts": hosts})
    finally:
        replica.kill()
        replica.wait()


def promote(stack):
    """The steps in docs/operations.md."""
    def has_applied_all():
        with stack.connect("replica") as connection:
            cursor = connection.cursor(pymysql.cursors.DictCursor)
            cursor.execute("SHOW SLAVE STATUS")
            row = cursor.fetchone()
        return ((row["Master_Log_File"], row["Read_Master_Log_Pos"]) ==
                (row["Relay_Master_Log_File"], row["Exec_Master_Log_Pos"]))

    stack.sql("replica", "STOP SLAVE IO_THREAD")
    wait_until(has_applied_all, "the replica to apply what it has received")
    for statement in ("STOP SLAVE", "RESET SLAVE ALL", "SET GLOBAL read_only = OFF"):
        stack.sql("replica", statement)
    stack.shards = ["replica"]


@contextlib.contextmanager
def primary_crashes(stack):
    stack.kill("shard0")
    await_status(stack, "degraded")
    stack.admin.try_shorten().problem(503)
    stack.admin.visit(unique()).expect(503)  # A replica may lag, so it is not read either.
    promote(stack)
    # The old primary comes back, as every server starts: read-only.
    stack.start("shard0", [*REPLICATION, "--server-id=1"])
    yield


@contextlib.contextmanager
def primary_steps_down(stack):
    stack.sql("shard0", "SET GLOBAL read_only = ON")
    promote(stack)
    yield


@pytest.mark.parametrize("event", [primary_crashes, primary_steps_down])
def test_a_promoted_replica_takes_over_with_every_acknowledged_link(pair, event):
    record = survive(pair, Fault("promotion", "shard0", event, MYSQL))

    assert f"now uses {pair.mysql_socket('replica')}" in record.log
    code = pair.admin.shorten()["code"]
    assert not pair.sql("shard0", "SELECT 1 FROM links WHERE code = %s", code)


def test_doctor_knows_what_makes_a_promotion_safe(pair):
    assert "read-only" in wait_until(lambda: assert_healthy(pair), "a healthy stack")
    pair.sql("shard0", "SET GLOBAL sync_binlog = 0, rpl_semi_sync_master_enabled = OFF")
    assert_finds(pair, "FAULT", "sync_binlog is 0", "sync_binlog = 1")
    assert_finds(pair, "FAULT", "waits for no replica", "semi-synchronous")
    pair.stop("brevisd")
    pair.stop("aggregate")
    pair.sql("replica", "SET GLOBAL read_only = OFF")
    assert_finds(pair, "FAULT", "both take writes", "read-only at once")
