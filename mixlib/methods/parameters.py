"""A mixture of any family as a point in parameter space, and back."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from mixlib._data.checks import Array
from mixlib.mixture import F, Mixture


def to_vector(mixture: Mixture[F]) -> Array:
    """Return the mixing coefficients, then each of the family's per-component fields, flattened."""
    own = _own_fields(mixture.components).values()
    return np.concatenate([mixture.weights, *(array.ravel() for array in own)])


def from_vector(vector: Array, like: Mixture[F]) -> Mixture[F]:
    """Undo :func:`to_vector`, taking the shapes and the shared settings from `like`.

    Raises
    ------
    ValueError
        If the vector is no mixture: if it holds a negative weight or variance, for instance.
    """
    family: Any = like.components
    own = _own_fields(family)
    sizes = [like.n_components, *(array.size for array in own.values())]
    if np.shape(vector) != (sum(sizes),):
        raise ValueError(f"vector must have shape ({sum(sizes)},), not {np.shape(vector)}")
    weights, *pieces = np.split(vector, np.cumsum(sizes)[:-1])
    values = {name: piece.reshape(own[name].shape) for name, piece in zip(own, pieces, strict=True)}
    return replace(like, weights=weights, components=replace(family, **values))


def difference(to: Array, origin: Array) -> Array:
    """Return ``to - origin``, with 0 where either is infinite, as a Student-t's nu may be."""
    finite = np.isfinite(to) & np.isfinite(origin)
    return np.subtract(to, origin, out=np.zeros_like(to), where=finite)


def _own_fields(family: Any) -> dict[str, Array]:
    own = (field.name for field in fields(family) if field.init and not field.kw_only)
    return {name: getattr(family, name) for name in own}
