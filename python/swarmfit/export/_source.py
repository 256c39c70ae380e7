"""The text of a header. Users' text enters it only as escaped string literals."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from itertools import batched
from typing import NamedTuple

from .. import __version__
from ._schedule import Schedule, literals
from ._subject import Subject

MARK = "/* Exported by swarmfit"

# Upper estimates from avr-gcc and arm-none-eabi-gcc at -Os. The fixed parts are mostly libm and
# floating point in software.
_CODE_BYTES = {"float": 8000, "double": 14000}
_BYTES_A_STATEMENT = 80
_STACK_BYTES = 256
# pgm_read reaches the first 64 kB of flash, and an int has 16 bits.
_MOST_AVR_BYTES, _MOST_AVR_OBJECT = 64000, 32767


class Footprint(NamedTuple):
    """What an exported model needs on a microcontroller.

    Attributes
    ----------
    flash : int
        Bytes: its tables, and an estimate for its code and for libm.
    ram : int
        Bytes of stack, without the caller's ``x`` and ``out``.
    precision : "float" or "double"
    fits_avr : bool
        Whether an 8-bit AVR, such as an Arduino Nano or Mega, can compile it.
    """

    flash: int
    ram: int
    precision: str
    fits_avr: bool


def footprint(schedule: Schedule, subject: Subject) -> Footprint:
    precision = "double" if schedule.double else "float"
    tables = [table.nbytes for _, table in schedule.tables.values()]
    statements = len(schedule.each_reading) + len(schedule.whole_sample)
    numbers = schedule.kept + schedule.reading_work + schedule.sample_work
    ram = numbers * schedule.real.itemsize + 4 * schedule.clocks + _STACK_BYTES
    largest = max(*tables, ram, subject.steps or 0)
    return Footprint(
        sum(tables) + _CODE_BYTES[precision] + _BYTES_A_STATEMENT * statements,
        ram,
        precision,
        not schedule.double and sum(tables) <= _MOST_AVR_BYTES and largest <= _MOST_AVR_OBJECT,
    )


def header(schedule: Schedule, subject: Subject, name: str) -> str:
    needs = footprint(schedule, subject)

    def named(code: str) -> str:
        if not schedule.double:
            code = re.sub(r"\b(exp|log|sqrt|fabs|tanh|pow)\(", r"\1f(", code)
        words = {"op_": f"{name}_", "OP_": f"{name.upper()}_", "real": needs.precision}
        words |= {macro: f"{name.upper()}_{macro}" for macro in ("NUMBER", "INDEX")}
        return re.sub(r"\b(op_|OP_|(real|NUMBER|INDEX)\b)", lambda word: words[word[0]], code)

    functions = (_for_recordings if subject.steps else _for_rows)(schedule, subject)
    body = "\n\n".join(
        [
            named(_definitions(subject, needs)),
            *(
                _names(f"{name}_{kind}_name", texts)
                for kind, texts in (("input", subject.inputs), ("output", subject.outputs))
            ),
            *(
                named(f"static const {'int' if table.dtype.kind == 'i' else 'real'} {label}")
                + f"[] {name.upper()}_FLASH = {_braces(literals(table), 5)};"
                for label, table in schedule.tables.values()
            ),
            *map(named, [*_operations_for(functions, needs.precision), functions]),
        ]
    )
    # Two models of one name then clash. With a guard of the name alone, the second would vanish.
    guard = f"SWARMFIT_{hashlib.sha256(body.encode()).hexdigest()[:16].upper()}"
    about = named(_about(subject, needs))
    return f"{about}\n#ifndef {guard}\n#define {guard}\n\n{body}\n\n#endif\n"


def _about(subject: Subject, needs: Footprint) -> str:
    takes = "OP_STEPS readings, one after another, each of " if subject.steps else ""
    gives = "each class's probability" if subject.classifies else "the predictions"
    if subject.classifies and not subject.probabilities:
        gives = "1 for the class and 0 for the others: it has no probabilities"
    returns = "the index of the class" if subject.classifies else "0"
    return f"""\
{MARK} {__version__}. The next export replaces this file.

   int op_predict(const float *x, float *out)

   x holds {takes}OP_INPUTS raw values.
   out gets OP_OUTPUTS numbers: {gives}.
   It returns {returns}; or -1, with NaN in out, for values that the model cannot take.
   op_input_name(i) and op_output_name(i) say what they are.

   It has no intervals, and not the check for unknown samples of swarmfit predict.
   It needs libm, about {needs.flash} bytes of flash and about {needs.ram} bytes of stack. */"""


def _definitions(subject: Subject, needs: Footprint) -> str:
    sizes = {"INPUTS": len(subject.inputs), "OUTPUTS": len(subject.outputs)}
    sizes |= {"STEPS": subject.steps} if subject.steps else {}
    lines = [
        "#include <math.h>",
        "#include <stdint.h>",
        "",
        *(f"#define OP_{key} {n}" for key, n in sizes.items()),
    ]
    if subject.steps and subject.rate:
        lines.append(f"#define OP_RATE {float(subject.rate)!r} /* readings a second */")
    lines += ["", "#ifdef __AVR__"]
    if not needs.fits_avr:
        fault = "needs a 64-bit double" if needs.precision == "double" else "is too large"
        lines.append(
            f'#error "This model {fault}: use a 32-bit board, or a small linear model or RNN"'
        )
    return "\n".join(lines) + (
        """
#include <avr/pgmspace.h>
#define OP_FLASH __attribute__((__progmem__))
#define NUMBER(at) pgm_read_float(at)
#define INDEX(at) ((int)pgm_read_word(at))
#else
#define OP_FLASH
#define NUMBER(at) (*(at))
#define INDEX(at) (*(at))
#endif"""
    )


def _names(function: str, texts: Sequence[str]) -> str:
    strings = _braces(map(_string, texts), 8).replace("\n", "\n  ")
    return f"""\
static inline const char *{function}(int i) {{
  static const char *const names[] = {strings};
  return i >= 0 && i < {len(texts)} ? names[i] : "";
}}"""


def _string(text: str) -> str:
    """UTF-8. A question mark could start a trigraph, and an octal escape has a fixed length."""
    plain = set(range(32, 127)) - set(b'"\\?')
    encoded = text.encode(errors="backslashreplace")
    return '"' + "".join(chr(b) if b in plain else f"\\{b:03o}" for b in encoded) + '"'


def _braces(items: Iterable[str], in_a_line: int) -> str:
    lines = (", ".join(line) for line in batched(items, in_a_line, strict=False))
    return "{\n  " + ",\n  ".join(lines) + "\n}"


def _operations_for(code: str, precision: str) -> Iterator[str]:
    """The functions of operations.c that ``code`` needs. Each calls only earlier ones."""
    text = files().joinpath("operations.c").read_text("utf-8")
    needed = []
    for function in reversed(text.replace("_real_", f"_{precision}_").strip().split("\n\n")):
        defined = re.search(r"^static \w+ (op_\w+\()", function, re.MULTILINE)
        if defined and defined[1] in code:
            needed.append(function)
            code += function
    return reversed(needed)


def _body(work: int, check: str, statements: list[str], last: str) -> str:
    lines = [*[f"real work[{work}];"] * bool(work), check, *statements, last]
    return "{\n  " + "\n  ".join(lines) + "\n}"


def _answering(schedule: Schedule, subject: Subject, fault: str) -> str:
    return _body(
        schedule.sample_work,
        f"if ({fault}) return op_refuse(OP_OUTPUTS, out);",
        schedule.whole_sample,
        f"return op_answer({schedule.result}, OP_OUTPUTS, {int(subject.classifies)}, out);",
    )


def _for_rows(schedule: Schedule, subject: Subject) -> str:
    body = _answering(schedule, subject, "!op_finite(x, OP_INPUTS)")
    return f"static inline int op_predict(const float *x, float *out) {body}"


def _for_recordings(schedule: Schedule, subject: Subject) -> str:
    add = _body(
        schedule.reading_work,
        "if (r->t[0] == OP_STEPS) return 1;\n  if (!op_finite(x, OP_INPUTS)) r->invalid = 1;",
        schedule.each_reading,
        "return ++r->t[0] == OP_STEPS;",
    )
    finish = _answering(schedule, subject, "r->invalid || r->t[0] < OP_STEPS")
    return f"""\
/* A board need not hold a whole recording: call op_start, then op_add with each reading until
   it returns 1, and then op_finish, which answers as op_predict does. */
typedef struct {{
  real kept[{schedule.kept}];
  int t[{schedule.clocks}];
  int invalid;
}} op_recording;

static inline void op_start(op_recording *r) {{
  for (long i = 0; i < {schedule.kept}; ++i) r->kept[i] = 0;
  for (int i = 0; i < {schedule.clocks}; ++i) r->t[i] = 0;
  r->invalid = 0;
}}

static inline int op_add(op_recording *r, const float *x) {add}

static inline int op_finish(const op_recording *r, float *out) {finish}

static inline int op_predict(const float *x, float *out) {{
  op_recording r;
  op_start(&r);
  while (!op_add(&r, x)) x += OP_INPUTS;
  return op_finish(&r, out);
}}"""
