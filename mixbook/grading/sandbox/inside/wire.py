"""Numbers, arrays, tuples and lists as lines of JSON. Reading one never runs code."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable
from typing import Any, BinaryIO

# By name, since a notebook may replace np.asarray.
from numpy import asarray, dtype, frombuffer, integer, real_if_close

REAL_KINDS = "biuf"


def pack(value: Any) -> Any:
    """Return `value` as JSON data. Whatever is not made of real numbers becomes None."""
    if value is None or type(value) in (bool, int, float):
        return value
    if isinstance(value, list):
        return [pack(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [pack(item) for item in value]}
    try:
        array = asarray(value)
        if array.dtype.kind == "O":  # the visible checks, too, take any holder of real numbers
            numbers = [x if isinstance(x, int | integer) else float(x) for x in array.flat]
            array = asarray(numbers).reshape(array.shape)
        array = real_if_close(array)
    except (TypeError, ValueError):
        return None
    if array.dtype.kind not in REAL_KINDS:
        return None
    return {
        "type": array.dtype.str,
        "shape": list(array.shape),
        "data": b64encode(array.tobytes()).decode(),
    }


def unpack(data: Any) -> Any:
    """Undo `pack`. Anything that it could not have written raises an exception."""
    if data is None or isinstance(data, int | float):
        return data
    if isinstance(data, list):
        return [unpack(item) for item in data]
    if "tuple" in data:
        return tuple(unpack(item) for item in data["tuple"])
    element = dtype(str(data["type"])[:4])
    if element.kind not in REAL_KINDS:
        raise ValueError("not an array of real numbers")
    return frombuffer(b64decode(data["data"]), element).reshape(data["shape"]).copy()[()]


def line(message: dict[str, Any]) -> bytes:
    """Return a message as it travels."""
    return json.dumps(message).encode() + b"\n"


def exchanger(requests: BinaryIO, replies: BinaryIO) -> Callable[[dict], dict]:
    """Return the function with which a worker sends the grader a message and gets its answer."""

    def exchange(message: dict[str, Any]) -> dict[str, Any]:
        replies.write(line(message))
        replies.flush()
        return json.loads(requests.readline())

    return exchange
