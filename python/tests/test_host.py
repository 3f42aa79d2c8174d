"""The package as a guest in somebody's process."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time

import pytest

import wantam

ENDLESS = wantam.queens(40)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc, or forks")


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)


def threads():
    return {*os.listdir("/proc/self/task")}


def assert_no_more_threads_than(before):
    deadline = time.monotonic() + 20
    while threads() - before:
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def interruptible():
    """A shell's background job starts with SIGINT ignored."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@on_linux
@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize(
    "search",
    [
        ENDLESS.count,
        ENDLESS.sample,
        lambda: ENDLESS.estimate("1h"),
        lambda: next(ENDLESS.list(skip=10**30)),
        lambda: sum(1 for _ in wantam.subsets(60)),
        wantam.tilings("14x15", pieces="tetrominoes,domino").count,
    ],
)
def test_ctrl_c_ends_a_search_and_its_threads(search):
    before = threads()
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        search()
    ENDLESS.find()
    assert_no_more_threads_than(before)


@on_linux
def test_a_dropped_iterator_leaves_no_thread():
    before, problem = threads(), wantam.queens(18)
    answers = iter(problem)
    next(answers)
    assert threads() - before
    del answers
    assert_no_more_threads_than(before)


@on_linux
def test_a_problem_that_is_kept_holds_no_thread():
    before, problem = threads(), wantam.queens(12)
    assert problem.count(threads=2) == 14200
    assert_no_more_threads_than(before)


def test_other_threads_run_during_a_search():
    ran = threading.Event()

    def stop_once_it_ran(line):
        if line:
            raise StopIteration(ran.is_set())

    threading.Timer(0.1, ran.set).start()
    with pytest.raises(StopIteration, match="True"):
        ENDLESS.count(progress=stop_once_it_ran)


def test_a_long_count_shows_its_progress_and_clears_it():
    lines = []
    with pytest.raises(wantam.LimitError):
        ENDLESS.count(time_limit=2, progress=lines.append)
    assert "so far" in lines[0]
    assert lines[-1] == ""


@on_linux
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_it_works_in_child_processes(method):
    problems = [wantam.queens(12), wantam.covers([[(0, 1)], [(0, 1)]])]
    assert problems[0].count(threads=2) == 14200
    open_list = iter(wantam.queens(18))
    next(open_list)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(wantam.Family.count, problems).get(60) == [14200, 2]
        assert pool.apply_async(wantam.Family.find, problems[:1]).get(60) == problems[0].find()


@on_linux
def test_a_list_from_before_a_fork_does_not_hang_the_child():
    ran = python("""
import os, wantam
answers = iter(wantam.queens(18))
next(answers)
if os.fork() == 0:
    try:
        list(answers)
    except ValueError as error:
        print(error)
else:
    os.wait()
""")
    assert (ran.returncode, ran.stdout) == (0, "this list was begun in another process\n")


@on_linux
def test_it_imports_no_other_library_and_sets_no_handler():
    ran = python("""
import sys
def handlers():
    # The C library takes signals 32 and 33 for itself when a first thread starts.
    masks = [line.split()[1] for line in open("/proc/self/status") if line[:6] in "SigCgt SigIgn"]
    return [int(mask, 16) & 0x7FFFFFFF for mask in masks]
before = handlers()
import wantam
wantam.queens(12).count()
print(before == handlers(), {"numpy", "scipy", "networkx", "typing_extensions"} & {*sys.modules})
print(b"mallopt" in open(wantam._native.__file__, "rb").read())
""")
    assert ran.stdout == "True set()\nFalse\n"


def test_python_can_exit_while_a_list_is_open():
    ran = python("import wantam; answers = iter(wantam.queens(20)); next(answers)")
    assert (ran.returncode, ran.stderr) == (0, "")
