import numpy as np
import pandas as pd
import pytest

from swarmfit.cli import main


@pytest.fixture
def run(capsys):
    def run_command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    return run_command


@pytest.fixture
def simulated(tmp_path):
    """A file of spectra in which each of three teas has its own peak."""
    rng = np.random.default_rng(0)
    kinds = np.arange(60) % 3
    X = np.exp(-((np.arange(20) - 5 * kinds[:, None] - 5) ** 2) / 8) + rng.normal(0, 0.05, (60, 20))
    table = pd.DataFrame(X, columns=range(900, 940, 2))
    table.insert(0, "Tea", np.array(["black", "green", "white"])[kinds])
    table.to_csv(tmp_path / "teas.csv")
    return tmp_path / "teas.csv"
