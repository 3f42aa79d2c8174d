"""What the Python package itself costs: python benches/python/calls.py."""

from __future__ import annotations

import os
import signal
import threading
import time
import timeit
from collections import deque
from collections.abc import Callable
from itertools import islice
from operator import attrgetter
from typing import Any

import wantam


def seconds(call: Callable[[], object], times: int) -> float:
    return min(timeit.repeat(call, number=times, repeat=5)) / times


def listing(name: str, family: wantam.Family[Any], field: str) -> None:
    answers = min(family.count(), 300_000)
    bare = seconds(lambda: deque(islice(family, answers), 0), 1)
    read = seconds(lambda: deque(map(attrgetter(field), islice(family, answers)), 0), 1)
    print(f"| {name} | {answers / bare / 1e6:.2f} | `{field}` | {answers / read / 1e6:.2f} |")


def tiny(name: str, call: Callable[[], object]) -> None:
    print(f"| {name} | {seconds(call, 200) * 1e6:.0f} µs |")


def interruption(name: str, call: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    delays = []
    for wait in (0.1, 0.3, 1.0, 2.0):
        threading.Timer(wait, os.kill, (os.getpid(), signal.SIGINT)).start()
        start = time.perf_counter()
        try:
            call()
        except KeyboardInterrupt:
            delays.append(time.perf_counter() - start - wait)
    print(f"| {name} | {max(delays) * 1e3:.0f} ms |")


if __name__ == "__main__":
    print("\n| listing | millions a second | field | reading it too |\n|---|---|---|---|")
    listing("6 of 45", wantam.combinations(45, 6), "values")
    listing("pairings of 16", wantam.pairings("complete:16"), "pairs")
    listing("a cover of 7 items", wantam.covers([[it % 7] for it in range(49)]), "indices")

    print(
        f"\nFor scale, sum(range(1000)) takes {seconds(lambda: sum(range(1000)), 999) * 1e6:.0f} µs."
    )

    print("\n| a tiny problem | from call to result |\n|---|---|")
    options = [["a", "b"], ["c"], ["a"], ["b", "c"]]
    tiny("count a cover of four options", lambda: wantam.covers(options).count())
    tiny("find one of its answers", lambda: wantam.covers(options).find())
    tiny("list its answers", lambda: list(wantam.covers(options)))
    tiny("count dominoes on 4x4", lambda: wantam.tilings("4x4", pieces="domino").count())
    tiny("count pairings of a square", lambda: wantam.pairings("grid:2x2").count())
    tiny("count 6 queens", lambda: wantam.queens(6).count())

    print("\n| Ctrl-C during | the longest wait |\n|---|---|")
    interruption("a walk", lambda: wantam.queens(19).count(progress=False))
    board = wantam.tilings("14x14", pieces="tetrominoes")
    interruption("a sweep", lambda: board.count(progress=False))
    interruption("a sample", lambda: board.sample(progress=False))
