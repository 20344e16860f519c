"""Writes the plot of docs/accuracy.md and prints its table: accuracy.py WARPLOOM OUT.svg."""

import itertools
import json
import math
import statistics
import subprocess
import sys
from pathlib import Path

REFERENCE = Path(__file__).resolve().parent.parent / "reference"
SETS = {
    "studied": ([".", "practice", "unseen", "survey/studied"], "#0072b2"),
    "set aside": (["survey/aside"], "#009e73"),
    "Hopper": (["hopper"], "#d55e00"),
}


def cycles(warploom, folder):
    for name, recorded in json.loads((folder / "h100.json").read_text()).items():
        case = folder / "cases" / f"{name}.toml"
        if "# order-dependent" not in case.read_text():
            report = subprocess.check_output([warploom, "run", case, "--json", "--checks", "off"])
            yield name, recorded["cycles"], json.loads(report)["simulated"]["cycles"]


def row(label, results):
    errors = {name: simulated / measured - 1 for name, measured, simulated in results}
    sizes = [abs(error) for error in errors.values()]
    worst = max(errors, key=lambda name: abs(errors[name]))
    # Two versions of one job: their speed-up as measured, and as simulated.
    pairs = [
        (a[1] / b[1], a[2] / b[2])
        for a, b in itertools.combinations(results, 2)
        if "-" in a[0] and a[0].split("-")[0] == b[0].split("-")[0]
    ]
    in_order = [
        (measured > 1) == (simulated > 1) for measured, simulated in pairs if max(measured, 1 / measured) >= 1.1
    ]
    cells = [
        label,
        len(errors),
        f"{statistics.fmean(sizes):.1%}",
        f"{statistics.fmean(errors.values()):+.1%}",
        sum(size > 0.25 for size in sizes),
        f"{errors[worst]:+.0%}, `{worst}`",
        f"{statistics.fmean(abs(simulated / measured - 1) for measured, simulated in pairs):.1%}" if pairs else "",
        f"{sum(in_order)} of {len(in_order)}" if pairs else "",
    ]
    return "| " + " | ".join(map(str, cells)) + " |"


def main(warploom, out):
    def along(value):
        return round(100 * (math.log10(value) - 2), 1)

    shapes = ['<rect width="500" height="470" fill="white"/><path d="M80 420L480 20" stroke="#888"/>']
    for power in range(2, 7):
        at = along(10**power)
        shapes.append(f'<path d="M{80 + at} 20v400M80 {420 - at}h400" stroke="#ddd"/>')
        anchor = "end" if power == 6 else "middle"
        shapes.append(f'<text x="{80 + at}" y="438" text-anchor="{anchor}">{10**power:,}</text>')
        shapes.append(f'<text x="74" y="{424 - at}" text-anchor="end">{10**power:,}</text>')
    shapes.append('<text x="280" y="460" text-anchor="middle">measured cycles</text>')
    shapes.append('<text transform="translate(16 220) rotate(-90)" text-anchor="middle">simulated cycles</text>')
    for place, (label, (folders, colour)) in enumerate(SETS.items()):
        results = [result for folder in folders for result in cycles(warploom, REFERENCE / folder)]
        shapes.append(f'<text x="95" y="{45 + 18 * place}" fill="{colour}">{label}</text>')
        for _, measured, simulated in results:
            shapes.append(
                f'<circle cx="{80 + along(measured):g}" cy="{420 - along(simulated):g}" r="2" fill="{colour}"/>'
            )
        print(row(label, results))
    start = '<svg xmlns="http://www.w3.org/2000/svg" width="500" height="470" font-family="sans-serif" font-size="12">'
    Path(out).write_text("\n".join([start, *shapes, "</svg>\n"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
