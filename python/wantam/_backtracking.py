"""The verbs for a search that is written in Python."""

from __future__ import annotations

import builtins
import copy
import os
import sys
from collections import deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import InputError
from ._reports import Estimate, estimate_of, traced
from ._run import Flags, natural, start

if TYPE_CHECKING:
    from typing_extensions import Unpack

_METHODS = ("choices", "make", "undo", "is_answer")


class Backtracking:
    """Gives the verbs to an object with `choices()`, `make(choice)`, `undo(choice)` and `is_answer()`.

    The search works on deep copies, so keep all its state in the object. For traces it may also have
    `describe(choice)`, `dead_end()`, and `picture()`, which returns text or a list of rows.
    """

    def __init__(self, problem: object) -> None:
        if isinstance(problem, type):
            raise InputError(f"give an object, such as {problem.__name__}(), not its class")
        missing = [name for name in _METHODS if not callable(getattr(problem, name, None))]
        if missing:
            raise InputError(f"a {type(problem).__name__} has no method {', '.join(missing)}")
        self._title = type(problem).__name__
        self._native = _native.Backtracking(_State(problem))

    def count(self, **flags: Unpack[Flags]) -> int:
        """The exact number of answers."""
        return self._native.count(start(flags))

    def find(self, **flags: Unpack[Flags]) -> builtins.list[Any] | None:
        """The choices that lead to the first answer, or None if there is none."""
        return next(iter(self.list(limit=1, **flags)), None)

    def list(
        self, *, limit: int | None = None, **flags: Unpack[Flags]
    ) -> builtins.list[builtins.list[Any]]:
        """The choices of each answer, up to `limit` answers."""
        most = sys.maxsize if limit is None else natural("limit", limit, sys.maxsize)
        return [[*choices] for choices in self._native.list(start(flags), most)]

    def estimate(self, budget: float | str = 1, **flags: Unpack[Flags]) -> Estimate:
        """What a count would find and cost, worked out in about `budget` seconds."""
        return estimate_of(*self._native.estimate(start(flags), str(budget)))

    def trace(
        self,
        *,
        limit: int | None = None,
        html: bool | str | os.PathLike[str] = False,
        **flags: Unpack[Flags],
    ) -> str:
        """The search step by step, as a log. With `html`, a `Page`; a path also saves it."""
        run = start(flags)
        return traced(lambda view: self._native.trace(run, view), self._title, limit, html)

    def audit(
        self,
        *,
        identity: Callable[[Any, Sequence[Any]], Hashable] | None = None,
        key: Callable[[Any], Hashable] | None = None,
        unpruned: object = None,
    ) -> None:
        """Searches a small instance whole, and raises `Mistake` at the first fault.

        It checks that every undo restores the state, and that every choice makes progress.

        identity(state, choices): what an answer is. Checks that none is reached twice.
        key(state): checks that states with equal keys have equally many answers ahead.
        unpruned: the same instance without its pruning. Checks that no answer is lost.
        """
        if unpruned is not None and identity is None:
            raise InputError("unpruned needs an identity, to compare the answers by")
        self._native.audit(
            None if identity is None else lambda state, made: identity(state.problem, made),
            None if key is None else lambda state: key(state.problem),
            None if unpruned is None else Backtracking(unpruned)._native,
        )


class _State:
    """The user's object, with all the methods that the native module calls."""

    def __init__(self, problem: Any) -> None:
        self.problem = problem
        self.make, self.undo, self.is_answer = problem.make, problem.undo, problem.is_answer
        self.choices = problem.choices

    def copy(self) -> _State:
        return _State(copy.deepcopy(self.problem))

    def describe(self, choice: object) -> str:
        return str(getattr(self.problem, "describe", repr)(choice))

    def dead_end(self) -> str:
        return str(getattr(self.problem, "dead_end", lambda: "no choice is left")())

    def picture(self) -> str | list[list[str | None]] | None:
        drawn = getattr(self.problem, "picture", lambda: None)()
        if drawn is None or isinstance(drawn, str):
            return drawn
        rows = [[None if cell in (None, "") else str(cell) for cell in row] for row in drawn]
        width = max(map(len, rows), default=0)
        return [row + [None] * (width - len(row)) for row in rows] if width else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _State) and bool(_plain(self.problem) == _plain(other.problem))

    def __repr__(self) -> str:
        return repr(_plain(self.problem))


def _plain(value: Any, above: tuple[int, ...] = ()) -> Any:
    """What `==` can compare: an object that has no equality of its own stands as its attributes."""
    if value is None or isinstance(value, (int, float, str)):
        return value
    if id(value) in above:
        return ...
    above += (id(value),)
    if isinstance(value, Mapping):
        return {key: _plain(each, above) for key, each in value.items()}
    if isinstance(value, (list, tuple, deque)):
        return [_plain(each, above) for each in value]
    if hasattr(value, "tolist"):
        return value.tolist()
    equality: object = type(value).__eq__
    if equality is not object.__eq__ or callable(value):
        return value
    slots = [name for kind in type(value).__mro__ for name in getattr(kind, "__slots__", ())]
    attributes = {name: getattr(value, name, None) for name in slots if not name.startswith("__")}
    return _plain({**attributes, **getattr(value, "__dict__", {})}, above)
