"""The examples of the manual, and the type stubs."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

import wantam

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_print_what_they_say(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (failed, attempted > 0) == (0, True)


def test_the_packages_own_example():
    assert doctest.testmod(wantam) == (0, 2)


def test_the_stubs_match_the_module(tmp_path):
    # The other modules have no stubs: they carry their own types. `__all__` grows with the families.
    (tmp_path / "others").write_text(r"wantam\._(?!native|_).*|wantam\.__all__")
    stubtest = [sys.executable, "-m", "mypy.stubtest", "wantam", "--concise", "--allowlist=others"]
    ran = subprocess.run(stubtest, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout
