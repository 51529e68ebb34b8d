"""Run every benchmark, one after the other, and print the tables of reports/performance.md."""

import subprocess
import sys

BENCHMARKS = [
    ["peers"],
    ["designs"],
    ["interfaces"],
    ["features"],
    ["growth"],
    ["scale"],
    ["r_adapter"],
    ["cells", "peers"],
]

for name, *arguments in BENCHMARKS:
    print(f"## {' '.join([name, *arguments])}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)
