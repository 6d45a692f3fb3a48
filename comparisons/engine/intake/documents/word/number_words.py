"""Numbers in words, as in "Article One" or "FIRST:". From a hundred on they stay in figures."""

_SMALL = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_ORDINAL_ENDINGS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
    "ty": "tieth",
}


def cardinal(number: int) -> str:
    if not 0 <= number < 100:
        return str(number)
    if number < 20:
        return _SMALL[number].capitalize()
    tens, units = divmod(number, 10)
    return _TENS[tens - 2].capitalize() + (f"-{_SMALL[units]}" if units else "")


def ordinal(number: int) -> str:
    if not 0 <= number < 100:
        return with_suffix(number)
    words = cardinal(number).lower()
    for ending, changed in _ORDINAL_ENDINGS.items():
        if words.endswith(ending):
            return (words.removesuffix(ending) + changed).capitalize()
    return f"{words.capitalize()}th"


def with_suffix(number: int) -> str:
    is_teen = 10 < number % 100 < 14
    return f"{number}{'th' if is_teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
