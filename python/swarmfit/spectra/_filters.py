"""Smoothing and derivatives along each spectrum."""

from .._step import RowWiseTransformer


class SavitzkyGolay(RowWiseTransformer):
    """Replace each point by the value, or a derivative, of a polynomial fitted around it.

    Points near an end take the polynomial of the end window, as with SciPy's ``mode="interp"``, so
    the result is exact on polynomials up to ``polyorder``.

    Parameters
    ----------
    window_length : int or None
        Odd, and no longer than the spectrum. None is 11, or the longest that fits.
    polyorder : int
        Below ``window_length``, and at most 20.
    deriv : int
        At most ``polyorder``. Derivatives are per column, not per nanometre.
    n_jobs : int or None

    Examples
    --------
    >>> SavitzkyGolay(5, 2, deriv=1).transform([[1.0, 4.0, 9.0, 16.0, 25.0]]).round(6).tolist()
    [[2.0, 4.0, 6.0, 8.0, 10.0]]
    """

    _step = "savitzky_golay"

    def __init__(
        self,
        window_length: int | None = None,
        polyorder: int = 2,
        deriv: int = 0,
        *,
        n_jobs: int | None = None,
    ) -> None:
        self.window_length = window_length
        self.polyorder = polyorder
        self.deriv = deriv
        self.n_jobs = n_jobs


class _LineFilter(RowWiseTransformer):
    def __init__(self, window_length: int | None = None, *, n_jobs: int | None = None) -> None:
        self.window_length = window_length
        self.n_jobs = n_jobs


class MovingAverage(_LineFilter):
    """The mean of a window around each point.

    Points near an end lie on the line fitted to the end window, so a slope is not bent there.

    Parameters
    ----------
    window_length, n_jobs
        As in `SavitzkyGolay`.

    Examples
    --------
    >>> MovingAverage(3).transform([[0.0, 3.0, 0.0, 3.0]]).round(6).tolist()
    [[1.0, 1.0, 2.0, 2.0]]
    """

    _step = "moving_average"


class Derivative(_LineFilter):
    """The least-squares slope, per column, of a window around each point.

    Points near an end take the slope of the end window.

    Parameters
    ----------
    window_length, n_jobs
        As in `SavitzkyGolay`. A window is at least 3 long.

    Examples
    --------
    >>> Derivative(3).transform([[1.0, 4.0, 9.0, 16.0]]).round(6).tolist()
    [[4.0, 4.0, 6.0, 6.0]]
    """

    _step = "derivative"


def derivative_windows(width: int) -> tuple[int, int]:
    """A narrow and a wide window for the derivatives of spectra with so many points."""
    # Windows that grew without end would make the time quadratic in the columns.
    span = min(width, 4096)
    return max(5, span // 40 | 1), max(7, span // 16 | 1)
