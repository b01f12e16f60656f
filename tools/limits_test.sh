#!/bin/bash
# Checks what docs/limits.md promises, through the tools.
set -u
source tools/test_helpers.sh

opt=$PWD/$1
runner=$PWD/$2
bomb=$PWD/testdata/runner/bomb.npz
cd "$TEST_TMPDIR" || exit 1

# expect STATUS TEXT COMMAND...: TEXT is on stdout after a success, and else on stderr.
expect() {
  capture "$1" "${@:3}"
  [[ -z $2 ]] || has "$( (($1 == 0)) && echo stdout || echo stderr)" "$2"
}

# under ULIMIT_OPTION KIB COMMAND...
under() { (ulimit "$1" "$2" && exec "${@:3}"); }

# Sanitizers reserve more address space than any limit allows, and enlarge stack frames.
under -v 500000 "$runner" --help &>/dev/null && sanitized=0 || sanitized=1

# repeat COUNT TEXT: in TEXT, @ is the count from 1 and ~ the count from 0.
repeat() {
  awk -v n="$1" -v text="$2" 'BEGIN {
    gsub("@", "\001@\001", text); gsub("~", "\001~\001", text); k = split(text, part, "\001")
    for (i = 1; i <= n; ++i) for (j = 1; j <= k; ++j)
      printf "%s", part[j] == "@" ? i : part[j] == "~" ? i - 1 : part[j]
  }'
}

# works STACK_KIB RESULT FILE: the text becomes a proto, and that runs on both platforms.
works() {
  local stack=$(($1 << 3 * sanitized))
  expect 0 "" under -s $stack "$opt" "$3" --output_format=pb --o=works.pb
  for platform in interpreter cpu; do
    expect 0 "$2" under -s $stack "$runner" works.pb --platform=$platform --threads=1
  done
}

# The first lines of an entry computation, whose $1 is {0, 1, 2, 3} but cannot be folded.
start() {
  echo "ENTRY main { p = u32[4] parameter(0) eight = u32[4] constant({8, 8, 8, 8})
    one = u32[4] constant({1, 1, 1, 1}) count = u32[4] iota(), iota_dimension=0
    zero = u32[4] divide(p, eight) $1 = u32[4] add(zero, count)"
}

# A chain of 100,000 instructions, on a stack that has no room to recurse along it.
{
  echo "flip { x = u32[4] parameter(0) ROOT y = u32[4] not(x) }"
  start a0
  repeat 12500 "s@ = u32[4] add(a~, one) a@ = u32[4] maximum(s@, p)\n"
  echo "b0 = u32[4] minimum(a12500, count)"
  repeat 12500 "t@ = (u32[4], u32[4]) tuple(p, b~) b@ = get-tuple-element(t@), index=1\n"
  echo "c0 = u32[4] add(b12500, one)"
  repeat 12500 "r@ = u32[2,2] reshape(c~) c@ = u32[4] reshape(r@)\n"
  echo "d0 = u32[4] add(c12500, one)"
  repeat 25000 "d@ = u32[4] call(d~), to_apply=flip\n"
  echo "}"
} >chain.hlo
works 512 "u32[4] {2, 3, 4, 5}" chain.hlo

# A tuple of 10,000 elements as a parameter, a loop's state and the result.
arrays=$(repeat 10000 ", u32[]")
cat >tuple.hlo <<END
more { s = (u32[]$arrays) parameter(0) i = get-tuple-element(s), index=0
  n = u32[] constant(20) ROOT r = compare(i, n), direction=LT }
step { s = (u32[]$arrays) parameter(0) i = get-tuple-element(s), index=0
  one = u32[] constant(1) j = add(i, one)
  $(repeat 10000 "x@ = get-tuple-element(s), index=@ y@ = maximum(x@, j)\n")
  ROOT t = tuple(j$(repeat 10000 ", y@")) }
ENTRY main { p = (u32[]$arrays) parameter(0) ROOT w = while(p), condition=more, body=step }
END
works 512 "result 10000: u32[] 20" tuple.hlo

# A constant of 100 MB.
{
  echo "c = s64[12500,1000] constant({"
  repeat 12500 "{$(repeat 999 1,)@},\n"
  echo "}) ROOT s = s64[1,2] slice(c), slice={[12499:12500], [998:1000]}"
} >constant.hlo
works 512 "{ {1, 12500} }" constant.hlo
rm constant.hlo works.pb

# At each limit a module works, and just past it the module is refused.
nested_tuple() { echo "p = $(repeat "$1" "(")u32[]$(repeat "$1" ")") parameter(0)"; }
of_rank() { echo "abs(f32[$(repeat $(($1 - 1)) 1,)2] p)"; }
nested_calls() {
  echo "f0 { x = u32[4] parameter(0) ROOT y = add(x, x) }"
  repeat "$1" "f@ { x = u32[4] parameter(0) ROOT y = call(x), to_apply=f~ }\n"
  echo "$(start x) ROOT y = call(x), to_apply=f$1 }"
}
nested_tuple 64 >edge.hlo && works 512 "result 0: u32[]" edge.hlo
expect 1 "tuples nest more than 64 deep" "$opt" <(nested_tuple 65)
expect 1 "nested more than 128 deep" "$opt" <(nested_tuple 100000)
of_rank 256 >edge.hlo && works 512 "1,1,2]" edge.hlo
expect 1 "may have 256 dimensions" "$opt" <(of_rank 257)
nested_calls 999 >edge.hlo && works 8192 "{0, 2, 4, 6}" edge.hlo
expect 1 "calls nest more than 1000 deep" "$runner" <(nested_calls 1000)
expect 0 "" "$opt" - <<<"s8[536870912,1073741824] parameter(0)"
expect 1 "the limit is 2^59 bytes" "$opt" - <<<"s8[536870913,1073741824] parameter(0)"
expect 1 "does not fit in 64 bits" "$opt" - <<<"s8[0,4294967296,4294967296] parameter(0)"
for file in long.hlo long.pb; do
  truncate -s 2G $file
  expect 1 "$file: error: the file is larger than the limit of 2147483647 bytes" "$opt" $file
  rm $file
done
truncate -s 3G long.npy
expect 1 "larger than the limit of 2147483651" "$runner" - --input=long.npy <<<"abs(f32[] p)"
rm long.npy

# Memory. `needs_temporary N` takes and returns N floats, and holds N squared.
needs_temporary() {
  echo "less { a = f32[] parameter(0) b = f32[] parameter(1) ROOT c = compare(a, b), direction=LT }
    ENTRY main { p = f32[$1] parameter(0) b = f32[$1,$1] broadcast(p), dimensions={1}
    f = f32[$(($1 * $1))] reshape(b) s = sort(f), dimensions={0}, to_apply=less
    ROOT r = f32[$1] slice(s), slice={[0:$1]} }"
}
for platform in interpreter cpu gpu-sim; do
  expect 1 "out of memory: " "$runner" --platform=$platform - <<<"abs(f32[500000,500000] p)"
  expect 1 "out of memory: " "$runner" --platform=$platform <(needs_temporary 500000)
done
if ((!sanitized)); then
  small() { under -v 500000 "$runner" --threads=1 "$@"; }
  for platform in interpreter cpu gpu-sim; do
    expect 1 "ulimit -v allows 512000000" small --platform=$platform - <<<"abs(f32[70000000] p)"
    expect 1 "ulimit -v allows 512000000" small --platform=$platform <(needs_temporary 12000)
  done
  expect 1 "more than the 4 bytes of data" small - --input="$bomb" <<<"abs(f32[] p)"
fi

# A limit on the size of files fails a write as a full disk does.
echo "abs(f32[100000] p)" >wide.hlo
for command in "$opt chain.hlo --o=out" "$runner wide.hlo --output=out"; do
  read -ra command <<<"$command"
  echo old >out
  expect 1 "out: error: cannot write" under -f 16 "${command[@]}"
  check test -z "$(find . -name '*.partial-*')"
  check test "$(cat out)" = old
done
to_full_stdout() { "$@" >/dev/full; }
expect 1 "<stdout>: error: cannot write" to_full_stdout "$opt" wide.hlo
expect 1 "<stdout>: error: cannot write" to_full_stdout "$runner" wide.hlo

# A proto's names may hold any byte. These replace placeholders of their own length.
"$opt" - --output_format=pb <<<"HloModule MODULEMODULE
  ENTRY main { p = f32[4] parameter(0) ROOT SORTSORT = f32[4] sort(p), dimensions={0},
  to_apply={ a = f32[] parameter(0) b = f32[] parameter(1) c = compare(a, b), direction=LT } }" |
  LC_ALL=C sed 's|MODULEMODULE|../../escape|; s|SORTSORT|x"}];\\<y|' >names.pb
expect 0 'label="x______y\n' "$opt" names.pb --output_format=dot
mkdir -p a/b
expect 0 "" "$runner" names.pb --dump_to=a/b/dumps --trace=trace.json
check grep -qF '"instruction":"x______y"' trace.json
check test -n "$(ls a/b/dumps)"
check test -z "$(find . -name '*escape*' -not -path './a/b/dumps/*')"

finish
