"""Prints Graphillion's count of the perfect matchings of a square grid."""

import sys

from graphillion import GraphSet


def main(side: int) -> None:
    cells = range(side * side)
    across = [(cell, cell + 1) for cell in cells if (cell + 1) % side]
    down = [(cell, cell + side) for cell in cells if cell + side in cells]
    # The fastest of its edge orders and of its two ways to ask.
    GraphSet.set_universe(sorted(across + down), traversal="bfs")
    print(GraphSet.graphs(degree_constraints=dict.fromkeys(cells, 1)).len())


if __name__ == "__main__":
    main(int(sys.argv[1]))
