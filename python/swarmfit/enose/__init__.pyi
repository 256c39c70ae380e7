from ._curves import BlockAverage as BlockAverage
from ._curves import RemoveBaseline as RemoveBaseline
from ._curves import SelectSensors as SelectSensors
from ._curves import TimeWindow as TimeWindow
from ._scaling import ScaleSensors as ScaleSensors
from ._tables import Flatten as Flatten
from ._tables import ResponseFeatures as ResponseFeatures
from ._tables import Rocket as Rocket
