#!/usr/bin/env python3
"""Checks that no pass crashes on a module that verifies, or leaves it invalid.

    check_passes_verify.py --opt bazel-bin/tools/hlo_opt FOLDER...

Runs each pass alone on every .hlo file of the folders. A pass may refuse a module.
"""

import argparse
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SEPARATOR = "\n// -----\n"
# What the driver says when a module fails to verify after a pass.
INVALID = re.compile("the module was valid until|' slipped: |a rewrite made|does not end")


def fault(opt: Path, name: str, modules: str) -> str | None:
    command = [str(opt), "-", "--split-input-file", f"--passes={name}"]
    done = subprocess.run(
        command, input=modules, capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode not in (0, 1):
        return f"exit status {done.returncode}"
    return done.stderr.partition("\n")[0] if INVALID.search(done.stderr) else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--opt", required=True, type=Path)
    parser.add_argument("folders", nargs="+", type=Path)
    args = parser.parse_args()

    files = sorted(path for folder in args.folders for path in folder.glob("*.hlo"))
    if not files:
        parser.error("the folders have no .hlo files")
    modules = {path: path.read_text() for path in files}
    listing = subprocess.check_output([args.opt, "--list-passes"], text=True)
    passes = [line.split()[0] for line in listing.splitlines()]

    def failures_of(name: str, paths: list[Path] = files) -> list[str]:
        # One process for many modules is quick, and halving finds the culprits.
        problem = fault(args.opt, name, SEPARATOR.join(modules[path] for path in paths))
        if problem is None:
            return []
        half = len(paths) // 2
        found = failures_of(name, paths[:half]) + failures_of(name, paths[half:]) if half else []
        return found or [f"{name} on {paths[0]}: {problem}"]

    with ThreadPoolExecutor(2) as pool:
        failures = list(pool.map(failures_of, passes))
    for lines in failures:
        for line in lines:
            print(line)
    failed = sum(map(bool, failures))
    print(f"{len(passes) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
