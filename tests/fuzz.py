"""Mutate lines, cells, tables, spectra and models: ``python -m tests.fuzz [seconds each] [seed]``.

Model files get a good checksum again, so that the damage reaches the decoder and the core. Run it
on a sanitizer build, and add what it finds to the tests.
"""

import hashlib
import json
import math
import random
import re
import struct
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

import swarmfit as sf
from swarmfit.io._cells import Cells, heading_above, number, parse_reading
from swarmfit.io._vendors._old_spc import read_old_16_bit_spc
from tests.io.test_jcamp import PAGES, block, linked
from tests.saving.models import answers
from tests.simulated import jcamp_lines

LINES = [
    "12,345.5,-6e3",
    "1,5;2,25;3",
    "12:00:01.5 -> MQ2: 31 ppm, MQ3=4.5",
    '{"t": 1, "gas": {"a": [2, 3.5]}}',
    "[1, 2]",
    "# time (ms)\tMQ2\tMQ3",
]
TABLES = [
    ("Title\nid,kind,a,b\n,,ppm,%", "{},tea,{}.5,{}C"),
    ("time;a;b", "{};{},5;{}"),
    ("x,,y,\nnm,Abs,nm,Abs\nkind,tea,kind,rum", "{0},0.{1},{0},0.{2}"),
    ("kind,900,902,904", "tea,{},{},{}"),
    ("#DATA", "{}\t{}"),
    ("ready", "10:00:01.5 -> t:{},a:{},b:{}"),
    ("", '{{"ms": {}, "a": {}, "b": {}}}'),
]
PIECES = [
    *'0123456789.,;:=eE-+ \t{}[]"|#%°\\\0',
    "nan",
    "1e999",
    "²",
    "٣",
    "\ud800",
    "null",
    "a" * 90,
]
VALUES = [
    None,
    True,
    -1,
    0,
    1,
    3,
    2**31,
    2**63,
    1e308,
    0.5,
    "",
    "rbf",
    "lstm",
    [],
    [0],
    {"dict": []},
]
KEPT = sorted((Path(__file__).parent / "saving/format_1").glob("*.swarmfit"))
BLOCKS = [
    block("\n".join(jcamp_lines([5, 5, 5, -20, 31, 42, 53, 0, 0, 7], form, 3)), 10)
    for form in ("AFFN", "PAC", "SQZDUP", "DIFDUP")
]
POINTS = "".join(f"{900 + 5 * i},0.{i},{i}\n" for i in range(12))
SPECTRA = [
    *((".jdx", text) for text in (*BLOCKS, linked(*BLOCKS), PAGES)),
    (".csv", f"Scan,1\nWavelength (nm),Absorbance,Counts\n{POINTS}End\n"),
]


def mutated(rng, text, pieces):
    for _ in range(rng.randint(1, 5)):
        first, last = sorted(rng.choices(range(len(text) + 1), k=2))
        middle = rng.choice([rng.choice(pieces), text[first:last] * rng.randint(0, 40), ""])
        text = (text[:first] + middle + text[rng.choice([first, last]) :])[:4096]
    return text


def try_a_spectrum(rng, folder):
    suffix, text = rng.choice(SPECTRA)
    text = mutated(rng, text, [*PIECES, *"@Aa%JjSs?$\n\r", "9" * 12, "1e308", "\n##"])
    (path := folder / f"spectrum{suffix}").write_bytes(text.encode(errors="replace"))
    with suppress(ValueError):
        data = sf.read_spectra(path)
        assert np.isfinite(data.X).all(), text
        assert data.X.shape[1:] == data.axis.shape, text
    spc = bytearray(struct.pack("<BBhfffBB", 5, 0x4D, 0, 4, 900, 906, 3, 2).ljust(304, b"\1"))
    spc[rng.randrange(18)] = rng.randrange(256)
    with suppress(ValueError):
        read_old_16_bit_spc(bytes(spc[: rng.choice([304, rng.randrange(304)])]))


def try_a_line(rng):
    line = mutated(rng, rng.choice(LINES), PIECES)
    start = time.process_time()
    reading = parse_reading(line)
    heading_above([line], [rng.choice(LINES)] * 2)
    assert time.process_time() - start < 0.2, f"slow on {line!r}"
    assert reading is None or all(math.isfinite(float(cell)) for cell in reading.cells), line


def try_cells(rng):
    pieces = [*PIECES, "\n", '""', "\xa0", "\N{MINUS SIGN}", "9" * 30, "," * 20, "e-330"]
    text = mutated(rng, "\n".join(rng.choices(LINES, k=4)), pieces).replace("\0", "")
    cells = Cells.of(text.encode(errors="replace"), rng.choice(",;\t| :.-e"))
    for i in range(len(cells)):
        expected = np.array(list(map(number, cells.texts(i))), float)
        assert np.array_equal(cells.numbers[i], expected, equal_nan=True), text


def try_a_table(rng, folder):
    heading, row = rng.choice(TABLES)
    rows = (row.format(900 + 2 * i, *rng.sample(range(99), 2)) for i in range(rng.randint(0, 14)))
    text = "\n".join([heading, *rows, ""])
    for _ in range(rng.randint(0, 4)):
        first = rng.randint(0, len(text))
        last = first + rng.choice([0, 1, 3, 20])
        middle = rng.choice([rng.choice(PIECES), "\n", "", text[first:last] * 3])
        text = text[:first] + middle + text[last:]
    (path := folder / "table.csv").write_bytes(text.encode(errors="replace"))
    options = rng.choice([{}, {}, {"target": "kind"}, {"header_row": 2}, {"features": "a*,1:999"}])
    for read in (sf.read_table, partial(sf.read_table, transpose=True), sf.read_recordings):
        try:
            assert all(np.isfinite(each).all() for each in read(path, **options).X), text
        except ValueError as error:
            assert not re.search("unpack|zip|empty sequence|zero-size|broadcast", str(error)), text  # noqa: PT017


def places(node):
    for key, inner in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(inner, dict | list):
            yield from places(inner)


def try_a_model(rng, folder):
    source = rng.choice(KEPT)
    raw = source.read_bytes()
    version, length, _ = struct.unpack_from("<IQQ", raw, 12)
    document, arrays = json.loads(raw[32 : 32 + length]), bytearray(raw[32 + length : -32])
    if arrays and rng.random() < 0.5:
        for _ in range(rng.randint(1, 20)):
            at = rng.randrange(0, len(arrays), 8)
            word = struct.pack(
                *rng.choice(
                    [("<d", rng.choice([-1, 0, 9, 1e18, math.nan])), ("<q", rng.choice([-1, 99]))]
                )
            )
            arrays[at : at + 8] = word[: len(arrays) - at]
    else:
        (node, key), (other, other_key) = rng.choices(list(places(document["sections"])), k=2)
        node[key] = rng.choice([*VALUES, json.loads(json.dumps(other[other_key]))])
    text = json.dumps(document).encode()
    body = raw[:12] + struct.pack("<IQQ", version, len(text), len(arrays)) + text + arrays
    (folder / "model").write_bytes(body + hashlib.sha256(body).digest())
    try:
        model = sf.load(folder / "model")
    except ValueError:
        return
    # Forged contents may fail in any Python way, but must not end the interpreter.
    with suppress(Exception):
        answers(model, np.array(json.loads(source.with_suffix(".json").read_text())["X"]))


def main(seconds=60, seed=0):
    rng, findings = random.Random(seed), {}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for name, attempt in (
            ("lines", try_a_line),
            ("cells", try_cells),
            ("tables", lambda r: try_a_table(r, Path(folder))),
            ("spectra", lambda r: try_a_spectrum(r, Path(folder))),
            ("models", lambda r: try_a_model(r, Path(folder))),
        ):
            count, deadline = 0, time.monotonic() + seconds
            while time.monotonic() < deadline:
                count += 1
                try:
                    attempt(rng)
                except Exception as error:
                    place = traceback.extract_tb(error.__traceback__)[-1]
                    findings.setdefault((place.filename, place.lineno), traceback.format_exc())
            print(f"{count:,} {name} tried")
    print(*findings.values(), f"{len(findings)} findings", sep="\n")
    return bool(findings)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
