"""Graphs: networkx's, adjacency matrices, dictionaries of neighbours, and lists of edges."""

from __future__ import annotations

from collections.abc import Hashable
from numbers import Real
from typing import Any

from . import _matrices
from ._errors import InputError
from ._run import is_dictionary

Numbered = tuple[list[Hashable], list[tuple[int, int]]]


def vertices_and_edges(graph: Any) -> Numbered:
    """The vertices in the order they are met, and the edges between their numbers."""
    if hasattr(graph, "is_directed"):
        if graph.is_directed():
            raise InputError("the graph is directed; give graph.to_undirected()")
        return _numbered(graph.nodes, graph.edges())
    if is_dictionary(graph):
        return _numbered(graph, ((a, b) for a in graph for b in graph[a]))
    if _matrices.is_matrix(graph) and (graph.shape[1] != 2 or hasattr(graph, "tocsr")):
        return _adjacent(graph)
    graph = graph.to_numpy() if hasattr(graph, "columns") else graph
    rows = graph.tolist() if hasattr(graph, "tolist") else [*graph]
    if any(isinstance(row, str) or not hasattr(row, "__len__") for row in rows):
        raise InputError("expected edges, each a pair of vertices")
    if all(len(row) == 2 for row in rows) and rows != [[0, 0], [0, 0]]:
        return _numbered((), rows)
    is_square = len(rows) == 3 and not any(isinstance(row, tuple) for row in rows)
    if all(len(row) == 3 for row in rows) and not is_square:
        return _numbered((), ((a, b) for a, b, _weight in rows))
    return _adjacent(rows)


def _numbered(vertices: Any, edges: Any) -> Numbered:
    numbers = {vertex: number for number, vertex in enumerate(vertices)}

    def number(vertex: Hashable) -> int:
        return numbers.setdefault(vertex, len(numbers))

    numbered = [(number(a), number(b)) for a, b in edges]
    return [*numbers], numbered


def _adjacent(value: Any) -> Numbered:
    rows, columns, entries = _matrices.read(value)
    if rows != columns:
        raise InputError("expected pairs of vertices, or a square adjacency matrix")
    for a, row in enumerate(entries):
        for b, weight in row.items():
            if not isinstance(weight, Real) or weight != weight or a not in entries[b]:
                raise InputError(
                    f"the adjacency matrix is not symmetric, or has no number, at ({a}, {b})"
                )
    return rows, [(a, b) for a, row in enumerate(entries) for b in row if a <= b]
