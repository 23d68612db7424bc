"""Bagged extreme learning machines (Huang, Zhu and Siew, 2006), as stacked arrays.

Activations are float32, for speed. Every sum is float64: in float32 the Gram matrix would lose the
small singular values that a wide, smooth layer depends on, and processors would round differently.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from elmgrove.learning.activations import ACTIVATE
from elmgrove.parallel import spread

BLOCK = 25  # networks that share a task and a random stream, whatever the number of workers
STEP_VALUES = 150_000  # activations held at once: few enough to stay in the cache
STEP_ROWS = 4096
# Damping, as a share of the Gram matrix's trace, that lies above float32 noise and below real
# structure. It yields the minimum-norm fit of a rank-deficient layer without an SVD.
NOISE_FLOOR = 1e-13


@dataclass(frozen=True)
class Recipe:
    networks: int
    sample: float
    hidden: int
    activation: str
    ridge: float = 0.0  # penalty on squared output weights, per drawn row

    def drawn(self, rows: int) -> int:
        return max(1, int(self.sample * rows + 1e-9))


@dataclass(frozen=True)
class Networks:
    weights: np.ndarray  # networks x (inputs, then the bias) x neurons
    readout: np.ndarray  # networks x neurons
    activation: str

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def inputs(self) -> int:
        return self.weights.shape[1] - 1

    def select(self, chosen: np.ndarray) -> "Networks":
        return Networks(self.weights[chosen], self.readout[chosen], self.activation)

    def outputs(self, X: np.ndarray, jobs: int | None = None) -> np.ndarray:
        """Networks x rows."""
        inputs, outputs = _with_bias(X), np.empty((len(self), len(X)))

        def fill(task: tuple[slice, slice]) -> None:
            block, rows = task
            weights, readout, filled = self.weights[block], self.readout[block], outputs[block]
            for some in _steps(weights, rows.stop - rows.start):
                hidden = _hidden(inputs[rows], weights[some], self.activation)
                filled[some, rows] = (hidden @ readout[some, :, None])[..., 0]

        blocks, row_steps = _slices(len(self), BLOCK), _slices(len(X), STEP_ROWS)
        spread(fill, [(block, rows) for block in blocks for rows in row_steps], jobs)
        return outputs


def row_orders(rows: int, seed: int, block: int) -> np.ndarray:
    """One shuffle of the rows for each network of a block. A network draws its leading rows."""
    orders = np.tile(np.arange(rows), (BLOCK, 1))
    np.random.default_rng([seed, block]).permuted(orders, axis=1, out=orders)
    return orders.astype(np.min_scalar_type(rows))


# A search fits the same rows hundreds of times.
reused_row_orders = lru_cache(maxsize=64)(row_orders)


def fit_networks(
    X: np.ndarray,
    targets: Sequence[np.ndarray],
    recipe: Recipe,
    seed: int,
    orders: Callable[[int, int, int], np.ndarray] = row_orders,
    jobs: int | None = None,
) -> list[Networks]:
    """One ensemble per target. They share hidden layers, so later targets cost very little."""
    shape = (recipe.networks, X.shape[1] + 1, recipe.hidden)
    drawn = recipe.drawn(len(X))
    # Each recipe has its own stream, so that neighbouring trials do not share neurons.
    stream = [seed, *shape[1:], round(recipe.sample * 1000), *recipe.activation.encode()]
    weights = np.random.default_rng(stream).uniform(-1, 1, shape)
    inputs = _with_bias(X)

    def fit_block(block: slice) -> np.ndarray:
        draws = orders(len(X), seed, block.start // BLOCK)[: block.stop - block.start, :drawn]
        return fit_readouts(inputs, targets, weights[block], draws, recipe)

    readouts = np.concatenate(spread(fit_block, _slices(recipe.networks, BLOCK), jobs), axis=1)
    return [Networks(weights, readout, recipe.activation) for readout in readouts]


def fit_readouts(
    inputs: np.ndarray,
    targets: Sequence[np.ndarray],
    weights: np.ndarray,
    draws: np.ndarray,
    recipe: Recipe,
) -> np.ndarray:
    """Least-squares output weights, targets x networks x neurons, from each network's `draws`."""
    (count, _, neurons), drawn = weights.shape, draws.shape[1]
    gram = np.zeros((count, neurons, neurons))
    moments = np.zeros((len(targets), count, 1, neurons))
    for rows in _slices(drawn, STEP_ROWS):
        picks = draws[:, rows].astype(np.intp)
        wanted = [target.take(picks)[:, None] for target in targets]
        for some in _steps(weights, picks.shape[1]):
            hidden = _hidden(inputs.take(picks[some], axis=0), weights[some], recipe.activation)
            gram[some] += hidden.mT @ hidden
            # Target by target, so that a fit is the same alone and in company, bit for bit.
            for moment, target in zip(moments, wanted, strict=True):
                moment[some] += target[some] @ hidden
    damping = NOISE_FLOOR * (np.einsum("nii->n", gram) + 1) + recipe.ridge * drawn
    np.einsum("nii->ni", gram)[...] += damping[:, None]
    return np.stack([np.linalg.solve(gram, moment.mT)[..., 0] for moment in moments])


def out_of_bag(networks: Networks, X: np.ndarray, recipe: Recipe, seed: int) -> np.ndarray:
    """Outputs on the rows that `fit_networks` was given, NaN where a network drew the row."""
    outputs = networks.outputs(X).astype(np.float32)
    for block in _slices(len(networks), BLOCK):
        orders = reused_row_orders(len(X), seed, block.start // BLOCK)
        drawn = orders[: block.stop - block.start, : recipe.drawn(len(X))]
        np.put_along_axis(outputs[block], drawn, np.nan, axis=1)
    return outputs


def _with_bias(X: np.ndarray) -> np.ndarray:
    inputs = np.ones((len(X), X.shape[1] + 1))
    # Dropping the last digits keeps a logarithm's processor-dependent rounding out of the networks.
    inputs[:, :-1] = X.astype(np.float32)
    return inputs


def _hidden(inputs: np.ndarray, weights: np.ndarray, activation: str) -> np.ndarray:
    z = (inputs @ weights).astype(np.float32)
    ACTIVATE[activation](z)
    return z.astype(np.float64)


def _steps(weights: np.ndarray, rows: int) -> list[slice]:
    return _slices(len(weights), max(1, STEP_VALUES // (rows * weights.shape[2])))


def _slices(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
