"""Count the answers of a DLX file on stdin with a package from PyPI: peers.py PACKAGE."""

import sys
from collections.abc import Callable


def with_xcover(primary: list[str], secondary: list[str], options: list[list[str]]) -> int:
    import xcover  # type: ignore[import-untyped, import-not-found, unused-ignore]

    if any("|" in item for item in primary):
        sys.exit("xcover has no multiplicities")
    coloured = any(":" in word for option in options for word in option)
    return sum(1 for _ in xcover.covers(options, primary, secondary, coloured))


def with_miniexact(primary: list[str], secondary: list[str], options: list[list[str]]) -> int:
    import miniexact  # type: ignore[import-untyped, import-not-found, unused-ignore]

    has_multiples = any("|" in item for item in primary)
    solver = miniexact.miniexacts_m() if has_multiples else miniexact.miniexacts_c()
    numbers = {}
    for item in primary:
        bounds, _, name = item.rpartition("|")
        limits = [int(limit) for limit in bounds.split(":")] if bounds else [1]
        numbers[name] = solver.primary(name, limits[0], limits[-1])
    for name in secondary:
        numbers[name] = solver.secondary(name)
    for option in options:
        for word in option:
            name, _, colour = word.partition(":")
            solver.add(numbers[name], solver.color(colour) if colour else 0)
        solver.add(0)
    found, count = 10, 0
    while solver.solve() == found:
        count += 1
    return count


PACKAGES: dict[str, Callable[[list[str], list[str], list[list[str]]], int]] = {
    "xcover": with_xcover,
    "miniexact": with_miniexact,
}

if __name__ == "__main__":
    items, *rows = (line.split() for line in sys.stdin)
    bar = items.index("|") if "|" in items else len(items)
    print(PACKAGES[sys.argv[1]](items[:bar], items[bar + 1 :], rows))
