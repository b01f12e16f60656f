#!/usr/bin/env python3
"""Checks that the tables of docs/api.md list exactly what other projects can depend on.

That is the public targets with their headers, and the .bzl files that anyone may load.
"""

import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
PUBLIC_TARGETS = 'attr(visibility, "//visibility:public", //... except tests(//...))'


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, text=True, stdout=subprocess.PIPE).stdout


def rules_of(query: str) -> dict[str, ElementTree.Element]:
    xml = output_of("./bazelw", "query", "--noshow_progress", "--output=xml", query)
    rules = ElementTree.fromstring(xml).findall("rule")
    return {rule.attrib["name"]: rule for rule in rules if rule.attrib["name"].startswith("//")}


def public_labels() -> dict[str, set[str]]:
    """Each public label, with the names of its headers."""
    public = rules_of(PUBLIC_TARGETS)
    known = public | rules_of(f"labels(actual, kind(alias, {PUBLIC_TARGETS}))")
    labels = {}
    for label, rule in public.items():
        if (actual := rule.find("label[@name='actual']")) is not None:
            rule = known.get(actual.attrib["value"], rule)
        headers = rule.findall("list[@name='hdrs']/label")
        labels[label] = {header.attrib["value"].split(":")[1] for header in headers}
    for name in output_of("git", "ls-files", "*.bzl", ":!examples").split():
        path = Path(name)
        if not re.search(r'^visibility\((?!"public")', (ROOT / path).read_text(), re.MULTILINE):
            labels[f"//{path.parent}:{path.name}"] = set()
    return labels


def in_full(label: str) -> str:
    return label if ":" in label else f"{label}:{label.rsplit('/', 1)[1]}"


def find_faults(page: str, public: dict[str, set[str]]) -> list[str]:
    faults = []
    unlisted = set(public)
    for row in re.findall(r"^\|.*", page, re.MULTILINE):
        labels = [in_full(label) for label in re.findall(r"`(//[^`]+)`", row)]
        unlisted -= set(labels)
        faults += [f"{label} is listed, but not public" for label in labels if label not in public]
        headers = {header for label in labels for header in public.get(label, ())}
        if differing := headers ^ set(re.findall(r"`([^`]+\.h)`", row)):
            faults.append(f"the row of {labels} and the build disagree on {sorted(differing)}")
    return faults + [f"{label} is public, but not listed" for label in sorted(unlisted)]


def main() -> int:
    faults = find_faults((ROOT / "docs/api.md").read_text(), public_labels())
    for fault in faults:
        print(f"docs/api.md: error: {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
