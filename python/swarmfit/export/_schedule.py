"""From a graph to C statements: their order, and where in memory each result lies."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ._graph import Node, in_order


class Schedule:
    """The statements for each reading of a recording, and those for a whole sample.

    They find the input in ``x``, and work in ``work``. What lasts between readings is in ``r``.
    """

    def __init__(self, last: Node, double: bool) -> None:
        nodes = in_order(last)
        self.double = double or any(node.needs_double for node in nodes)
        self.real: np.dtype = np.dtype(float if self.double else np.float32)
        self.tables: dict[tuple[str, bytes], tuple[str, np.ndarray]] = {}
        self.kept = self.reading_work = self.sample_work = 0
        self.clocks = 1
        self._places: dict[bytes, str] = {}
        self._source, *self._nodes = nodes
        self.each_reading = [*self._first_reading()] if self._source.steps else []
        self.whole_sample = [*self._sample()]
        self.result = self._places[last.key]

    def _first_reading(self) -> Iterator[str]:
        source = self._source
        self._places[source.key] = "work" if self.double else "x"
        if self.double:
            yield f"op_widen(x, {source.width}, work);"
        self.reading_work = source.width * self.double
        yield from self._after_reading(source, 0, self.reading_work)

    def _after_reading(self, row: Node, clock: int, used: int) -> Iterator[str]:
        """All that follows from one row. Branches take turns in the memory beyond ``used``."""
        for node in self._nodes:
            if node.inputs[0].key != row.key:
                continue
            end = used + (node.scratch if node.kept else node.width)
            self.reading_work = max(self.reading_work, end)
            result = _at("r->kept", self.kept) if node.kept else _at("work", used)
            self._places[node.key] = result
            self.kept += node.kept
            time = f"r->t[{clock}]"
            if not node.kept:
                yield self._call(node, [], result) + ";"
                yield from self._after_reading(node, clock, end)
            elif not node.steps:
                yield self._call(node, [time], result, used) + ";"
            else:
                own, self.clocks = self.clocks, self.clocks + 1
                i, n, done = f"i{own}", f"n{own}", f"r->t[{own}]"
                yield f"const int {n} = {self._call(node, [time, done], result)};"
                yield f"for (int {i} = 0; {i} < {n}; ++{i}, ++{done}) {{"
                self._places[node.key] += f" + {i} * {node.stride}" * bool(node.stride)
                yield from (f"  {line}" for line in self._after_reading(node, own, end))
                yield "}"

    def _sample(self) -> Iterator[str]:
        nodes = [node for node in self._nodes if node.key not in self._places]
        last_use = {x.key: node for node in nodes for x in node.inputs}
        held: dict[bytes, range] = {}
        if (source := self._source).steps is None:
            self._places[source.key] = "work" if self.double else "x"
            if self.double:
                held[source.key] = self._free(held.values(), source.width)
                yield f"op_widen(x, {source.width}, work);"
        for node in nodes:
            spent = [x.key for x in node.inputs if last_use[x.key] is node and x.key in held]
            if node.in_place and spent:
                place = held[spent[0]]
            else:
                place = self._free(held.values(), node.width)
            scratch = self._free([*held.values(), place], node.scratch)
            self._places[node.key] = _at("work", place.start)
            yield self._call(node, [], self._places[node.key], scratch.start) + ";"
            held = {key: span for key, span in held.items() if key not in spent} | {node.key: place}

    def _free(self, taken: Any, size: int) -> range:
        """The first gap that is large enough."""
        start = 0
        for span in sorted(taken, key=lambda span: span.start):
            if span.start >= start + size:
                break
            start = span.stop
        self.sample_work = max(self.sample_work, start + size)
        return range(start, start + size)

    def _call(self, node: Node, times: list[str], result: str, scratch: int = 0) -> str:
        settings = node.settings
        if node.operation == "linear":
            *layout, weights, offset = node.affine.bands
            settings = *layout, self._in_parts(weights), self._in_parts(offset)
        arguments = [*(self._places[x.key] for x in node.inputs), *times]
        arguments += [*map(self._argument, settings), *[_at("work", scratch)] * bool(node.scratch)]
        return f"op_{node.operation}({', '.join([*arguments, result])})"

    def _in_parts(self, values: Any) -> Any:
        """In float, each number as the head and the tail that ``op_float_sum`` takes."""
        if self.double or values is None:
            return values
        heads = (self._rounded(values).view(np.uint32) & 0xFFFFF000).view(np.float32)
        return np.stack([heads, values - heads], axis=-1)

    def _argument(self, value: Any) -> str:
        if isinstance(value, float):
            return next(literals(self._rounded(np.array([value]))))
        if not isinstance(value, np.ndarray):
            return str(int(value or 0))
        table = (
            self._rounded(value) if value.dtype.kind == "f" else value.astype(np.int32)
        ).ravel()
        name = f"op_table{len(self.tables)}"
        return self.tables.setdefault((table.dtype.str, table.tobytes()), (name, table))[0]

    def _rounded(self, values: np.ndarray) -> np.ndarray:
        if not (np.abs(values) <= np.finfo(self.real).max).all():
            raise ValueError(f"the model holds a number that does not fit in {self.real}")
        return values.astype(self.real)


def literals(table: np.ndarray) -> Iterator[str]:
    """The shortest digits that give each number back."""
    if table.dtype == np.float32:
        return (f"{value!s}f" for value in table)
    return map(repr, table.data)


def _at(array: str, offset: int) -> str:
    return f"{array} + {offset}" if offset else array
