"""A learner's own search."""

import pytest

import wantam


class Queens:
    def __init__(self, size):
        self.size, self.columns = size, []

    def choices(self):
        for column in range(self.size):
            above = enumerate(reversed(self.columns), 1)
            if all(abs(queen - column) not in (0, up) for up, queen in above):
                yield column

    def make(self, column):
        self.columns.append(column)

    def undo(self, column):
        self.columns.pop()

    def is_answer(self):
        return len(self.columns) == self.size

    def picture(self):
        return [["Q" * (at == queen) for at in range(self.size)] for queen in self.columns]


class AnyOrder:
    def __init__(self):
        self.picked = set()

    def choices(self):
        return [] if self.is_answer() else [it for it in range(4) if it not in self.picked]

    def make(self, it):
        self.picked.add(it)

    def undo(self, it):
        self.picked.remove(it)

    def is_answer(self):
        return len(self.picked) == 2


def test_it_gets_the_verbs_and_is_left_as_it_was():
    queens = Queens(8)
    search = wantam.Backtracking(queens)
    assert search.count() == len(search.list()) == search.estimate("1m").answers.value == 92
    assert search.find() == [0, 4, 7, 5, 2, 6, 1, 3]
    assert search.list(limit=0) == []
    assert queens.columns == []


def test_a_search_too_large_to_count_is_estimated():
    estimate = wantam.Backtracking(Queens(13)).estimate(0.5)
    assert not estimate.answers.exact
    assert 73712 / 10 < estimate.answers.value < 73712 * 10


def test_it_is_traced_with_its_pictures():
    search = wantam.Backtracking(Queens(4))
    assert "Q" in search.trace().split("\n", 1)[1]
    assert "17 nodes" in search.trace(html=True)


def test_the_audit_passes_a_right_search():
    search = wantam.Backtracking(Queens(5))
    assert search.audit(identity=lambda it, _: tuple(it.columns), unpruned=Queens(5)) is None


def test_the_audit_finds_each_mistake():
    class Forgetful(Queens):
        def undo(self, column):
            pass

    class Hasty(Queens):
        def choices(self):
            return [*super().choices()][:2]

    with pytest.raises(wantam.Mistake, match="undo"):
        wantam.Backtracking(Forgetful(4)).audit()
    with pytest.raises(wantam.Mistake, match="twice"):
        wantam.Backtracking(AnyOrder()).audit(identity=lambda it, _: frozenset(it.picked))
    with pytest.raises(wantam.Mistake, match="key"):
        wantam.Backtracking(Queens(5)).audit(key=lambda it: len(it.columns))
    with pytest.raises(wantam.Mistake, match="prun"):
        wantam.Backtracking(Hasty(5)).audit(identity=lambda _, made: (*made,), unpruned=Queens(5))


@pytest.mark.parametrize("verb", ["count", "find", "list", "estimate", "trace", "audit"])
@pytest.mark.parametrize("method", ["choices", "make", "undo", "is_answer"])
def test_an_exception_comes_back_as_it_was_raised(verb, method, capfd):
    raised = KeyError("mine")

    def fail(self, *choice):
        if len(self.columns) == 2:
            raise raised
        return getattr(Queens, method)(self, *choice)

    search = wantam.Backtracking(type("Faulty", (Queens,), {method: fail})(4))
    with pytest.raises(KeyError) as caught:
        getattr(search, verb)(**{"identity": lambda _, made: (*made,)} if verb == "audit" else {})
    assert caught.value is raised
    assert caught.traceback[-1].name == "fail"
    assert capfd.readouterr().err == ""


def test_a_missing_method_is_named():
    with pytest.raises(ValueError, match="has no method choices, make, undo, is_answer"):
        wantam.Backtracking(object())
    with pytest.raises(ValueError, match="not its class"):
        wantam.Backtracking(Queens)


def test_a_search_without_end_stops_at_its_limit():
    with pytest.raises(wantam.LimitError):
        wantam.Backtracking(Queens(30)).count(time_limit=0.05)
