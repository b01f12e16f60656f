# To be sourced after conda_env.sh. Bazel would download rule sets that a C++ build does
# not need; these stand-ins keep it off the network.

# Writes the stand-ins under the directory $1.
write_offline_rules() {
  local root="$1" rule
  mkdir -p "$root"/rules_cc/cc "$root"/rules_java/{java,toolchains}

  # Only what rules_cc 0.0.9 has, which Bazel 7 gives to a WORKSPACE.
  touch "$root"/rules_cc/{WORKSPACE,BUILD,cc/BUILD}
  printf 'native_cc_common = cc_common\nNativeCcInfo = CcInfo\n' >"$root/rules_cc/cc/native.bzl"
  {
    echo 'load(":native.bzl", "NativeCcInfo", "native_cc_common")'
    printf 'cc_common = native_cc_common\nCcInfo = NativeCcInfo\n'
    for rule in cc_binary cc_import cc_library cc_test cc_toolchain cc_toolchain_suite; do
      printf 'def %s(**kwargs):\n    native.%s(**kwargs)\n' "$rule" "$rule"
    done
  } >"$root/rules_cc/cc/defs.bzl"

  touch "$root"/rules_java/{WORKSPACE,java/BUILD,toolchains/BUILD}
  printf 'def %s():\n    pass\n' rules_java_dependencies rules_java_toolchains \
    >"$root/rules_java/java/repositories.bzl"
  printf 'def local_java_repository(**kwargs):\n    pass\n' \
    >"$root/rules_java/toolchains/local_java_repository.bzl"
  echo 'JDK_BUILD_TEMPLATE = ""' >"$root/rules_java/toolchains/jdk_build_file.bzl"
}

# Adds what MODULE.bazel needs under the directory $1, with the Bazel of the conda prefix $2,
# and prints the flags that select it. Further arguments name more modules to leave empty.
write_offline_modules() {
  local root="$1" prefix="$2" module
  # Bazel's binary is a zip file that holds this one.
  (cd "$root" && "$prefix/lib/jvm/bin/jar" xf "$prefix/bin/bazel-real" platforms/) || return 1
  for module in apple_support buildozer platforms protobuf rules_{cc,java,license,python} zlib "${@:3}"; do
    mkdir -p "$root/$module"
    echo "module(name = \"$module\")" >"$root/$module/MODULE.bazel"
    echo "common --override_module=$module=\"$root/$module\""
  done
  echo 'use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")' \
    >>"$root/platforms/MODULE.bazel"
}

# Prints the path of a bazelrc that selects the stand-ins and the disk cache, for the Bazel
# of the conda prefix $1.
ensure_offline_bazelrc() {
  local root
  root="$1/bazel-$(sha256sum <"${BASH_SOURCE[0]}" | cut -c1-12)"
  if [[ ! -e "$root/bazelrc" ]]; then
    write_offline_rules "$root"
    write_offline_modules "$root" "$1" rules_proto >"$root/bazelrc.$$" || return 1
    cat >>"$root/bazelrc.$$" <<EOF
common --override_repository=rules_cc="$root/rules_cc"
common --override_repository=rules_java_builtin="$root/rules_java"
build --disk_cache="$XLA_LITE_CACHE/disk_cache"
EOF
    mv "$root/bazelrc.$$" "$root/bazelrc"
  fi
  echo "$root/bazelrc"
}
