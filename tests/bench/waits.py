"""Prints the table of docs/accuracy.md for kernels that wait, and each launch's error: waits.py WARPLOOM."""

import statistics
import sys

from accuracy import REFERENCE, cycles


def main(warploom):
    for label, folder in {"studied": "waits", "set aside": "hopper"}.items():
        errors = {}
        for name, measured, simulated in cycles(warploom, REFERENCE / folder):
            errors[name] = simulated / measured - 1
            print(
                f"{name:26}{measured:9}{simulated:9}{errors[name]:+8.1%}",
                file=sys.stderr,
            )
        worst = max(errors, key=lambda name, errors=errors: abs(errors[name]))
        mean, bias = (
            statistics.fmean(map(abs, errors.values())),
            statistics.fmean(errors.values()),
        )
        print(f"| {label} | {len(errors)} | {mean:.1%} | {bias:+.1%} | {errors[worst]:+.0%}, `{worst}` |")


if __name__ == "__main__":
    main(*sys.argv[1:])
