"""NumPy's, SciPy's and pandas's matrices, and lists of rows, without importing any of them."""

from __future__ import annotations

from typing import Any, NamedTuple

from ._errors import InputError


class Matrix(NamedTuple):
    """A data frame's rows and columns have their labels, and others their numbers."""

    rows: list[Any]
    columns: list[Any]
    # Each row's columns that are not zero, rising, with their values.
    entries: list[dict[int, Any]]


def is_matrix(value: object) -> bool:
    return len(getattr(value, "shape", ())) == 2


def read(value: Any) -> Matrix:
    if hasattr(value, "columns"):
        return Matrix([*value.index], [*value.columns], read(value.to_numpy()).entries)
    if hasattr(value, "tocsr"):
        # An entry may be stored twice, or as a zero.
        sparse = value.tocsr(copy=True)
        sparse.sum_duplicates()
        sparse.eliminate_zeros()
        starts, places, values = (
            it.tolist() for it in (sparse.indptr, sparse.indices, sparse.data)
        )
        entries = [dict(zip(places[a:b], values[a:b])) for a, b in zip(starts, starts[1:])]
        width = value.shape[1]
    else:
        rows = value.tolist() if is_matrix(value) else value
        width = value.shape[1] if is_matrix(value) else len(rows[0])
        if any(len(row) != width for row in rows):
            raise InputError("the matrix's rows differ in length")
        entries = [{at: it for at, it in enumerate(row) if it != 0} for row in rows]
    return Matrix([*range(len(entries))], [*range(width)], entries)
