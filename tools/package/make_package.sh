#!/usr/bin/env bash
# make_package.sh OUTPUT FILE...: see docs/package.md. Takes $READELF and $STRIP.
set -euo pipefail

output="$1"
shift
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
root="$scratch/xla_lite"
mkdir -p "$root"/{bin,docs,examples,lib,licenses}

# Overwrites the library path of the program $1, which names the conda prefix, in place.
relocate() {
  local old offset new='$ORIGIN/../lib'
  old="$("$READELF" -d "$1" | sed -nE 's/.*\(R(UN)?PATH\).*\[(.*)\]$/\2/p')"
  ((${#old} >= ${#new})) || { echo "error: $1 has no room for its library path" >&2; return 1; }
  offset="$(LC_ALL=C grep -aboF -m1 -- "$old" "$1" | sed -n '1s/:.*//p')"
  printf %s "$new" | dd of="$1" ibs=$((${#old} + 1)) conv=sync,notrunc oflag=seek_bytes seek="$offset" status=none
}

# Prints the conda record of the package that installed the file $1 of the prefix.
owner() {
  grep -lF "\"${1#"$prefix"/}\"" "$prefix"/conda-meta/*.json
}

# Prints the string field $1 of the conda record $2.
field() {
  sed -nE "s/^ {2,4}\"$1\": \"(.*)\",?$/\1/p" "$2"
}

# Copies the licence of the package whose record is $1, and lists the package.
add_license() {
  local name licenses
  name="$(field name "$1")"
  licenses="$(field extracted_package_dir "$1")/info/licenses"
  # GCC's libraries install theirs.
  [[ "$name" == libgcc || "$name" == libstdcxx || "$name" == libgfortran* ]] && licenses="$prefix/share/licenses/libstdc++"
  if [[ ! -d "$licenses" ]]; then
    echo "error: the licence of $name is no longer in conda's cache, at $licenses." \
      "Delete $prefix, and ./bazelw installs it again." >&2
    return 1
  fi
  cp -rL "$licenses" "$root/licenses/$name"
  echo "$name $(field version "$1") ($(field build "$1")): $(field license "$1")" >>"$root/licenses/README"
}

for file in "$@"; do
  case "$file" in
    *.md | *.svg) install -m 644 "$file" "$root/docs" ;;
    *.hlo) install -m 644 "$file" "$root/examples" ;;
    # The programs load it when they need it.
    *libopenblas*) { echo "$(dirname "$(readlink -f "$file")")/${file##*/}"; ldd "$(readlink -f "$file")" | awk '$2 == "=>" { print $3 }'; } >>"$scratch/loaded" ;;
    *LICENSE) install -m 644 "$file" "$root" ;;
    *)
      "$STRIP" -o "$root/bin/${file##*/}" "$file"
      chmod 755 "$root/bin/${file##*/}"
      relocate "$root/bin/${file##*/}"
      ldd "$file" | awk '$2 == "=>" { print $3 }' >>"$scratch/loaded"
      ;;
  esac
done
ln -s docs/package.md "$root/README.md"

# All but the C library comes from the prefix. Those libraries look for each other in their own folder.
prefix="$(realpath "$(grep -m1 /libabsl_base "$scratch/loaded")")"
prefix="${prefix%/lib/*}"
while read -r library; do
  [[ "$(realpath "$library")" == "$prefix"/lib/* ]] || continue
  "$STRIP" -o "$root/lib/${library##*/}" "$library"
  owner "$(realpath "$library")"
done < <(sort -u "$scratch/loaded") >"$scratch/records"
# LLVM is linked statically.
owner "$prefix/lib/libLLVMCore.a" >>"$scratch/records"

printf 'The programs contain or load these packages of conda-forge, whose recipes name their sources.\n\n' \
  >"$root/licenses/README"
for record in $(sort -u "$scratch/records"); do add_license "$record"; done

tar -C "$scratch" --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner --mode=go-w -c xla_lite |
  gzip -n >"$output"
