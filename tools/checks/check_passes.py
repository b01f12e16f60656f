#!/usr/bin/env python3
"""Runs each pass alone on conformance modules, and checks the results on the interpreter.

    check_passes.py --opt bazel-bin/tools/hlo_opt --runner bazel-bin/tools/hlo_runner CONFORMANCE

CONFORMANCE is a folder with check.py and the suites. hlo_opt verifies what each pass leaves. A
module that a pass leaves unchanged passes without being run.
"""

import argparse
import importlib.util
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

SUITES = ("programs", "pitfalls")


class ToolError(Exception):
    """A tool did not succeed."""


@dataclass
class Outcome:
    """What the passes did to one module."""

    changed_by: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def load_checker(folder: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location("check", folder / "check.py")
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    sys.dont_write_bytecode = True
    spec.loader.exec_module(module)
    return module


def run(command: list[str | Path], timeout: float) -> bytes:
    """The command's standard output."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout, check=False
        )
    except subprocess.TimeoutExpired:
        raise ToolError(f"no result after {timeout:g} s") from None
    if done.returncode != 0:
        message = done.stderr.decode(errors="replace").strip().partition("\n")[0][:300]
        raise ToolError(f"exit status {done.returncode}: {message}")
    return done.stdout


def find_mismatch(
    module: bytes, case: Path, args: argparse.Namespace, checker: ModuleType
) -> str | None:
    """Runs what became of `case`. The original text decides how close the values must be."""
    with tempfile.TemporaryDirectory() as scratch:
        path, output = Path(scratch) / case.name, Path(scratch) / "out.npz"
        path.write_bytes(module)
        command = [args.runner, path, "--platform=interpreter", f"--output={output}"]
        if (inputs := case.with_suffix(".in.npz")).exists():
            command.append(f"--input={inputs}")
        run(command, args.timeout)
        mismatch: str | None = checker.compare(
            case.read_text(),
            checker.load_arrays(output),
            checker.load_arrays(case.with_suffix(".out.npz")),
            checker.load_tolerances(case.parent).get(case.stem),
        )
    return mismatch


def check_case(case: Path, args: argparse.Namespace, checker: ModuleType) -> Outcome:
    outcome = Outcome()
    original = None
    for name in args.passes:
        try:
            original = original or run([args.opt, case], args.timeout)
            module = run([args.opt, case, f"--passes={name}"], args.timeout)
            if module == original:
                continue
            outcome.changed_by.append(name)
            problem = find_mismatch(module, case, args, checker)
        except ToolError as error:
            problem = str(error)
        if problem:
            outcome.failures.append(f"{name} on {checker.case_name(case)}: {problem}")
    return outcome


def parse_arguments() -> tuple[argparse.Namespace, list[Path]]:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--opt", required=True, type=lambda p: Path(p).absolute())
    parser.add_argument("--runner", required=True, type=lambda p: Path(p).absolute())
    parser.add_argument(
        "--passes",
        type=lambda text: [name.replace("+", ",") for name in text.split(",")],
        help="A,B checks each alone and A+B the two in turn; by default, all that hlo_opt lists",
    )
    parser.add_argument("--filter", default="", type=re.compile, help="searched in SUITE/NAME")
    parser.add_argument("--jobs", default=2, type=int)
    parser.add_argument("--timeout", default=60, type=float, help="seconds per command")
    parser.add_argument("conformance", type=Path)
    args = parser.parse_args()

    for path in (args.opt, args.runner, args.conformance / "check.py"):
        if not path.is_file():
            parser.error(f"no file {path}")
    if args.passes is None:
        listing = run([args.opt, "--list-passes"], args.timeout).decode()
        args.passes = [line.split()[0] for line in listing.splitlines()]
        args.passes.remove("simplify-fp-conversions")  # It is meant to change results.
    cases = [
        case
        for suite in SUITES
        for case in sorted((args.conformance / suite).glob("*.hlo"))
        if args.filter.search(f"{suite}/{case.stem}")
    ]
    if not cases:
        parser.error("no cases selected")
    return args, cases


def main() -> int:
    args, cases = parse_arguments()
    checker = load_checker(args.conformance)
    changed = dict.fromkeys(args.passes, 0)
    failed = 0
    with ThreadPoolExecutor(args.jobs) as pool:
        for outcome in pool.map(lambda case: check_case(case, args, checker), cases):
            for name in outcome.changed_by:
                changed[name] += 1
            for failure in outcome.failures:
                failed += 1
                print(failure, flush=True)
    for name, count in changed.items():
        print(f"{name} changed {count} of {len(cases)} modules")
    print(f"{len(cases) * len(args.passes) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
