#!/usr/bin/env bash
# Copies this project out of the checkout, and builds it as its authors would: with plain
# Bazel, and no build flag of xla_lite's .bazelrc.
#
#   bzlmod     MODULE.bazel, a git URL, the system's GCC, the libraries that xla_lite installs
#   workspace  WORKSPACE, a local path, clang, the project's own libraries
#   bazel9     MODULE.bazel on Bazel 9, which loads and analyses every public target
#
# Usage: test.sh [bzlmod] [workspace] [bazel9]
set -euo pipefail

checkout="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)"
source "$checkout/bazel/conda_env.sh"
source "$checkout/bazel/offline_rules.sh"
prefix="$(ensure_environment "$checkout/environment.yml")"
own_libraries="$(ensure_environment "$checkout/examples/consumer/own_libraries/environment.yml")"
offline="$(ensure_offline_bazelrc "$prefix")"
unset CC XLA_LITE_PREFIX
scratch="$(mktemp -d)"
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

bazel() {
  JAVA_HOME="$prefix/lib/jvm" "$prefix/bin/bazel-real" --output_user_root="$prefix/share/bazel" \
    --output_base="$PWD.out" --nohome_rc --bazelrc="$offline" --bazelrc="$PWD.bazelrc" "$@"
}

# Makes a repository of the working tree, with its uncommitted changes.
snapshot() {
  git init -q "$scratch/xla_lite"
  git -C "$checkout" --git-dir="$scratch/xla_lite/.git" add --all
  git -C "$scratch/xla_lite" -c user.name=test -c user.email=test@localhost commit -qm Snapshot
  git -C "$scratch/xla_lite" checkout -q .
}

# Enters a new copy of the project, named $1, whose builds get the remaining flags.
enter_copy() {
  cp -r "$scratch/xla_lite/examples/consumer" "$scratch/$1"
  cd "$scratch/$1"
  ln -s "$own_libraries" own_libraries/prefix
  trap 'bazel shutdown' EXIT
  printf 'common %s\n' "${@:2}" --noshow_progress --test_output=errors >"$PWD.bazelrc"
  grep '^startup' "$checkout/.bazelrc" >>"$PWD.bazelrc" # A lighter JVM.
  # With one PATH for all, the disk cache serves later runs.
  echo "build --incompatible_strict_action_env" >>"$PWD.bazelrc"
  # The sandbox would hide environments that are under /tmp.
  echo "build --noincompatible_sandbox_hermetic_tmp" >>"$PWD.bazelrc"
  # A project may be strict with its own files, which include our headers.
  echo "build --per_file_copt=.*,-external/.*@-Wall,-Werror" >>"$PWD.bazelrc"
}

# These three succeed if they find a trace of LLVM.
llvm_is_fetched() { compgen -G "$PWD.out/external/*xla_lite_llvm" >/dev/null; }
llvm_is_installed() { compgen -G "$(realpath "$PWD".out/external/*xla_lite_"$1"/include/"$1")/../llvm" >/dev/null; }
llvm_is_linked() {
  [[ -f "$1" ]] || fail "$1 was not built"
  grep -qa -e _ZN4llvm -e libLLVM "$1"
}

public_targets() {
  bazel query 'attr(visibility, "//visibility:public", @xla_lite//...)'
}

check_parser() {
  local message
  bazel build //:parse
  [[ "$(bazel-bin/parse <layer.hlo | tail -1)" == maximum ]] || fail "parse gave the wrong root"
  message="$(sed 's/relu = f32\[3\]/relu = f32[4]/' layer.hlo | bazel-bin/parse 2>&1)" && fail "parse took a wrong shape"
  [[ "$message" == "<stdin>:9:8: error: "* ]] || fail "parse said: $message"
  if llvm_is_fetched || llvm_is_linked bazel-bin/parse; then fail "the parser needs LLVM"; fi
  bazel build --nobuild //:opt //:idempotent_abs_test @xla_lite//service:saved_executable
  if llvm_is_fetched; then fail "passes or saved executables need LLVM"; fi
}

check_the_rest() {
  local message
  bazel build --keep_going //:all # `bazel test` leaves a cached test's binary in the cache.
  bazel test --keep_going //:all
  llvm_is_fetched && llvm_is_linked bazel-bin/service_test || fail "the checks for LLVM miss it in the service"
  if llvm_is_linked bazel-bin/opt; then fail "hlo_opt_binary links LLVM"; fi
  if llvm_is_linked bazel-bin/layer_test; then fail "hlo_library links LLVM"; fi

  cp idempotent_abs.hlo "$scratch/golden"
  sed -i 's/ROOT once/ROOT outdated/' idempotent_abs.hlo
  message="$(bazel test //:idempotent_abs_test 2>&1)" && fail "an outdated golden file passed"
  [[ "$message" == *"bazel run //:idempotent_abs_test -- --update"* ]] || fail "the golden test said: $message"
  bazel run //:idempotent_abs_test -- --update
  cmp idempotent_abs.hlo "$scratch/golden" || fail "--update did not restore the golden file"
}

# With the project's libraries, nothing may reach ours.
check_substitution() {
  local reached message
  reached="$(bazel cquery --config=own_libraries 'deps(//:all)')"
  grep -q '^//own_libraries:protoc ' <<<"$reached" || fail "the project's protoc is not used"
  if grep -E 'xla_lite_(absl|gtest|protobuf)//' <<<"$reached"; then fail "a replaced library is still used"; fi
  message="$(bazel build --nobuild --@xla_lite//third_party:absl=//own_libraries:absl //:service_test 2>&1)" &&
    fail "our protobuf was mixed with another Abseil"
  [[ "$message" == *"also set //third_party:protobuf"* ]] || fail "with Abseil alone, Bazel said: $message"
}

# A header of Abseil is in the target of its own name, or else in one of these few.
check_absl_targets() {
  local target
  for target in $(git -C "$scratch/xla_lite" grep -ho '^#include "absl/.*"' '*.h' '*.cc' ':!examples' | sed -E '
    s,.*"(absl/.*)/(.*)\.h",//\1:\2,
    /:(cord|str_format)$/! s,/(strings|synchronization|time):.*,/\1:\1,
    s/base:(attributes|macros|optimization|thread_annotations)/base:core_headers/' | sort -u); do
    grep -qF "\"$target\"" "$scratch/xla_lite/third_party/dependencies.bzl" || fail "ABSL_TARGETS lacks $target"
  done
}

# The page's examples are lines of this project, but for the last, which needs Abseil's own build.
check_page() {
  local project="$checkout/examples/consumer"
  if awk '/^```/ { code = !code; next } code && /ABSL_TARGETS/ { exit } code' "$checkout/docs/bazel.md" |
    grep -vxF -f <(cat "$project"/{.bazelrc,BUILD,MODULE.bazel,WORKSPACE}); then
    fail "docs/bazel.md shows lines that the project lacks"
  fi
}

bzlmod() {
  enter_copy bzlmod --enable_bzlmod --noenable_workspace --repo_env=CC=gcc
  rm WORKSPACE
  sed -i -e s/local_path_override/git_override/ -e "s|path = .*|remote = \"file://$scratch/xla_lite\", \
commit = \"$(git -C "$scratch/xla_lite" rev-parse HEAD)\",|" MODULE.bazel

  check_parser
  if llvm_is_installed absl; then fail "the parser's environment has LLVM"; fi
  # The parser has shown that the sandbox works, which adds a third to the time.
  echo "build --strategy=CppCompile=local" >>"$PWD.bazelrc"
  check_the_rest
  llvm_is_installed llvm || fail "the check for LLVM misses it in its environment"
  bazel build $(public_targets)
  bazel run @xla_lite//tools:hlo_runner -- "$checkout/testdata/examples/transformer.hlo" --reference_platform=interpreter
  check_substitution
}

workspace() {
  enter_copy workspace --noenable_bzlmod --repo_env=CC="$prefix/bin/clang" --repo_env=XLA_LITE_PREFIX="$prefix"
  rm MODULE.bazel
  sed -i "s|\.\./\.\.|$scratch/xla_lite|" WORKSPACE
  # The project's GoogleTest is not free of warnings.
  echo "build --copt=--system-header-prefix=gtest/" >>"$PWD.bazelrc"
  # All but the last line only save time. A precompiled header records Abseil's files by absolute
  # paths, which Bazel refuses to see in a dependency file.
  cat >>"$PWD.bazelrc" <<EOF
build --define=xla_lite_precompile=true
build --copt=-MMD --copt=--system-header-prefix=absl/ --copt=-Wno-unused-command-line-argument
build --strategy=CppCompile=local --strategy=CppPrecompile=local
build --config=own_libraries
EOF

  check_parser
  check_the_rest
  local loaded
  loaded="$(ldd bazel-bin/service_test | awk '$1 ~ /^lib(absl_|protobuf|gtest|gmock)/ { print $3 }' | xargs realpath)"
  if grep -v "^$(realpath "$own_libraries")/" <<<"$loaded"; then fail "a replaced library is still loaded"; fi

  sed -i '$d' "$PWD.bazelrc"
  bazel build --nobuild $(public_targets)
  check_substitution
}

bazel9() {
  local libraries="$prefix" rules="$scratch/rules"
  prefix="$(ensure_environment "$checkout/examples/consumer/bazel9/environment.yml")"
  offline="$scratch/bazel9.modules"
  mkdir -p "$rules/rules_cc/cc"
  write_offline_modules "$rules" "$prefix" rules_shell >"$offline"
  touch "$rules/rules_cc/cc/BUILD"
  cp "$checkout/examples/consumer/bazel9/cc_rules.bzl" "$rules/rules_cc/cc/defs.bzl"
  # Bazel's own tools for tests load this.
  mkdir "$rules/rules_shell/shell"
  touch "$rules/rules_shell/shell/BUILD"
  printf 'def sh_binary(name, **_):\n    native.filegroup(name = name)\n' >"$rules/rules_shell/shell/sh_binary.bzl"
  # With nothing loaded for it, a rule that has left Bazel is an error.
  enter_copy bazel9 --lockfile_mode=off --incompatible_autoload_externally= --repo_env=XLA_LITE_PREFIX="$libraries"
  rm WORKSPACE
  sed -i "s|\.\./\.\.|$scratch/xla_lite|" MODULE.bazel
  sed -i /sandbox_hermetic_tmp/d "$PWD.bazelrc"
  bazel build --nobuild //:all $(public_targets)
}

snapshot
check_absl_targets
check_page
for mode in ${*:-bzlmod workspace bazel9}; do
  [[ "$mode" =~ ^(bzlmod|workspace|bazel9)$ ]] || fail "usage: test.sh [bzlmod] [workspace] [bazel9]"
  ("$mode")
  echo "$mode: passed after $SECONDS s"
done
