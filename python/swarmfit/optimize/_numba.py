"""numba functions as C functions that report their exceptions. Imported only when one is used."""
# numba supplies the first argument of an intrinsic.
# mypy: disable-error-code="call-arg"

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .._core import swarm
from ._space import Space

_DOUBLES = types.CPointer(types.float64)
_CHECKED = types.intc(types.intc, _DOUBLES, types.voidptr, types.intc, _DOUBLES)
_NUMBERS = (types.Float, types.Integer, types.Boolean)


class _Slot:
    """Compiled code that keeps a tuple of one type at an address.

    Extra arguments travel this way. Compiled in as constants, they would be read-only, and every
    new value would cost a compilation.
    """

    def __init__(self, kind: Any) -> None:
        def pointer(context: Any, builder: Any, address: Any) -> Any:
            return builder.bitcast(address, context.get_value_type(kind).as_pointer())

        @intrinsic
        def read(_: Any, address: Any) -> Any:
            def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
                value = builder.load(pointer(context, builder, values[0]), align=1)
                context.nrt.incref(builder, kind, value)
                return value

            return kind(types.voidptr), generate

        @intrinsic
        def replace(_: Any, address: Any, value: Any, keep: Any) -> Any:
            def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
                slot = pointer(context, builder, values[0])
                with builder.if_else(values[2]) as (keeping, releasing):
                    with keeping:
                        context.nrt.incref(builder, kind, values[1])
                        builder.store(values[1], slot, align=1)
                    with releasing:
                        context.nrt.decref(builder, kind, builder.load(slot, align=1))
                return context.get_dummy_value()

            return types.none(types.voidptr, kind, types.boolean), generate

        @intrinsic
        def size(_: Any) -> Any:
            def generate(context: Any, *_: Any) -> Any:
                return context.get_constant(
                    types.intp, context.get_abi_sizeof(context.get_value_type(kind))
                )

            return types.intp(), generate

        self.read = read
        self._size = numba.njit(lambda: size())
        self._hold = numba.njit(
            lambda memory, value, keep: replace(memory.ctypes.data, value, keep)
        )

    @contextmanager
    def holding(self, value: tuple) -> Iterator[int]:
        if not value:
            yield 0
            return
        memory = np.empty(self._size(), np.uint8)
        self._hold(memory, value, True)
        try:
            yield memory.ctypes.data
        finally:
            self._hold(memory, value, False)


class _Checked(NamedTuple):
    cfunc: Any
    is_parallel: bool


@numba.njit
def _store_one(result: Any, count: int, values: Any) -> bool:
    values[0] = result
    return count == 1


@numba.njit
def _store_several(result: Any, count: int, values: Any) -> bool:
    numbers = np.asarray(result).ravel()
    for i in range(min(count, len(numbers))):
        values[i] = numbers[i]
    return count == len(numbers)


def _checked(call: Any, store: Any = _store_one) -> _Checked:
    """Compile ``call(dim, point, data)`` to a C function that returns 1 if it fails."""

    @numba.cfunc(_CHECKED)
    def checked(dim: int, point: Any, data: Any, count: int, values: Any) -> int:
        try:
            return 0 if store(call(dim, point, data), count, values) else 1
        except Exception:
            return 1

    # The listing also holds whatever the user's function calls.
    return _Checked(checked, "numba_parallel_for" in checked.inspect_llvm())


def uses_workqueue() -> bool:
    """Whether numba's threads are of the kind that aborts the process if two callers overlap."""
    try:
        return numba.threading_layer() == "workqueue"
    except ValueError:  # Nothing parallel has been compiled.
        return False


@lru_cache(maxsize=64)
def _compile_jitted(fun: Any, kind: Any, dtype: type) -> tuple[_Checked, _Slot]:
    slot = _Slot(kind)
    read, has_args, converts = slot.read, len(kind) > 0, dtype is not np.float64

    @numba.njit((types.intc, _DOUBLES, types.voidptr))
    def call(dim: int, point: Any, data: Any) -> Any:
        x = numba.carray(point, dim).astype(dtype) if converts else numba.carray(point, dim)
        return fun(x, *read(data)) if has_args else fun(x)

    returned = call.nopython_signatures[0].return_type
    if isinstance(returned, _NUMBERS):
        return _checked(call), slot
    items: Any = (
        returned if isinstance(returned, types.BaseTuple) else [getattr(returned, "dtype", None)]
    )
    if not all(isinstance(item, _NUMBERS) for item in items):
        raise ValueError(
            f"fun must return one real number, shape (), or an array of them, got {returned}"
        )
    return _checked(call, _store_several), slot


@lru_cache(maxsize=64)
def _compile_cfunc(fun: Any) -> tuple[_Checked, Callable]:
    signature = fun._sig
    count, point, *data = (*signature.args, None, None)[: max(2, len(signature.args))]
    if not (
        isinstance(count, types.Integer)
        and point == _DOUBLES
        and data in ([], [types.voidptr])
        and isinstance(signature.return_type, _NUMBERS)
    ):
        raise ValueError(
            "a cfunc must have the signature float64(intc, CPointer(float64)), "
            f"with or without a last voidptr, got {signature}"
        )
    body = _body_of(fun)
    call = numba.njit(lambda dim, point, data: body(dim, point, data))
    from_array = numba.njit(lambda x: call(len(x), _doubles(x.ctypes.data), _null()))
    return _checked(call), from_array


def _body_of(fun: Any) -> Any:
    """A call of the code inside a cfunc, whose C wrapper would print an exception and return 0."""
    result, arguments = fun._sig.return_type, fun._sig.args

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        context.add_linking_libs([fun._library])
        convention = context.call_conv
        body = cgutils.get_or_insert_function(
            builder.module,
            convention.get_function_type(result, arguments),
            fun.native_name.removeprefix("cfunc."),
        )
        status, value = convention.call_function(
            builder, body, result, arguments, values[: len(arguments)]
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return value

    @intrinsic
    def call(_: Any, dim: Any, point: Any, data: Any) -> Any:
        return result(arguments[0], _DOUBLES, types.voidptr), generate

    return call


@intrinsic
def _doubles(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(_DOUBLES))

    return _DOUBLES(address), generate


@intrinsic
def _null(_: Any) -> Any:
    return types.voidptr(), lambda context, *_: context.get_constant_null(types.voidptr)


@contextmanager
def _open(checked: _Checked, data: int, repeat: Callable) -> Iterator[swarm.Objective]:
    exclusive = checked.is_parallel and uses_workqueue()
    objective = swarm.CompiledObjective(checked.cfunc.address, data, exclusive)
    try:
        yield objective
    except RuntimeError as error:
        if not objective.failed_point:
            raise
        # Compiled code can only say that it failed. The same call from Python says why.
        point = np.array(objective.failed_point)
        error.add_note(f"at x = {point}")
        repeat(point)
        raise


@contextmanager
def open_jitted(
    fun: Any, space: Space, args: tuple, convert: Callable
) -> Iterator[swarm.Objective]:
    kind = numba.typeof(args) if args else types.Tuple(())
    checked, slot = _compile_jitted(fun, kind, space.dtype)
    with (
        slot.holding(args) as data,
        _open(checked, data, lambda row: convert(fun(space.point(row), *args))) as objective,
    ):
        yield objective


@contextmanager
def open_cfunc(fun: Any) -> Iterator[swarm.Objective]:
    checked, from_array = _compile_cfunc(fun)
    with _open(checked, 0, from_array) as objective:
        yield objective
