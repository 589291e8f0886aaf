"""Random faults, one or two at a time, on a private stack under traffic: `make soak`.

After each, every answer is checked against the promises, and at the end every link again. The seed
fixes the faults and what each user chooses to do; the timing is the machine's.
"""

import argparse
import random
import shutil
import signal
import tempfile
import time

from faults import catalogue, promises, survive
from harness import Stack, sanitizers


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600, help="how long (default: 600)")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--replicated", action="store_true", help="with Galera and Sentinel")
    parser.add_argument("--web", choices=["nginx", "lighttpd"], default="nginx")
    return parser.parse_args()


def choose(chance, faults):
    first, second = chance.sample(faults, 2)
    return [first, second] if first.part != second.part and chance.random() < 0.8 else [first]


def soak(stack, arguments):
    chance = random.Random(arguments.seed)
    faults = catalogue.OF_THE_NODE + (
        catalogue.OF_SENTINEL + catalogue.OF_GALERA if arguments.replicated
        else catalogue.OF_REDIS + catalogue.OF_SHARDS)
    finish, histories = time.monotonic() + arguments.seconds, []
    while time.monotonic() < finish:
        chosen, seconds = choose(chance, faults), chance.choice([0, 0, 0.5, 1, 3, 5])
        print(f"{' and '.join(fault.name for fault in chosen)}, for at least {seconds} s: ",
              end="", flush=True)
        traffic = survive(stack, *chosen, seed=chance.random(), seconds=seconds).traffic
        sanitizers.check()
        print(f"{len(traffic.calls)} calls, {sum(call.failed for call in traffic.calls)} got 503")
        histories.append((traffic.name, traffic.links, len(traffic.calls)))

    for name, links, _ in histories:
        promises.check_rows(stack, name, links)
    print(f"The promises held through {len(histories)} rounds, "
          f"{sum(calls for _, _, calls in histories)} calls and "
          f"{sum(len(links) for _, links, _ in histories)} links.")


def main():
    arguments = parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    directory = tempfile.mkdtemp(prefix="brevis-soak-")
    print(f"Seed {arguments.seed}. After a failure, the logs and data stay in {directory}.")
    stack = Stack(directory)
    with sanitizers.collecting():
        try:
            soak(stack.up(web=arguments.web, replicated=arguments.replicated,
                          shards=1 if arguments.replicated else 2), arguments)
        finally:
            stack.down()
        sanitizers.check()
    shutil.rmtree(directory)


if __name__ == "__main__":
    main()
