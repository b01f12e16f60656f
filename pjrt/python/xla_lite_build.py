"""Lets `pip install` build the wheel from a checkout or a git URL. See pyproject.toml."""

import subprocess
from pathlib import Path
from typing import Any


def build_wheel(wheel_directory: str, *_: Any, **__: Any) -> str:
    command = [
        "./bazelw",
        "run",
        "--noshow_progress",
        "//pjrt:wheel",
        "--",
        str(Path(wheel_directory).resolve()),
    ]
    try:
        return Path(subprocess.check_output(command, text=True).splitlines()[-1]).name
    finally:
        subprocess.run(["./bazelw", "shutdown"], check=False)
