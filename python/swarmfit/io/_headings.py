"""What a heading says about its column: one vocabulary for tables, logs and serial lines."""

import re
from functools import lru_cache

from .._names import folded

# The first three are also the reasons in ``left_out``.
IDENTIFIER = "identifies the row"
DESCRIPTION = "describes the row"
CLOCK = "counts time or rows"
DOUBTFUL = "may be a clock or counter, or something that was set or measured"

# Patterns that few files need are left as text, since compiling them delays every command.
_NUMBERED = r"(id|n[or]\.?|num(ber)?|index|idx|#)"
_SECONDS = r"([mun\u03bc]?s|m?secs?|(milli|micro|nano)?seconds?|millis|micros)"
_LONGER = r"(minutes?|hrs?|hours?|days?|weeks?|months?)"
_TIME = r"(time|elapsed|zeit|tiempo|tempo|tijd|aika|czas|время|时间)"
_STAMP = r"(time ?stamp|zeitstempel|date ?time|epoch|uptime|unix ?time|millis|micros|ticks?)"
_VOCABULARY = {
    CLOCK: (
        rf"(.* )?{_STAMP}([ (\[].*)?"
        rf"|((elapsed|unix|host|system|device|local|utc|real) ?)?{_TIME}"
        rf"( ?[(\[/]? ?({_SECONDS}|utc|h+:mm.*)[)\]]?)?"
        rf"|t ?[(\[/]?{_SECONDS}[)\]]?|{_SECONDS}|unix|clock|rtc"
        rf"|(.* )?counter|(step|seq(uence)?|frame|packet)( ?{_NUMBERED})?"
    ),
    IDENTIFIER: (
        rf"(.* )?id|id .*|{_NUMBERED}|unnamed: \d+|name|lfd\.?( nr\.?)?|s/n(o\.?)|serial"
        rf"|(sample|scan|row|file|record|specimen|obs(ervation)?) ?({_NUMBERED}|name|code|count)?"
        rf"|(reading|measurement|line|entry|serial|test|experiment) ?{_NUMBERED}"
    ),
    DESCRIPTION: (
        r"(batch|group|rep|replicate|run|trial|fold|split|date|datum|year|class|label|target)"
        rf"( ?({_NUMBERED}|code|\(.*\)))?"
    ),
    # Without brackets, ``min`` is a minimum, and ``R_s`` is a sensor's resistance.
    DOUBTFUL: (
        rf"(.* )?({_TIME}|{_LONGER}|duration)([ (\[/].*)?|t ?/?(min|h)"
        rf"|.*[(\[]({_SECONDS}|{_LONGER}|min|h|d)[)\]]|.+[^ /] {_SECONDS}|{_SECONDS} .+[a-z]"
    ),
}
# A table's ``Time (min)`` may be a setting, but in a log, time passes.
_TIME_IN_A_LOG = (
    rf"((elapsed|unix|host) ?)?{_TIME} ?(min|h|{_LONGER}|[(\[/].*)"
    r"|(t ?[(\[/]?)?min(ute)?s?[)\]]?|t ?[(\[/]h[)\]]?"
)
_ROLES = {role: re.compile(words) for role, words in _VOCABULARY.items()}
# Siemens and nitric oxide, which differ from seconds and a row's number by their capitals.
_MEASURED = re.compile(r"NO|S|.*[ _(\[][mun\u00b5\u03bc]?S[)\]]?")

_AXIS = re.compile(
    r"(wave ?(length|number)s?|wellen(länge|laenge|zahl)|longueur d'onde|longitud de onda"
    r"|raman shift|lambda|λ|wl|wn|wvl)( ?[(\[/ ].*)?|#?wave"
    r"|[(\[]?(nm|μm|cm\^?(-1|⁻¹)|1/cm)[)\]]?|波[长数].*|длина волны.*"
)
_UNIT = (
    r"[%°]\w*|[munpkMµμ]?(m|g|l|s|v|a|pa|hz|ohms?|ω|mol|bar)|cm\^?-1|a\.? ?u\.?|counts?|adc"
    r"|pp[mbt]|deg ?[cf]|[cfk]|hpa|rh|min|h|sec|brix|lux|db"
)
# What stands under a heading: units, and the types and roles that some programs write there.
_ANNOTATION = (
    rf"{_UNIT}|[(\[].*[)\]]|units?:?|.*[/%°].*|abs(orbance)?|reflectance|transmittance|intensity"
    r"|<?(str(ing)?|text|char|chr|u?int(eger)?|float|double|dbl|real|num(eric|ber)?|bool(ean)?)\d*>?"
    r"|object|factor|categor(y|ical)|continuous|discrete|nominal|d|date(time)?|time"
    r"|class|meta|feature|attribute|ignore|target|input|output|weight"
)
# The last two are from the boot loader of an ESP32.
_MESSAGE = re.compile(r"ing( [a-z ]*)?(\.\.\.|…)$|[a-z]!$|[Pp]lease|[Ww]arming up|:0x|clock div:")


def heading_words(heading: str) -> str:
    return folded(re.sub(r"(?<=[a-z])(?=I[dD]$|[A-Z][a-z])|[-.](?=\w)", " ", heading))


@lru_cache(maxsize=256)
def role_of(heading: str) -> str | None:
    """None for what is measured."""
    # Also a temperature, a sensor and a particle count.
    if heading in ("t", "s") or heading.lower() == "count":
        return DOUBTFUL
    words = heading_words(heading)
    if heading == "T" or (_MEASURED.fullmatch(heading) and not re.search(f"{_TIME}|^t ", words)):
        return None
    return next((role for role, pattern in _ROLES.items() if pattern.fullmatch(words)), None)


@lru_cache(maxsize=256)
def role_in_a_log(heading: str) -> str | None:
    """As in a table, but for the time, and for ``no``, which among gases is nitric oxide."""
    if heading == "no":
        return DOUBTFUL
    return CLOCK if re.fullmatch(_TIME_IN_A_LOG, heading_words(heading)) else role_of(heading)


def heads_files(heading: str) -> bool:
    return folded(heading).startswith(("file", "sample", "spectrum", "name"))


def numbers_scans(heading: str) -> bool:
    return heading_words(heading).startswith(("scan", "rep", "reading", "measurement"))


def heads_dates(heading: str) -> bool:
    return heading_words(heading) in ("date", "datum", "date time", "datetime")


def heads_an_axis(cell: str) -> bool:
    is_number = cell.replace(".", "").isdecimal()
    return not is_number and _AXIS.fullmatch(folded(cell)) is not None


def is_message(line: str) -> bool:
    """Such as a board prints while it starts."""
    return bool(_MESSAGE.search(line))


def annotates(cell: str) -> bool:
    return cell != "a" and bool(re.fullmatch(_ANNOTATION, cell, re.IGNORECASE))


@lru_cache(maxsize=256)
def is_unit(text: str) -> bool:
    # 1a and 2A are names more often than currents.
    return text not in ("a", "A") and bool(re.fullmatch(rf"(?i)({_UNIT})(/\w+[²³]?)?", text))
