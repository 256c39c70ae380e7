import numpy as np

ABSENT: int
EMPTY: int
WORD: int
NUMERAL: int
WHOLE: int
SCALED: int
WITH_POINT: int
WITH_COMMA: int
NUMBER: int
JUDGED_ROWS: int
JUDGED_CELLS: int

def decode_jcamp(
    text: str, first_line: int, most_points: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]: ...
def read_cell(cell: str) -> tuple[float, int]: ...
def split_cells(
    text: bytes, separator: str
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]: ...
def column_kinds(kinds: np.ndarray) -> list[int]: ...
def cell_texts(text: bytes, separator: str, starts: np.ndarray) -> tuple[list[str], np.ndarray]: ...
def separator_of(text: bytes) -> str: ...
def usual_numbers(kinds: np.ndarray) -> list[int]: ...
