"""One name for each quantity and axis unit, however a file spells it."""

import re
import unicodedata

# The first that matches counts: log(1/R) is an absorbance, and a reference's counts are counts.
_QUANTITIES = {
    "Kubelka-Munk": r"kubelka|^k ?-?m$|^f\(r\)$",
    "absorbance": r"absorban|extinktion|\babs\b|^a$|log ?(10)? ?\(? ?1 ?/ ?[rt]|吸光度",
    "transmittance": r"transmi(tt|ss)|^% ?t$|^t ?[(\[]?%[)\]]?$|透[过射]率",
    "reflectance": r"refle[ckx]t?(an|ion)|^% ?r$|^r ?[(\[]?%[)\]]?$|反射率",
    "intensity": r"intensit|\bcounts\b|single ?beam",
}
_AXIS_UNITS = {
    "1/cm": r"cm ?\^?[({]?[-\u2212]1|1 ?/ ?cm|wave ?numbers?|wellenzahl|raman shift|波数",
    "nm": r"(\b|\d)nm\b|nanomet",
    "µm": r"\b[u\u03bc]m\b|micromet|micron",
    "Hz": r"\bhz\b",
    "ppm": r"\bppm\b",
    "min": r"\bmin(utes)?\b",
    "s": r"\bsec(onds)?\b|^s$",
}


def quantity_in(text: str) -> str | None:
    """What a heading or a file's note says was measured; None for arbitrary or unknown units."""
    quantity = _first_match(_QUANTITIES, text)
    in_percent = "%" in text or "percent" in text.casefold()
    return (
        f"% {quantity}" if in_percent and quantity in ("transmittance", "reflectance") else quantity
    )


def axis_unit_in(text: str) -> str | None:
    return _first_match(_AXIS_UNITS, text)


def _first_match(patterns: dict[str, str], text: str) -> str | None:
    text = unicodedata.normalize("NFKC", text).casefold().replace("_", " ").strip()
    return next((name for name, pattern in patterns.items() if re.search(pattern, text)), None)


Units = tuple[str | None, str | None]


def require_same_units(own: Units, other: Units, owner: str) -> None:
    """Each is a quantity and an axis unit. What either leaves unstated cannot differ."""
    if any(a and b and a != b for a, b in zip(own, other, strict=True)):
        raise ValueError(f"it holds {_described(*own)}, but {owner} has {_described(*other)}")


def _described(quantity: str | None, axis_unit: str | None) -> str:
    return (quantity or "values") + (f" over {axis_unit}" if axis_unit else "")
