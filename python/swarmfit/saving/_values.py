"""Python values as JSON, with the numbers of arrays kept beside it."""

import hashlib
import math
import re
import sys
from typing import Any

import numpy as np

from .._learner import Learner
from ._classes import name_of, rebuild, take_apart, version_of

_DTYPE = re.compile(r"\|[biu]1|<[iuf][248]|(<U|\|S)[1-9]\d{0,8}")
_BIT_GENERATORS = {
    name: getattr(np.random, name) for name in ("PCG64", "PCG64DXSM", "MT19937", "SFC64")
}
# Stored bytes may serve many arrays, so what they grow to needs a limit.
_FREE_BYTES, _MOST_GROWTH = 64 << 20, 32


class Encoder:
    """Every JSON object that it makes has one key, which names the kind of value."""

    def __init__(self) -> None:
        self.buffers: list[memoryview] = []
        self.size = 0
        self._offsets: dict[bytes, int] = {}
        self._loaded_size = 0

    def pad(self) -> None:
        """Add zeros if the arrays repeat more than a reader allows."""
        least = -((_FREE_BYTES - self._loaded_size) // _MOST_GROWTH)
        self.buffers.append(memoryview(bytes(max(0, least - self.size))))
        self.size = max(self.size, least)

    def encode(self, value: Any, place: str) -> Any:
        match value:
            case np.generic():
                return {"scalar": self._array(np.asarray(value), place)}
            case float() if not math.isfinite(value):
                return {"float": repr(value)}
            case None | bool() | int() | float() | str():
                return value
            case list() | range():
                return self._each(value, place)
            case tuple():
                return {"tuple": self._each(value, place)}
            case dict():
                return {
                    "dict": [self._each(pair, f"{place}[{pair[0]!r}]") for pair in value.items()]
                }
            case np.ma.MaskedArray():
                return {"masked": self._each([value.data, np.ma.getmaskarray(value)], place)}
            case np.ndarray() if value.dtype == object:
                return {"objects": [value.shape, self._each(value.flat, place)]}
            case np.ndarray():
                return {"array": self._array(value, place)}
            case np.random.RandomState():
                return {"random_state": self.encode(value.get_state(legacy=False), place)}
            case np.random.Generator() if type(value.bit_generator) in _BIT_GENERATORS.values():
                return {"generator": self.encode(value.bit_generator.state, place)}
        if (name := name_of(type(value))) is None:
            raise _refusal(value, place)
        if isinstance(value, Learner):
            value = value._for_file()
            self._loaded_size += value._missing_bytes()
        parts = {
            title: {key: self.encode(item, f"{place}.{key}") for key, item in part.items()}
            for title, part in take_apart(name, value).items()
            if part
        }
        return {"object": {"kind": name, "version": version_of(name), **parts}}

    def _each(self, values: Any, place: str) -> list:
        return [self.encode(value, place) for value in values]

    def _array(self, array: np.ndarray, place: str) -> list:
        dtype = array.dtype.newbyteorder("<") if array.dtype.kind in "biufUS" else array.dtype
        if not _DTYPE.fullmatch(dtype.str):
            raise ValueError(f"cannot save {place}: a model file holds no arrays of {array.dtype}")
        # The order is kept, because it decides the rounding of a product.
        order: Any = "F" if np.isfortran(array) else "C"
        content = array.astype(dtype, copy=False).ravel(order).view(np.uint8).data
        if (digest := hashlib.sha256(content).digest()) not in self._offsets:
            self._offsets[digest] = self.size
            self.buffers.append(content)
            self.size += len(content)
        self._loaded_size += len(content)
        return [dtype.str, array.shape, order, self._offsets[digest]]


def _refusal(value: Any, place: str) -> ValueError:
    kind = getattr(value, "__name__", type(value).__name__)
    if hasattr(value, "fit"):
        return ValueError(
            f"cannot save {kind} (at {place}): a model file holds only swarmfit's own estimators "
            "and Pipelines of them; use swarmfit's counterpart, or pickle the model"
        )
    return ValueError(
        f"cannot save {kind} (at {place}): a model file holds no code; give a name or plain "
        "values in its place, or, of a search, save its best_estimator_"
    )


class Decoder:
    def __init__(self, arrays: bytes) -> None:
        self._arrays = arrays
        self._allowance = _FREE_BYTES + _MOST_GROWTH * len(arrays)

    def decode(self, node: Any) -> Any:
        if isinstance(node, list):
            return [self.decode(item) for item in node]
        if not isinstance(node, dict):
            return node
        ((kind, content),) = node.items()
        match kind, content:
            case "float", str():
                return float(content)
            case "tuple", list():
                return tuple(self.decode(content))
            case "dict", list():
                return {self.decode(key): self.decode(value) for key, value in content}
            case "array", list():
                return self._array(*content)
            case "scalar", list():
                return self._array(*content)[()]
            case "masked", [{"array": _} | {"objects": _}, {"array": _}]:
                return np.ma.MaskedArray(*self.decode(content))
            case "objects", [list(shape), list(items)]:
                return np.fromiter(self.decode(items), object, len(items)).reshape(shape)
            case "random_state", dict():
                legacy = np.random.RandomState()
                legacy.set_state(_checked_stream(self.decode(content)))
                return legacy
            case "generator", dict():
                stream = _checked_stream(self.decode(content))
                bits = _BIT_GENERATORS[stream["bit_generator"]]()
                bits.state = stream
                return np.random.Generator(bits)
            case "object", {"kind": str(name), "version": int(version)}:
                parts = (content.get(title, {}) for title in ("parameters", "learned", "extra"))
                item = rebuild(name, version, *map(self._fields, parts))
                if isinstance(item, Learner):
                    self._spend(item._missing_bytes())
                    item._loaded()
                return item
        raise ValueError(f"malformed value of the kind {kind!r}")

    def _spend(self, size: int) -> None:
        self._allowance -= size
        if self._allowance < 0:
            raise ValueError(f"its arrays would take over {_MOST_GROWTH} times their stored size")

    def _fields(self, nodes: dict[str, Any]) -> dict[str, Any]:
        return {name: self.decode(node) for name, node in nodes.items()}

    def _array(self, dtype: str, shape: list[int], order: Any, offset: int) -> np.ndarray:
        sizes_fit = len(shape) <= 32 and all(type(n) is int and 0 <= n < 2**48 for n in shape)
        if not (_DTYPE.fullmatch(dtype) and sizes_fit):
            raise ValueError("an array has an impossible type or shape")
        count = math.prod(shape)
        size = count * np.dtype(dtype).itemsize
        if not 0 <= offset <= len(self._arrays) - size:
            raise ValueError("an array lies outside its place")
        self._spend(size)
        flat = np.frombuffer(self._arrays, dtype, count, offset)
        if flat.dtype.kind == "U" and flat.view("<u4").max(initial=0) > sys.maxunicode:
            raise ValueError("an array holds impossible characters")
        return flat.astype(flat.dtype.newbyteorder("=")).reshape(shape, order=order)


def _checked_stream(stream: dict[str, Any]) -> dict[str, Any]:
    """NumPy takes the Mersenne Twister's place in its table on trust."""
    if not 0 <= stream["state"].get("pos", 0) <= 624:
        raise ValueError("a random generator has an impossible state")
    return stream
