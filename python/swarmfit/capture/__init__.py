"""Recording an electronic nose from a serial port."""

from ._board import Board
from ._cycle import Cycle, Progress
from ._port import BoardError, list_ports
from ._quality import Quality
from ._record import record
from ._simulated import SimulatedBoard, SimulatedSensors
from ._writer import Recording, check_label

__all__ = [
    "Board",
    "BoardError",
    "Cycle",
    "Progress",
    "Quality",
    "Recording",
    "SimulatedBoard",
    "SimulatedSensors",
    "check_label",
    "list_ports",
    "record",
]
