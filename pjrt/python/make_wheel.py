#!/usr/bin/env python3
"""Writes the wheel: ./bazelw run //pjrt:wheel -- DIRECTORY

It holds the plugin and the libraries of the conda prefix that it loads. Their names start with
`lxl` in place of `lib`, so that no other copy in the process is taken for ours, nor the reverse.
"""

import argparse
import base64
import hashlib
import json
import os
import re
import struct
import subprocess
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

PACKAGE = "jax_plugins/xla_lite"
# It unwinds all of a process's exceptions, so there must be only one.
FROM_THE_SYSTEM = {"libgcc_s.so.1"}
METADATA = """Metadata-Version: 2.1
Name: xla_lite
Version: {version}
Summary: A faster CPU back end for JAX
Requires-Python: >=3.11
Requires-Dist: jax (>=0.10.2,<=0.12.2)
Provides-Extra: gpu
Requires-Dist: nvidia-cuda-nvcc (>=13,<14); extra == "gpu"
Requires-Dist: nvidia-nvvm (>=13,<14); extra == "gpu"
Requires-Dist: nvidia-cublas (>=13,<14); extra == "gpu"
"""


def loaded_by(library: Path) -> dict[str, Path]:
    listing = subprocess.check_output(["ldd", library], text=True)
    return {
        name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (/.*) \(0x", listing)
    }


def renamed(name: str) -> str:
    return "lxl" + name.removeprefix("lib")


def relocate(elf: bytearray, names: Iterable[str], prefix: Path) -> None:
    """Makes a library look for the renamed ones beside itself, and keep its symbols to itself."""
    (table,), (entry_size, count) = (
        struct.unpack_from("<Q", elf, 0x28),
        struct.unpack_from("<HH", elf, 0x3A),
    )
    sections = [struct.unpack_from("<IIQQQQI", elf, table + i * entry_size) for i in range(count)]
    dynamic_symbols = 11
    *_, start, size, link = next(section for section in sections if section[1] == dynamic_symbols)
    # The loader makes one of all "unique" symbols of a name, such as those of two C++ libraries.
    unique, weak = 10, 2
    for info in range(start + 4, start + size, 24):
        if elf[info] >> 4 == unique:
            elf[info] = weak << 4 | elf[info] & 15
    *_, start, size, _ = sections[link]
    strings = bytes(elf[start : start + size])
    for name in names:
        strings = strings.replace(name.encode() + b"\0", renamed(name).encode() + b"\0")
    path = b"[^\0]*" + re.escape(bytes(prefix)) + b"[^\0]*"
    if bytes(prefix) in strings:
        strings = re.sub(
            b"(?<=\0)" + path, lambda old: b"$ORIGIN".ljust(len(old[0]), b"\0"), strings
        )
    elf[start : start + size] = strings


def licenses(prefix: Path, libraries: Iterable[Path]) -> Iterator[tuple[str, bytes]]:
    """Those of the conda packages that installed the libraries, and of LLVM, which is linked in."""
    wanted = {str(path.relative_to(prefix)) for path in libraries} | {"lib/libLLVMCore.a"}
    for record in (
        json.loads(path.read_text()) for path in sorted(prefix.glob("conda-meta/*.json"))
    ):
        if wanted.isdisjoint(record["files"]):
            continue
        folder = Path(record["extracted_package_dir"], "info/licenses")
        if record["license"].startswith("GPL-3.0-only WITH GCC-exception"):
            folder = prefix / "share/licenses/libstdc++"
        if not (files := sorted(path for path in folder.rglob("*") if path.is_file())):
            raise SystemExit(f"error: the licence of {record['name']} is no longer at {folder}")
        yield from (
            (f"{record['name']}/{path.relative_to(folder)}", path.read_bytes()) for path in files
        )


def record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--version", required=True)
    for tool in ("--library", "--openblas", "--strip"):
        parser.add_argument(tool, required=True, type=Path)
    parser.add_argument("directory", type=Path)
    args = parser.parse_args()
    openblas = args.openblas.resolve()
    prefix = openblas.parents[1]
    found = loaded_by(args.library) | loaded_by(openblas) | {args.openblas.name: openblas}
    bundled = {
        name: path
        for name, path in found.items()
        if prefix in path.parents and name not in FROM_THE_SYSTEM
    }

    files = {
        f"{PACKAGE}/{path.name}": path.read_bytes()
        for path in Path("pjrt/python", PACKAGE).glob("*.py")
    }
    for name, path in [
        (args.library.name, args.library),
        *((renamed(name), path) for name, path in bundled.items()),
    ]:
        with tempfile.NamedTemporaryFile() as stripped:
            subprocess.run([args.strip, "-o", stripped.name, path], check=True)
            elf = bytearray(Path(stripped.name).read_bytes())
        relocate(elf, bundled, prefix)
        files[f"{PACKAGE}/lib/{name}"] = bytes(elf)

    glibc = max(
        int(minor) for data in files.values() for minor in re.findall(rb"GLIBC_2\.(\d+)", data)
    )
    tag = f"py3-none-manylinux_2_{glibc}_x86_64"
    info = f"xla_lite-{args.version}.dist-info"
    files[f"{info}/licenses/LICENSE"] = Path("LICENSE").read_bytes()
    files |= {f"{info}/licenses/{name}": text for name, text in licenses(prefix, bundled.values())}
    files[f"{info}/METADATA"] = METADATA.format(version=args.version).encode()
    files[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: xla_lite\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    )
    files[f"{info}/RECORD"] = (
        "".join(record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    ).encode()

    directory = Path(os.environ.get("BUILD_WORKING_DIRECTORY", "."), args.directory)
    directory.mkdir(parents=True, exist_ok=True)
    wheel = directory / f"xla_lite-{args.version}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, 9)
    print(wheel)


if __name__ == "__main__":
    main()
