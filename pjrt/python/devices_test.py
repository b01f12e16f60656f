"""Programs on several devices of one process. Set JAX_NUM_CPU_DEVICES=4."""

import threading

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import P, lax
from jax.experimental import serialize_executable
from jax.sharding import Mesh, NamedSharding
from numpy.testing import assert_allclose, assert_array_equal

mesh = Mesh(np.array(jax.devices()[::-1]).reshape(2, 2), ("a", "b"))
x = np.arange(64, dtype=np.float32).reshape(8, 8)


def put(array, *spec):
    return jax.device_put(array, NamedSharding(mesh, P(*spec)))


def per_device(f, **options):
    specs = P(("a", "b"))
    return jax.jit(jax.shard_map(f, mesh=mesh, in_specs=specs, out_specs=specs, **options))


def test_a_stencil_exchanges_only_halos():
    def smooth(a):
        return a.at[1:-1].get() + jnp.pad(a[2:-1], ((1, 0), (0, 0)))

    big = np.tile(x, (8, 1))
    f = jax.jit(lambda a: jnp.pad(smooth(a), ((1, 1), (0, 0))))
    assert_array_equal(f(put(big, ("a", "b"))), f(big))
    text = f.lower(put(big, ("a", "b"))).compile().as_text()
    assert "collective-permute" in text and "all-gather" not in text


def test_a_shard_map_over_one_axis_leaves_the_other_to_the_compiler():
    def body(block):
        return lax.psum(block @ x, "a") + lax.axis_index("a")

    f = jax.shard_map(body, mesh=mesh, in_specs=P("a"), out_specs=P("a"), axis_names={"a"})
    total = (x[:4] + x[4:]) @ x
    assert_allclose(jax.jit(f)(put(x, "a", "b")), np.concatenate([total, total + 1]))


def test_a_batch_of_factorizations_is_divided():
    batch = put(np.stack([x / 64 + (9 + i) * np.eye(8, dtype=np.float32) for i in range(4)]), "a")
    assert_allclose(jnp.linalg.inv(batch), np.linalg.inv(batch), atol=1e-6)
    assert "all-gather" not in jax.jit(jnp.linalg.inv).lower(batch).compile().as_text()


def test_keys_follow_their_seeds():
    seeds = put(np.arange(8, dtype=np.uint32), "a")
    assert jax.jit(jax.vmap(jax.random.key))(seeds).sharding.spec == P("a")


def test_a_loop_leaves_its_sum_unreduced_until_the_end():
    explicit = jax.make_mesh((4,), ("i",), axis_types=(jax.sharding.AxisType.Explicit,))

    def gram(a):
        def product(b):
            return jnp.dot(b.T, b, out_sharding=P(unreduced={"i"}))

        total = lax.fori_loop(1, 5, lambda k, t: t + product(a * k), product(a))
        return jax.reshard(total, P())

    with jax.set_mesh(explicit):
        rows = jax.device_put(x, P("i"))
        compiled = jax.jit(gram).lower(rows).compile()
        assert_array_equal(compiled(rows), 31 * x.T @ x)
    assert compiled.as_text().count(" all-reduce(") == 1


def test_a_callback_outside_shard_map_runs_once_on_the_whole():
    seen = []

    def double(a):
        seen.append(a.shape)
        return 2 * np.asarray(a)

    assert_array_equal(jax.jit(lambda a: jax.pure_callback(double, a, a) + a)(put(x, "a")), 3 * x)
    assert seen == [(8, 8)]


def test_one_devices_exception_ends_the_others():
    def check(block):
        if block[0, 0] == 32:
            raise ValueError("the third block")
        return block

    f = per_device(lambda b: lax.psum(jax.pure_callback(check, b, b), "a"), check_vma=False)
    with pytest.raises(jax.errors.JaxRuntimeError, match="the third block"):
        f(x).block_until_ready()
    assert_array_equal(per_device(lambda b: b + 1)(x), x + 1)


def test_threads_may_launch_at_once():
    f = per_device(lambda b: lax.ppermute(b, "a", [(0, 1), (1, 0)]))
    results = {}

    def work(i):
        y = x + i
        for _ in range(100):
            y = f(y)
        results[i] = np.asarray(y)

    threads = [threading.Thread(target=work, args=(i,)) for i in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    for i in range(3):
        assert_array_equal(results[i], x + i)


def test_shards_are_donated():
    y = put(x, "a", "b") + 0
    before = [shard.data.unsafe_buffer_pointer() for shard in y.addressable_shards]
    y = jax.jit(lambda a: a - a.mean(), donate_argnums=0)(y)
    assert [shard.data.unsafe_buffer_pointer() for shard in y.addressable_shards] == before


def test_a_serialized_executable_keeps_its_shardings():
    y = put(x, None, "b")
    stored = serialize_executable.serialize(jax.jit(lambda a: a.T @ a).lower(y).compile())
    loaded = serialize_executable.deserialize_and_load(
        *stored, execution_devices=mesh.devices.flat[:].tolist()
    )
    assert_array_equal(loaded(y), x.T @ x)
