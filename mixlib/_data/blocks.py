"""Data cut into blocks whose statistics add up."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")


def merge(left: Any, right: Any) -> Any:
    """Add the statistics of two blocks. Tuples are added item by item."""
    if isinstance(left, tuple):
        return tuple(map(merge, left, right))
    return left + right


class Blocks(ABC):
    """Data that a model has checked and split."""

    @abstractmethod
    def total(self, function: Callable[[Any], T]) -> T:
        """Apply `function` to every block and :func:`merge` the results in order."""


@dataclass(frozen=True)
class Whole(Blocks):
    """Data that cannot be cut, because a latent variable ties its rows together."""

    block: Any

    def total(self, function: Callable[[Any], T]) -> T:
        return function(self.block)
