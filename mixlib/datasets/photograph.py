"""A photograph that ships with the library. Reading it needs Pillow, which matplotlib installs."""

import json
from dataclasses import dataclass, field
from importlib.resources import files

import numpy as np
from PIL import Image

from mixlib._data.checks import Array


@dataclass(frozen=True, eq=False)
class Photograph:
    """The pixels of a photograph, with where it comes from.

    Attributes
    ----------
    pixels : ndarray of shape (height, width, 3)
        Red, green and blue, from 0 to 255. They are floats, so differences do not wrap round.
    description, citation, terms : str
    """

    pixels: Array = field(repr=False)
    description: str
    citation: str
    terms: str


def chelsea() -> Photograph:
    """Return the photograph of Chelsea the cat.

    Examples
    --------
    >>> chelsea().pixels.shape
    (300, 451, 3)
    """
    folder = files("mixlib.datasets")
    about = json.loads(folder.joinpath("chelsea.json").read_text("utf-8"))
    with folder.joinpath("chelsea.png").open("rb") as file:
        return Photograph(np.asarray(Image.open(file), dtype=float), **about)
