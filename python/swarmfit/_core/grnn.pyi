import numpy as np

def leave_one_out(
    X: np.ndarray,
    y: tuple[np.ndarray, ...],
    classifies: bool,
    spreads: np.ndarray,
    threads: int,
) -> tuple[list[float], np.ndarray]: ...
