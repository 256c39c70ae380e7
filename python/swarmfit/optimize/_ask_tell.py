"""The optimisers as objects, for loops that the user drives."""

from typing import Any, ClassVar

from scipy.optimize import OptimizeResult

from ._run import check_settings, result_of, start_run
from ._space import Space
from ._values import batch_values

# Raise this when the fields that any exchange() in cpp/swarm lists change.
_STATE_FORMAT = 1

_SHARED_DOC = """
    Parameters
    ----------
    bounds, population, x0, rng
        As for `minimize`.
    max_evals, max_iter : int, optional
        The horizon that schedules follow, as for `minimize`. `done` turns true there.
    maximize : bool, default=False
        Whether higher values are better.
    **options
        {options}

    Examples
    --------
    >>> import swarmfit as sf
    >>> optimizer = sf.{name}([(-5, 5)] * 2, max_evals=2000, rng=0)
    >>> while not optimizer.done:
    ...     points = optimizer.ask()
    ...     optimizer.tell(((points - 1) ** 2).sum(axis=1))
    >>> optimizer.result.x.round(1)
    array([1., 1.])
    """


class AskTell:
    """An optimiser that hands out batches and is told their values. It can be pickled."""

    method: ClassVar[str]

    def __init_subclass__(cls, method: str | None = None, options: str = "None.") -> None:
        if method:
            cls.method = method
            cls.__doc__ = f"{cls.__doc__}\n{_SHARED_DOC.format(name=cls.__name__, options=options)}"

    def __init__(
        self,
        bounds: Any,
        *,
        population: int | None = None,
        max_evals: int | None = None,
        max_iter: int | None = None,
        x0: Any = None,
        rng: Any = None,
        maximize: bool = False,
        **options: Any,
    ) -> None:
        self._space = Space(bounds)
        self._settings = check_settings(
            self._space,
            options={**(options.pop("options", None) or {}), **options},
            population=population,
            max_evals=max_evals,
            max_iter=max_iter,
            x0=x0,
            rng=rng,
            maximize=maximize,
        )
        self._run = start_run(self._space, self.method, self._settings)
        self._asked = 0

    def ask(self) -> Any:
        """Return the points to score next: an (n, dim) array, or dicts if the bounds are a dict.

        n varies from batch to batch. Asking again before `tell` returns the same points.
        """
        rows = self._run.ask()
        self._asked = len(rows)
        return self._space.points(rows)

    def tell(self, values: Any) -> None:
        """Take one value for each point of the last `ask`, in the same order."""
        if not self._asked:
            raise RuntimeError("tell() must follow ask()")
        self._run.tell(batch_values(values, self._asked, "values must hold")[:, None])
        self._asked = 0

    @property
    def done(self) -> bool:
        """Whether the horizon is reached. Later batches keep the last settings of a schedule."""
        return self._run.done

    @property
    def result(self) -> OptimizeResult:
        """The result so far, as `minimize` returns it."""
        return result_of(self._run, self._space)

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_run": (_STATE_FORMAT, self._run.save())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state_format, saved = state["_run"]
        if state_format != _STATE_FORMAT:
            raise ValueError(
                f"this optimiser was saved in format {state_format}, "
                f"but this version of swarmfit reads format {_STATE_FORMAT}"
            )
        self.__dict__.update(state)
        self._run = start_run(self._space, self.method, self._settings)
        self._run.restore(saved)


class ABC(AskTell, method="abc", options="``limit``: the failures that a food source may have."):
    """The artificial bee colony. ``population`` counts food sources."""


class PSO(
    AskTell, method="pso", options="``w``, ``w_end``, ``c1``, ``c2``, ``max_speed``, ``topology``."
):
    """Particle swarm optimisation."""


class GWO(AskTell, method="gwo"):
    """The grey wolf optimiser. It is drawn to the origin."""


class NGO(AskTell, method="ngo"):
    """Northern goshawk optimisation. It is drawn to the origin."""


class CMAES(AskTell, method="cmaes", options='``covariance``: "auto", "full" or "diagonal".'):
    """The covariance matrix adaptation evolution strategy, with restarts."""


class JSO(AskTell, method="jso"):
    """jSO, a self-adapting differential evolution. ``population`` is its size before it shrinks."""


def name_or_class(method: Any) -> Any:
    """The core's name for a method, or else the method as given.

    A user's subclass of `PSO` stays a class, since it may have its own ``ask`` or ``tell``.
    """
    if isinstance(method, type) and method.__module__ == __name__:
        method = getattr(method, "method", method)
    return method.lower() if isinstance(method, str) else method
