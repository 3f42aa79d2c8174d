"""Count a DLX file on stdin from Python's own lists: from_python.py PACKAGE SECONDS.

Prints the count, and the seconds from the lists to it. A count that takes SECONDS is ended.
"""

from __future__ import annotations

import signal
import sys
import time
from collections.abc import Callable
from typing import Any

Lists = tuple[list[str], list[str], list[list[str]]]


def with_xcover(lists: Lists) -> Callable[[], int]:
    import xcover  # type: ignore[import-untyped, import-not-found, unused-ignore]

    primary, secondary, options = lists
    if any("|" in item for item in primary):
        sys.exit("xcover has no multiplicities")
    coloured = any(":" in word for option in options for word in option)
    # Its first call compiles it.
    list(xcover.covers([["a", "b:1" if coloured else "b"]], ["a"], ["b"], coloured))
    return lambda: sum(1 for _ in xcover.covers(options, primary, secondary, coloured))


def with_wantam(lists: Lists) -> Callable[[], int]:
    import wantam

    def coloured(option: list[str]) -> dict[str, str | None]:
        return {item: colour or None for item, _, colour in (it.partition(":") for it in option)}

    written, secondary, rows = lists
    parts = [item.rpartition("|") for item in written]
    primary = [name for _, _, name in parts]
    times = {
        name: (int(it.split(":")[0]), int(it.split(":")[-1])) for it, _, name in parts if it != ""
    }
    options: list[Any] = [coloured(row) if ":" in "".join(row) else row for row in rows]
    return lambda: wantam.covers(options, primary, secondary, multiplicities=times).count(threads=1)


if __name__ == "__main__":
    items, *rows = (line.split() for line in sys.stdin)
    bar = items.index("|") if "|" in items else len(items)
    package = {"xcover": with_xcover, "wantam": with_wantam}[sys.argv[1]]
    count = package((items[:bar], items[bar + 1 :], rows))
    signal.alarm(int(sys.argv[2]))
    start = time.perf_counter()
    print(count(), time.perf_counter() - start)
