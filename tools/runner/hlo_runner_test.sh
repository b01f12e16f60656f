#!/bin/bash
# Runs hlo_runner as its users do, and checks exit statuses, messages and files.
set -u
source tools/test_helpers.sh

runner=$PWD/$1
opt=$PWD/$2
cp -L testdata/runner/* "$TEST_TMPDIR"
cd "$TEST_TMPDIR" || exit 1

# expect STATUS TEXT ARGUMENT...: TEXT must be on stdout after a success, which
# leaves stderr empty, and on stderr after a failure.
expect() {
  capture "$1" "$runner" --platform=interpreter "${@:3}"
  if [[ $1 == 0 ]]; then
    [[ ! -s stderr ]] || fail "wrote to stderr"
    has stdout "$2"
  else
    has stderr "$2"
  fi
}

# Usage.
expect 0 "--memory_limit=BYTES" --help
expect 2 "no module was given"
expect 2 "unknown flag --iteration; did you mean 'iterations'?" sub.hlo --iteration=2
expect 2 "--platform: expected cpu|interpreter|gpu|gpu-sim, got 'tpu'" sub.hlo --platform=tpu
expect 2 "--iterations: expected an integer, got 'x'" sub.hlo --iterations=x
expect 2 "--iterations must be at least 1" sub.hlo --iterations=0
expect 2 "--threads must be from 1" sub.hlo --threads=0
expect 2 "--vector_bits: expected 128|256|512" sub.hlo --vector_bits=64
expect 2 "must be at least 0" sub.hlo --rel_error_bound=nan
expect 2 "--input needs a value" sub.hlo --input
expect 2 "take a single module" sub.hlo sub.hlo --output=out.npz

# Modules.
expect 0 "result 0: f32[2,3]" sub.hlo
expect 0 "compile " - <sub.hlo
expect 0 "== sub.hlo" sub.hlo types.hlo
expect 1 "absent.hlo: error: cannot read: No such file" absent.hlo sub.hlo
check grep -q "result 0" stdout
expect 1 ".: error: cannot read: Is a directory" .
expect 1 "<stdin>:1:" - <<<"r = f32[2] ad(f32[2] a)"
expect 1 "<stdin>:1:1: error: abs 'r': expected the shape to be f32[2], got f32[3]" \
  - <<<"r = f32[3] abs(f32[2] a)"
for platform in cpu interpreter gpu-sim; do
  expect 1 "collective-permute" - --platform=$platform \
    <<<"f32[2] collective-permute(f32[2] a), source_target_pairs={{0,1}}"
done
expect 1 "<stdin>: error: " - <<<"f32[1000000,1000000,1000] abs(f32[1000000,1000000,1000] a)"
echo "not a proto" >bad.pb
expect 1 "bad.pb: error: " bad.pb
elided="r = f32[100] constant({...})"
expect 1 "as_serialized_hlo_module_proto" - <<<"$elided"
check grep -q -- --random_elided_constants stderr
expect 0 ", ..., " - --random_elided_constants <<<"$elided"
expect 0 ", 50, " - --print_literals <<<"s32[100] iota(), iota_dimension=0"
mkdir elsewhere && cp sub.hlo elsewhere/moved.hlo
BUILD_WORKING_DIRECTORY=$PWD/elsewhere expect 0 "compile " moved.hlo --output=here.npz
check test -f elsewhere/here.npz

# Inputs, as numpy wrote them. Each holds the same x and y.
difference="f32[2,3] { {-9, -18, -27}, {-36, -45, -54} }"
for input in plain.npz compressed.npz named.npz mixed.npz x_fortran.npy,y_big_endian.npy; do
  expect 0 "$difference" sub.hlo --input=$input
done
expect 0 "input 0: bf16[2] {1.5, -2}" types.hlo --input=types.npz --print_literals
check grep -qF "input 1: s4[2] {-3, 7}" stdout
check grep -qF "input 2: pred[] true" stdout
check grep -qF "input 3: c64[1] {(1, -2)}" stdout
check grep -qF "input 5: f8e5m2[1] {0.5}" stdout
expect 1 "x_fortran.npy: error: the module takes 2 arrays, got 1" sub.hlo --input=x_fortran.npy
expect 1 "parameter 1 (y.2): expected f32[2,3], which is dtype float32, got dtype float64" \
  sub.hlo --input=x_fortran.npy,float64.npy
expect 1 "expected f32[3,2], got f32[2,3]" - --input=x_fortran.npy <<<"abs(f32[3,2] a)"
expect 1 "sub.hlo: error: not a .npy or .npz file" sub.hlo --input=sub.hlo
head -c 140 x_fortran.npy >short.npy
expect 1 "expected 24 bytes, got 12" sub.hlo --input=short.npy,short.npy
head -c 40 x_fortran.npy >short.npy
expect 1 "header is cut short" sub.hlo --input=short.npy,short.npy
LC_ALL=C sed s/shape/shope/ x_fortran.npy >odd.npy
expect 1 "header is malformed" sub.hlo --input=odd.npy,odd.npy
head -c 300 plain.npz >short.npz
expect 1 "short.npz: error: the .npz file is damaged" sub.hlo --input=short.npz
cp plain.npz flipped.npz
printf '\x55' | dd of=flipped.npz bs=1 seek=190 conv=notrunc 2>/dev/null
expect 1 "CRC error" sub.hlo --input=flipped.npz

# named.npz has the members y and x. Each feeds the parameter of its name, whatever else is there.
two() { echo "$1 = f32[2,3] parameter(0) $2 = f32[2,3] parameter(1) ROOT r = subtract($1, $2)"; }
expect 0 "$difference" - --input=named.npz <<<"$(two x.1 other)"
expect 0 "$difference" - --input=named.npz <<<"$(two other y)"
expect 0 "{1, 2, 3}" - --input=named.npz <<<"x = f32[2,3] parameter(0)"
expect 0 "$difference" - --input=named.npz,y_big_endian.npy <<<"$(two x other)"
expect 1 "the member x may be for parameter 0 (x.1) or for" - --input=named.npz <<<"$(two x.1 x.2)"
expect 1 "no member is named like parameter 1 (a), and no parameter like the member y" - \
  --input=named.npz <<<"$(two x a) b = f32[2,3] parameter(2)"
expect 1 "is the second member for parameter" sub.hlo --input=named.npz,named.npz

# Files as people have them.
cp x_fortran.npy "x,1.npy"
expect 0 "$difference" sub.hlo --input=x,1.npy,y_big_endian.npy
"$opt" sub.hlo --output_format=pb --o=SUB.PB && cp SUB.PB sub.binpb
for module in SUB.PB sub.binpb -; do
  expect 0 "$difference" $module --input=plain.npz <SUB.PB
done
expect 0 "$difference" --input=plain.npz <(echo "*** Begin m.txt ***"; cat sub.hlo; echo "*** End m.txt ***")
for prefix in "2026-06-12 10:11:12.123456: I xla/service/dump.cc:512]" "I0612 10:11:12.123456 42 dump.cc:512]"; do
  expect 0 "$difference" - --input=plain.npz < <(sed "s|^|$prefix |" sub.hlo)
done
expect 1 "a Markdown code fence" - < <(echo '```'; cat sub.hlo)
expect 1 "a no-break space" - <<<$'f32[2] abs(f32[2]\xc2\xa0x)'
expect 0 "compile " sub.hlo --output=OUT.NPY --input=plain.npz
check cmp OUT.NPY difference.npy

# What a run reads is not overwritten, but for inputs by results.
ln -s sub.hlo link.hlo
for flag in --output=link.hlo --report=sub.hlo --save=./sub.hlo; do
  expect 1 "would overwrite sub.hlo" sub.hlo $flag
done
expect 1 "would overwrite plain.npz" sub.hlo --input=plain.npz --report=plain.npz
expect 1 "would overwrite difference.npy" sub.hlo --expect=difference.npy --output=difference.npy
cp x_fortran.npy state.npy
expect 0 "compile " - --input=state.npy --output=state.npy <<<"negate(f32[2,3] x)"

# Outputs and comparisons.
expect 0 "compile " sub.hlo --input=plain.npz --output=out.npy
check cmp out.npy difference.npy
expect 0 "compile " types.hlo --input=types.npz --output=out.npz
expect 0 "matches the expected arrays" types.hlo --input=out.npz --expect=types.npz
expect 0 "compile " - --output=empty.npz <<<"() tuple()"
expect 0 "matches" - --expect=empty.npz <<<"() tuple()"
expect 1 "holds one array, but the result has 6" types.hlo --output=several.npy
check test ! -e several.npy
expect 1 "absent/out.npz: error: cannot write" sub.hlo --output=absent/out.npz
expect 1 "6 of 6 elements" sub.hlo --input=plain.npz --expect=x_fortran.npy
check grep -qF "[0,0]: expected 1, got -9" stderr
expect 0 "matches" sub.hlo --input=plain.npz --expect=x_fortran.npy --abs_error_bound=60
# The default bounds follow the narrowest type that the module rounds to.
through() { echo "x = f32[2,3] parameter(0) n = $1[2,3] convert(x) w = f32[2,3] convert(n)
  ROOT r = multiply(w, f32[2,3] constant({{1,1,1},{1,1,1.001}}))"; }
expect 0 "largest relative error 0.001" - --input=x_fortran.npy --expect=x_fortran.npy <<<"$(through bf16)"
expect 1 "1 of 6 elements" - --input=x_fortran.npy --expect=x_fortran.npy <<<"$(through f64)"
expect 1 "the module returns 1 array, got 2" sub.hlo --expect=plain.npz
for flags in --threads=1 --vector_bits=128 "--fast_math --memory_limit=0" --dump_to=dumps/nested; do
  # shellcheck disable=SC2086
  expect 0 "matches interpreter" sub.hlo --platform=cpu --reference_platform=interpreter $flags
done
check test -n "$(ls dumps/nested)"
expect 0 "matches the expected arrays" types.hlo --platform=cpu --input=types.npz --expect=types.npz
expect 1 "no-such-rule" sub.hlo --platform=cpu --disable_rules=no-such-rule
expect 0 "compile " sub.hlo --seed=1 --output=seed.npz
expect 0 "matches" sub.hlo --seed 1 --expect=seed.npz
expect 1 "differs" sub.hlo --seed=2 --expect=seed.npz
expect 0 "median of 3" sub.hlo --iterations=3 --report=report.json
check grep -qE '^  "run_ms": \[[0-9.e-]+, [0-9.e-]+, [0-9.e-]+\],$' report.json
check test -z "$(find . -name '*.partial-*')"

# The flags of XLA's run_hlo_module.
expect 0 "matches interpreter" sub.hlo --platform=CPU --reference_platform=Interpreter --run_reference_hlo_passes=false
expect 0 "result 0" sub.hlo --reference_platform= --input_format=hlo --use_large_float_range
expect 0 "{0, 0, 0}" sub.hlo --random_init_input_literals=false
expect 2 "only the interpreter runs a module without passes" sub.hlo --platform=cpu --run_test_hlo_passes=false
for literals in run.pb run.pbtxt; do
  check "$runner" sub.hlo --seed=5 --output=five.npz --output_literals_file=$literals >/dev/null
  expect 0 "matches" sub.hlo --input_literals_file=$literals --expect=five.npz
done
head -c 20 run.pb >cut.pb
expect 1 "not a RunHloModuleLiterals" sub.hlo --input_literals_file=cut.pb

# Arrays of bounded dynamic shapes come and go at their real sizes.
echo 'ENTRY m { x = f32[<=5,3] parameter(0)  ROOT y = f32[<=10,3] concatenate(x, x), dimensions={0} }' >bounded.hlo
for platform in cpu gpu-sim; do
  expect 0 "f32[4,3]" bounded.hlo --input=five.npz --platform=$platform --reference_platform=interpreter
done
sed -i 's/<=5/<=1/; s/<=10/<=2/' bounded.hlo
expect 1 "f32[2,3], which does not fit f32[<=1,3]" bounded.hlo --input=five.npz

# Profiles.
expect 0 "fusion: f32[2,3] subtract; lines 6" sub.hlo --platform=cpu --profile --trace=trace.json
check grep -qE '^\{"ph":"X",.*"name":"f32\[2,3\] subtract",.*"flops":6,"bytes":72\}\}$' trace.json
expect 1 "only the cpu platform can profile" sub.hlo --profile

# Saved executables and the cache.
check "$runner" sub.hlo --save=sub.xlx
check "$runner" sub.xlx --reference_platform=interpreter >/dev/null
expect 0 "matches" sub.xlx --seed=1 --expect=seed.npz
head -c 300 sub.xlx >cut.xlx
expect 1 "cut.xlx: error: the saved executable is damaged" cut.xlx
expect 1 "cannot be saved" sub.hlo --save=never.xlx
expect 2 "runs nothing" sub.hlo --save=never.xlx --output=never.npz
for _ in made found; do
  expect 0 "matches interpreter" sub.hlo --platform=cpu --cache_dir=cache --reference_platform=interpreter
  check test "$(find cache -type f | wc -l)" = 1
done

# GPUs.
CUDA_VISIBLE_DEVICES='' expect 1 "sub.hlo: error: the NVIDIA driver " sub.hlo --platform=gpu
check grep -qF "gpu-sim runs the same kernels" stderr
expect 2 "--gpu_arch: expected sm_80|sm_90" sub.hlo --gpu_arch=sm_70
XLA_LITE_CUDA_DIR=elsewhere expect 1 "XLA_LITE_CUDA_DIR is elsewhere" sub.hlo --platform=gpu-sim
expect 0 "matches interpreter" sub.hlo --platform=gpu-sim --gpu_arch=sm_90 \
  --reference_platform=interpreter --iterations=2 --report=report.json
# One run reads two arrays of 24 bytes and writes a third, each within one sector.
check grep -qE '"registers": [1-9][0-9]*, "spill_bytes": 0, "bytes_requested": 72,' report.json

finish
