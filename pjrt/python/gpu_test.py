"""The GPU's kernels under JAX. Set JAX_PLATFORMS=xla_lite_gpu_sim,cpu, or name xla_lite_gpu."""

import jax
import jax.numpy as jnp
import numpy as np
from jax_plugins.xla_lite import gpu_counters
from numpy.testing import assert_allclose, assert_array_equal

rng = np.random.default_rng(0)
cpu = jax.devices("cpu")[0]


def counters():
    return gpu_counters(jax.default_backend())


def test_a_training_step_reuses_its_buffers_and_transfers_nothing():
    def step(weights, x):
        def loss(w):
            return ((jnp.tanh(x @ w[0] + w[1]) @ w[2] - x) ** 2).mean()

        return jax.tree.map(lambda w, g: w - 0.1 * g, weights, jax.grad(loss)(weights))

    start = [rng.normal(size=s).astype(np.float32) / 8 for s in ((32, 64), 64, (64, 32))]
    x = rng.normal(size=(48, 32)).astype(np.float32)
    train = jax.jit(step, donate_argnums=0)
    on_device = jnp.asarray(x)
    weights = jax.block_until_ready(train(jax.device_put(start), on_device))
    addresses = [w.unsafe_buffer_pointer() for w in weights]
    before = counters()
    for _ in range(5):
        weights = train(weights, on_device)
    jax.block_until_ready(weights)
    change = {name: count - before[name] for name, count in counters().items()}

    assert [w.unsafe_buffer_pointer() for w in weights] == addresses
    for name in "bytes_to_device bytes_to_host bytes_copied_for_donation allocations".split():
        assert change[name] == 0, name
    assert change["graph_launches"] == 5
    expected = jax.device_put(start, cpu)
    for _ in range(6):
        expected = jax.jit(step)(expected, jax.device_put(x, cpu))
    for got, want in zip(weights, expected, strict=True):
        assert_allclose(got, want, atol=1e-3)


def test_arrays_move_between_the_gpu_and_the_host():
    x = jnp.arange(12).reshape(3, 4).T
    assert x.device.platform.startswith("xla_lite_gpu")
    assert_array_equal(jax.device_put(jax.device_put(x, cpu) + 1, x.device) - 1, x)
    assert_array_equal(jnp.array(x, copy=True), np.arange(12).reshape(3, 4).T)
    pinned = jax.device_put(x, x.sharding.with_memory_kind("pinned_host"))
    assert_array_equal(jax.device_put(pinned, x.sharding), x)


def test_lapack_runs_on_the_host():
    values = jnp.linalg.svd(jnp.diag(jnp.array([3.0, 4.0])), compute_uv=False)
    assert_allclose(values, [4, 3], rtol=1e-6)
