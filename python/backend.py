"""The package's build backend: maturin's, with the `wantam` command added to the wheel.

maturin builds a module or a program, but not both. With WANTAM_COMMAND, the wheel takes that binary,
as a build for another machine needs.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import maturin  # type: ignore[import-untyped]

DATA = Path("python/wantam.data")


def _command() -> str:
    build = "cargo build --release --bin wantam --message-format json-render-diagnostics"
    lines = subprocess.run(build.split(), check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return str([path for line in lines if (path := json.loads(line).get("executable"))][-1])


@contextmanager
def _data(command: str | None) -> Iterator[None]:
    (DATA / "scripts").mkdir(parents=True, exist_ok=True)
    try:
        if command:
            shutil.copy(command, DATA / "scripts")
        yield
    finally:
        shutil.rmtree(DATA)


def build_wheel(*arguments: Any, **keywords: Any) -> str:
    with _data(os.environ.get("WANTAM_COMMAND") or _command()):
        return str(maturin.build_wheel(*arguments, **keywords))


def build_editable(*arguments: Any, **keywords: Any) -> str:
    with _data(_command()):
        return str(maturin.build_editable(*arguments, **keywords))


def build_sdist(*arguments: Any, **keywords: Any) -> str:
    with _data(None):
        return str(maturin.build_sdist(*arguments, **keywords))
