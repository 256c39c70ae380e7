"""Run the benchmarks and print one Markdown table per area."""

import argparse
import importlib
import os
import sys
from pathlib import Path

# Libraries read these when they load, so they are set before any is imported.
for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{library}_NUM_THREADS"] = "1"
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"


def main() -> int:
    from . import harness

    areas = sorted({path.stem for path in Path(__file__).parent.glob("[!_]*.py")} - {"harness"})
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("area", nargs="*", help=f"any of {', '.join(areas)} (default: all)")
    parser.add_argument("-k", default="", metavar="TEXT", help="only rows with TEXT in their name")
    parser.add_argument("--seconds", type=float, default=1.0, help="time budget of a row")
    options = parser.parse_args()
    if unknown := sorted(set(options.area) - set(areas)):
        parser.error(f"no area {unknown[0]!r}; there are: {', '.join(areas)}")

    print(harness.hardware())
    verdicts = []
    for area in options.area or areas:
        print(f"\n### {area}\n\n{harness.HEADING}")
        for line in harness.run_area(
            lambda area=area: importlib.import_module(f"{__package__}.{area}").rows(),
            options.k,
            options.seconds,
        ):
            print(line, flush=True)
            verdicts.append(line.verdict)
        for line in getattr(sys.modules.get(f"{__package__}.{area}"), "summary", list)():
            print(line)
    if not verdicts:
        parser.error(f"no row has {options.k!r} in its name")
    return int(harness.WRONG in verdicts)


if __name__ == "__main__":
    sys.exit(main())
