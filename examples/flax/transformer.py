"""One training step of a small language model in flax, to export with export_jax.py."""

from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp
import optax

VOCABULARY, WIDTH, HEADS, LAYERS, LENGTH, BATCH = 256, 64, 4, 2, 32, 8


class Transformer(nn.Module):
    @nn.compact
    def __call__(self, tokens: jax.Array) -> jax.Array:
        x = nn.Embed(VOCABULARY, WIDTH)(tokens) + nn.Embed(LENGTH, WIDTH)(jnp.arange(LENGTH))
        mask = nn.make_causal_mask(tokens)
        for _ in range(LAYERS):
            # A bias of the keys has a gradient of zero, so its updates would be rounding noise.
            attention = nn.MultiHeadDotProductAttention(HEADS, use_bias=False)
            x += attention(nn.LayerNorm()(x), mask=mask)
            hidden = nn.gelu(nn.Dense(4 * WIDTH)(nn.LayerNorm()(x)), approximate=False)
            x += nn.Dropout(0.1, deterministic=False)(nn.Dense(WIDTH)(hidden))
        return nn.Dense(VOCABULARY)(nn.LayerNorm()(x))


model = Transformer()
optimizer = optax.chain(optax.clip_by_global_norm(1.0), optax.sgd(0.1, momentum=0.9))


def train_step(weights: Any, state: Any, text: jax.Array, key: jax.Array) -> Any:
    def loss(weights: Any) -> jax.Array:
        logits: Any = model.apply(weights, text[:, :-1], rngs={"dropout": key})
        return jnp.mean(optax.softmax_cross_entropy_with_integer_labels(logits, text[:, 1:]))

    value, gradients = jax.value_and_grad(loss)(weights)
    updates, state = optimizer.update(gradients, state, weights)
    return optax.apply_updates(weights, updates), state, value


def arguments() -> tuple[Any, ...]:
    weights_key, text_key, dropout_key = jax.random.split(jax.random.key(0), 3)
    text = jax.random.randint(text_key, (BATCH, LENGTH + 1), 0, VOCABULARY)
    weights = model.init(weights_key, text[:, :-1])
    return weights, optimizer.init(weights), text, dropout_key
