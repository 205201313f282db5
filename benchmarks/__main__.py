"""`python -m benchmarks [SECTION…]`: all the sections, or the named ones."""

import sys
from importlib import import_module

from benchmarks import report

SECTIONS = ("launch", "keys", "features", "commands", "viewers", "phones", "secrets", "forecast")


def main(names: list[str]) -> int:
    if unknown := set(names) - set(SECTIONS):
        print(f"No section {', '.join(unknown)}. There are: {', '.join(SECTIONS)}", file=sys.stderr)
        return 2
    for name in names or SECTIONS:
        import_module(f"benchmarks.{name}").measure()
    print(f"\nMissed: {'; '.join(report.missed)}" if report.missed else "\nEvery target was met.")
    return int(bool(report.missed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
