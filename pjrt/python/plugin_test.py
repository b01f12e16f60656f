"""What JAX's users rely on besides values. pjrt/python/test.sh runs it with the wheel installed."""

import os
import subprocess
import sys

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.experimental import io_callback, serialize_executable
from jax.experimental.layout import Format, Layout


def python(code, **environment):
    command = [sys.executable, "-W", "ignore", "-c", "import os, jax, jax.numpy as jnp\n" + code]
    done = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def growth_in_megabytes(setup, step, warm, count):
    """In a process of its own, whose heap no other test has shaped."""
    code = f"""
{setup}
sizes = []
for steps in ({warm}, {count}):
    for i in range(steps):
        {step}
    sizes.append(int(open("/proc/self/statm").read().split()[1]) * 4096)
print(sizes[1] - sizes[0])
"""
    return int(python(code)) / 1e6


@pytest.mark.parametrize("switch", ["0", "1"])
def test_the_switch_picks_the_back_end(switch):
    version = python("print(jax.devices()[0].client.platform_version)", XLA_LITE=switch)
    assert ("xla_lite" in version) == (switch == "1")


@pytest.mark.parametrize("dtype", ["int4", "bool", "bfloat16", "float32", "complex64"])
def test_a_strided_array_comes_back(dtype):
    x = (np.arange(60) % 7).astype(jnp.dtype(dtype)).reshape(3, 4, 5).transpose(2, 0, 1)[::-2]
    np.testing.assert_array_equal(jax.jit(lambda x: x[::-1])(x), x[::-1])


def test_a_layout_changes_memory_and_not_values():
    x = np.arange(6, dtype="f").reshape(2, 3)
    columns = Format(Layout((1, 0)), jnp.zeros(()).sharding)
    y = jax.jit(lambda x: x + 1, out_shardings=columns)(x)
    assert y.format.layout.major_to_minor == (1, 0)
    np.testing.assert_array_equal(y * 2, (x + 1) * 2)


def test_donation_reuses_memory_unless_it_is_also_read():
    add = jax.jit(lambda x, y: x + y[::-1], donate_argnums=0)
    x = jnp.arange(1000.0) + 0
    address = x.unsafe_buffer_pointer()
    y = add(x, jnp.zeros(1000))
    assert y.unsafe_buffer_pointer() == address
    np.testing.assert_array_equal(add(y, y), np.full(1000, 999))


def test_callbacks_keep_their_order_and_their_exceptions():
    seen = []

    def note(i):
        seen.append(int(i))
        if i == 3:
            raise ValueError("three")

    with pytest.raises(Exception, match="three"):
        jax.lax.fori_loop(0, 9, lambda i, _: io_callback(note, None, i), None)
        jax.effects_barrier()
    assert seen == [0, 1, 2, 3]


def test_an_error_names_the_target_and_the_users_line():
    with pytest.raises(jax.errors.JaxRuntimeError, match=r"(?s)nowhere.*plugin_test.py:\d+"):
        jax.jit(lambda x: jax.ffi.ffi_call("nowhere", x)(x))(jnp.ones(3))


def test_a_misspelled_option_is_refused():
    jax.jit(jnp.sin, compiler_options={"xla_embed_ir_in_executable": True})(1.0)
    with pytest.raises(jax.errors.JaxRuntimeError, match="fast_maths"):
        jax.jit(jnp.sin, compiler_options={"fast_maths": True})(1.0)


def test_asking_for_a_gpus_stream_is_an_exception():
    from jax.experimental.buffer_callback import buffer_callback

    def callback(context, out, x):
        np.asarray(out)[...] = 0
        with pytest.raises(jax.errors.JaxRuntimeError):
            _ = context.stream
        np.asarray(out)[...] = 1

    assert buffer_callback(callback, jax.ShapeDtypeStruct((), "f"))(0.0) == 1


def test_a_serialized_program_with_lapack_runs():
    x = np.diag(np.arange(20, dtype="f"))
    saved = serialize_executable.serialize(jax.jit(jnp.linalg.eigvalsh).lower(x).compile())
    loaded = serialize_executable.deserialize_and_load(*saved, execution_devices=jax.devices()[:1])
    np.testing.assert_array_equal(loaded(x), np.arange(20))


def test_a_child_of_fork_computes_and_exits():
    code = """
f = jax.jit(lambda x: (x @ x).sum())
x = jnp.ones((512, 512))
f(x).block_until_ready()
if os.fork() == 0:
    os._exit(int(float(f(x)) != 512**3))
print(os.wait()[1])
f(x)  # Still running at exit.
"""
    assert python(code) == "0"


def test_calls_leave_memory_flat():
    setup = "f, x = jax.jit(lambda x: x + 1), jnp.zeros(100)"
    assert growth_in_megabytes(setup, "x = f(x)", 10_000, 100_000) < 1


def test_dropped_programs_leave_memory_flat():
    setup = """
d, x = jax.devices()[0], jnp.ones(8)
# One in ten needs LLVM.
texts = [jax.jit(f).lower(x).as_text() for f in [jnp.negative] * 9 + [jnp.sin]]
"""
    step = "d.client.compile_and_load(texts[i % 10], [d]).execute([x])[0].block_until_ready()"
    assert growth_in_megabytes(setup, step, 1000, 5000) < 2
