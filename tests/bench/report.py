"""The benchmarks' output."""

import sys


def progress(text):
    print(text, file=sys.stderr, flush=True)


def print_table(rows):
    """Prints a Markdown table: the first row is its head, and the first column is text."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    rule = ["-" * widths[0]] + ["-" * (width - 1) + ":" for width in widths[1:]]
    for label, *cells in [rows[0], rule, *rows[1:]]:
        aligned = [cell.rjust(width) for cell, width in zip(cells, widths[1:])]
        print("| " + " | ".join([label.ljust(widths[0]), *aligned]) + " |")


def finish(faults):
    for fault in faults:
        print(f"FAILED: {fault}")
    sys.exit(1 if faults else 0)
