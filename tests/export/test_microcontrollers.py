"""Headers on an 8-bit AVR under simavr, and on a Cortex-M4 under qemu-arm."""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from tests.export.compiled import STRICT, assert_same_answers, tool
from tests.simulated import curves, spectra

HERE = Path(__file__).parent
SKETCH = HERE.parents[1] / "examples/nose_board_alone/nose_board_alone.ino"
SENSORS = ("TGS813", "TGS821", "TGS2602", "MQ2", "MQ3", "MQ7", "MQ135")
# An Arduino Nano: 32 kB of flash and 2 kB of RAM.
NANO = "atmega328p"
CORTEX_M4 = ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"]


def write_samples(folder, X):
    numbers = ", ".join(f"{value!s}f" for value in np.ravel(X).astype(np.float32))
    (folder / "samples.h").write_text(
        f"static const float samples[] MODEL_FLASH = {{{numbers}}};\n"
    )


def build(compiler, *options, folder):
    tool(compiler, "-Os", f"-I{HERE}", "-I.", *options, "-lm", "-o", "main.elf", folder=folder)


def simulated_avr(folder):
    shown = tool("simavr", "-m", NANO, "-f", 16_000_000, "main.elf", folder=folder)
    # simavr colours each line, and shows its end as a dot.
    return re.findall(r"\x1b\[32m(.*)\.\n", shown)


def flash_without_samples(size_tool, folder, X):
    text, data = tool(size_tool, "main.elf", folder=folder).splitlines()[1].split()[:2]
    return int(text) + int(data) - 4 * np.size(X)


def answers(lines):
    bits = np.array([[int(word, 16) for word in line.split()] for line in lines], np.uint32)
    return bits[:, 0].view(np.int32), bits[:, 1:].view(np.float32)


def on_a_nano(model, X, folder):
    """The flash and RAM in use, after a check of the answers and of the header's own estimates."""
    needs = sf.export_c(model, folder / "model.h")
    write_samples(folder, X)
    build("avr-gcc", f"-mmcu={NANO}", *STRICT, HERE / "on_a_board.c", folder=folder)
    *lines, last = simulated_avr(folder)
    assert_same_answers(model, X, *answers(lines))
    flash, ram = flash_without_samples("avr-size", folder, X), int(last, 16)
    x_and_out = 4 * (X.shape[-1] + len(lines[0].split()))
    assert needs.fits_avr
    assert flash <= needs.flash
    assert ram - x_and_out <= needs.ram
    return flash, ram


def calibration(*front):
    X, _ = spectra(60, 120)
    X = X + 30
    return make_pipeline(*front, sf.PLSRegressor(20)).fit(X, X[:, 9] - X[:, 70]), X[:9]


def network(cell):
    X, y = curves(40, 24, 4)
    rnn = sf.RNNClassifier(8, cell, None, 40, random_state=0)
    front = sf.BlockAverage(3), sf.RemoveBaseline("log-ratio"), sf.ScaleSensors()
    return make_pipeline(*front, rnn).fit(X, y), X[:9]


def kernel_model():
    X, y = spectra(40, 20)
    return make_pipeline(sf.SNV(), sf.SVMClassifier(probability=True)).fit(X, y), X[:9]


SMALL = {
    "linear": lambda: calibration(sf.SavitzkyGolay(7, 2, 2)),
    "linear after SNV": lambda: calibration(sf.SavitzkyGolay(7, 2, 1), sf.SNV()),
    "relu": lambda: network("relu"),
    "lstm": lambda: network("lstm"),
}


@pytest.mark.parametrize("kind", SMALL)
def test_on_an_avr(kind, tmp_path):
    on_a_nano(*SMALL[kind](), tmp_path)


@pytest.mark.parametrize("make", [*SMALL.values(), kernel_model], ids=[*SMALL, "kernel"])
def test_on_a_cortex_m4(make, tmp_path):
    """In GNU C, where the compiler fuses products with sums."""
    model, X = make()
    needs = sf.export_c(model, tmp_path / "model.h")
    write_samples(tmp_path, X)
    options = [*CORTEX_M4, *STRICT[1:], "--specs=nano.specs", "-nostartfiles", "-Wl,-emain"]
    build("arm-none-eabi-gcc", *options, HERE / "on_a_board.c", folder=tmp_path)
    assert flash_without_samples("arm-none-eabi-size", tmp_path, X) <= needs.flash
    lines = tool("qemu-arm", "-cpu", "max", "main.elf", folder=tmp_path).splitlines()
    assert_same_answers(model, X, *answers(lines))


def test_a_model_in_double_does_not_compile_for_an_avr(tmp_path):
    assert not sf.export_c(kernel_model()[0], tmp_path / "model.h").fits_avr
    with pytest.raises(AssertionError, match="needs a 64-bit double"):
        tool("avr-gcc", f"-mmcu={NANO}", "-c", "-x", "c", "model.h", folder=tmp_path)


def test_one_network_for_gas_mixtures_fits_a_nano(data_folder, tmp_path):
    with np.load(data_folder / "gas_mixtures/gas_mixtures.npz") as arrays:
        data = dict(arrays)
    model = sf.recipe("abc-rnn", networks=1, baseline="difference", cv=2).fit(data["X"], data["y"])
    # Flash has room for one recording beside the model.
    flash, ram = on_a_nano(model, data["X"][:1], tmp_path)
    print(f"flash {flash}, RAM {ram}")
    assert flash <= 32_000
    assert ram <= 2_000


def run_the_sketch(model, X, y, sensors, folder):
    data = sf.Dataset(X, y, feature_names=sensors, rate=10)
    sf.export_c(sf.Deployed.of(model.fit(X, y), data), folder / "model.h")
    options = [f"-mmcu={NANO}", "-std=gnu++11", "-Wall", "-Wextra", "-Werror"]
    build("avr-g++", *options, "-include", "arduino.h", "-x", "c++", SKETCH, folder=folder)
    return simulated_avr(folder)


def test_the_sketch_identifies_samples_by_itself(tmp_path):
    X, y = curves(60, 20, 7, classes=3)
    X, y = X.round(), np.array(["air", "mint", "tea"])[y]
    write_samples(tmp_path, X[:6])
    model = sf.recipe("abc-rnn", networks=2, hidden_size=8, population=4, cv=2)
    # The model takes only some of the board's sensors, in another order.
    X = X[..., :1:-1]
    lines = run_the_sketch(model, X, y, SENSORS[:1:-1], tmp_path)
    chances = model.predict_proba(X[:6]).max(axis=1)
    assert lines[2::2] == [f"{kind} {p:.2f}" for kind, p in zip(y, chances, strict=False)]

    lines = run_the_sketch(model, X[..., :2], y, ("MQ2", "MQ9"), tmp_path)
    assert lines == ["the model needs a sensor that is not in NAMES: MQ9"]
