"""Prints thewalrus's hafnian of an edge list, and the seconds of that call alone.

A small graph goes first, so that compiling is not timed.
"""

import sys
import time

import numpy as np
from thewalrus import hafnian


def main(path: str) -> None:
    pairs = np.loadtxt(path, dtype=int)
    matrix = np.zeros((pairs.max() + 1,) * 2)
    matrix[pairs[:, 0], pairs[:, 1]] = 1
    matrix += matrix.T
    hafnian(np.ones((12, 12)) - np.eye(12))
    start = time.perf_counter()
    count = hafnian(matrix)
    print(round(count.real), time.perf_counter() - start)


if __name__ == "__main__":
    main(sys.argv[1])
