"""Writes the plot of docs/accuracy.md and prints its table: accuracy.py WARPLOOM OUT.svg."""

import json
import math
import statistics
import subprocess
import sys
from pathlib import Path

REFERENCE = Path(__file__).resolve().parent.parent / "reference"
SETS = {"reference": (".", "#0072b2"), "practice": ("practice", "#009e73"), "unseen": ("unseen", "#d55e00")}


def cycles(warploom, folder):
    for name, recorded in json.loads((folder / "h100.json").read_text()).items():
        case = folder / "cases" / f"{name}.toml"
        if "# order-dependent" not in case.read_text():
            report = subprocess.check_output([warploom, "run", case, "--json", "--checks", "off"])
            yield name, recorded["cycles"], json.loads(report)["simulated"]["cycles"]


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
    for row, (label, (folder, colour)) in enumerate(SETS.items()):
        errors = {}
        shapes.append(f'<text x="95" y="{45 + 18 * row}" fill="{colour}">{label}</text>')
        for name, measured, simulated in cycles(warploom, REFERENCE / folder):
            errors[name] = abs(simulated / measured - 1)
            shapes.append(
                f'<circle cx="{80 + along(measured):g}" cy="{420 - along(simulated):g}" r="3" fill="{colour}"/>'
            )
        worst = max(errors, key=errors.get)
        mean, median = statistics.fmean(errors.values()), statistics.median(errors.values())
        print(f"| {label} | {len(errors)} | {mean:.1%} | {median:.1%} | {errors[worst]:.1%}, `{worst}` |")
    start = '<svg xmlns="http://www.w3.org/2000/svg" width="500" height="470" font-family="sans-serif" font-size="12">'
    Path(out).write_text("\n".join([start, *shapes, "</svg>\n"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
