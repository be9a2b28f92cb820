"""Quantities by value: `1,000` equals `one thousand`, and `two weeks` equals `14 days`."""

import re
from collections import Counter

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_VALUES: dict[str, float] = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **{word: value for value, word in enumerate(_ORDINALS.split(), 1)},
    # Fractions, from "thirds" on.
    **{f"{word}s": value for value, word in enumerate(_ORDINALS.split()[2:], 3)},
    **dict.fromkeys(["twice", "double", "doubled", "doubles"], 2),
    **dict.fromkeys(["triple", "tripled", "triples"], 3),
    "once": 1,
    "half": 0.5,
    "halved": 0.5,
    "quarter": 0.25,
    "quarters": 0.25,
}
_SCALES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_SCALES |= {"trillion": 1e12, "percent": 0.01}
_NUMBER_WORDS = frozenset({*_VALUES, *_SCALES, *(scale + "s" for scale in _SCALES)})
_UNITS = """second/sec minute/min hour/hr/hourly day/daily week/weekly month/monthly
year/yr/yearly/annually/annual semester decade century/centurie dollar/buck cent euro
pound/lb ounce/oz gram kilogram/kg ton/tonne inch/inche foot/feet/ft yard mile meter/metre
kilometer/kilometre/km centimeter/centimetre/cm millimeter/millimetre/mm milligram/mg
liter/litre milliliter/millilitre/ml gallon quart pint cup teaspoon tablespoon acre hectare
degree fahrenheit celsius/centigrade mph kph watt kilowatt megawatt megabyte gigabyte am pm"""
_MINUTES = {"minute": 1, "hour": 60, "day": 1440, "week": 10_080, "month": 43_800}
_MINUTES |= {"year": 525_600, "decade": 5_256_000}
TIME_UNITS = frozenset(_MINUTES)
_UNIT = {name: unit.partition("/")[0] for unit in _UNITS.split() for name in unit.split("/")}
_UNIT = {name + "s": unit for name, unit in _UNIT.items()} | _UNIT
_NUMERAL = re.compile(r"(\d{1,15}(?:\.\d+)?)'?([a-z]*)")
# These are more often not quantities at all: "one should", "first, ...".
VAGUE = frozenset({"one", "once", "first", "second", "third", "half"})


def is_quantity(word: str) -> bool:
    return word in _NUMBER_WORDS or word[0].isdigit()


def unit(word: str) -> str | None:
    return _UNIT.get(word)


def quantities(words: list[str]) -> Counter[float | str]:
    found: Counter[float | str] = Counter()
    total = part = 0.0
    reading = False
    for word in [*words, "."]:
        numeral = _NUMERAL.fullmatch(word.replace(",", ""))
        value = float(numeral[1]) if numeral else _VALUES.get(word)
        if word in _SCALES:
            part = (part or 1) * _SCALES[word]
            total, part = (total + part, 0) if _SCALES[word] >= 1e3 else (total, part)
            reading = True
            continue
        if word == "and" and reading and not part % 100:
            continue
        # "twenty five" and "hundred six" are one number each; "5 6" is two.
        joins = value is not None and not numeral and not part % (10 if value < 10 else 100)
        if reading and not joins:
            found[round((total + part) * _MINUTES.get(unit(word) or "", 1), 6)] += 1
            total, part, reading = 0, 0, False
        if value is not None:
            part += value * (1e3 if numeral and numeral[2] == "k" else 1)
            reading = True
        elif is_quantity(word):
            found[word] += 1
    # The minutes of 8:00.
    if len(found) > 1:
        del found[0]
    return found
