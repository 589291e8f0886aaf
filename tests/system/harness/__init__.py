"""Support for the system tests and the benchmarks. conftest.py shows how tests use it."""

from .client import BROWSER, REPLY_HOOKS, Client, Reply, unique, unique_url
from .fastcgi import FastCGI, ask
from .programs import BIN, TOP, free_port, run, shared_data
from .stack import MYSQL_TIMEOUT, PATIENT, REDIS_TIMEOUT, Stack
from .waiting import Background, at_once, wait_until

__all__ = [
    "BIN", "BROWSER", "MYSQL_TIMEOUT", "PATIENT", "REDIS_TIMEOUT", "REPLY_HOOKS", "TOP",
    "Background", "Client", "FastCGI", "Reply", "Stack", "ask", "at_once", "free_port", "run",
    "shared_data", "unique", "unique_url", "wait_until",
]
