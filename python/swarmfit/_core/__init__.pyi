from . import batch as batch
from . import drift as drift
from . import enose as enose
from . import grnn as grnn
from . import pareto as pareto
from . import rnn as rnn
from . import search as search
from . import steps as steps
from . import swarm as swarm

compiler: str

def usable_cpus() -> int: ...
def default_threads() -> int: ...
def simd_level() -> str: ...
def simd_levels() -> list[str]: ...
