import numpy as np

def decode_jcamp(
    text: str, first_line: int, most_points: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]: ...
