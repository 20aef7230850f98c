"""Splits a range into terms and their weights, as the common poker tools write them."""

import re
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from parlour_poker.evaluator.cards import plain

LIGHTEST: Final = 1e-6
CARD: Final = r"[2-9tjqka][cdhs]"
NUMBER: Final = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?"

_WRITTEN: Final = "[0-9.,][0-9.,eE+-]*"
_LETTER: Final = r"""[^\s,;()\[\]{}'"]"""
_START: Final = rf"(?<!{_LETTER})"
_INSIDE: Final = r"[(\[{]([^()\[\]{}]*)[)\]}]"
_TAG: Final = r" ?([0-9]+(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]{1,3})?%?) ?\]"

# Text that is pasted from spreadsheets, word processors and web pages has these characters.
_PASTED: Final = str.maketrans("–—−‘’“”\xa0\t", "---''\"\"  ", "\ufeff\u200b")
_GAP: Final = re.compile(r"\s(?=[-+:@%])|(?<=[-:@])\s|\btop ?(?=[0-9.])", re.IGNORECASE)
_COMMA: Final = re.compile(
    r"([:@]|(?<![\w.-]))([0-9]+),([0-9]+(?:[eE]-[0-9]{1,3})?)(%?)(?![\w.:@+%-])"
)
_TAGGED: Final = re.compile(rf"\[{_TAG}([^\[\]]*)\[ ?/(?:{_TAG}|\])")
_GROUP: Final = re.compile(rf"{_START}({NUMBER}%?)( ?){_INSIDE}|{_INSIDE}([:@]{_LETTER}*)")
_UNCLOSED: Final = re.compile(rf"{_START}{NUMBER}%?[(\[{{]|\[{NUMBER}%?\](?={_LETTER})|\[ ?/")
_NUMBER_AFTER: Final = re.compile(rf"{_START}({_LETTER}+)( ?)\(({NUMBER}%?)\)")
_SHARE_BESIDE: Final = re.compile(
    rf"{_START}(?:({_LETTER}+) ({NUMBER}%)(?!{_LETTER})|({NUMBER}%) ({_LETTER}+))"
)


class Term(NamedTuple):
    hands: str
    weight: float | None = None


def terms(text: str) -> Iterator[Term]:
    lines = (" ".join(line.split()) for line in text.translate(_PASTED).splitlines())
    return _Reader(_GAP.sub("", "\n".join(filter(None, lines)))).terms()


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        # One weight above 1 shows that the writer counts in percentages.
        numbers = re.findall(rf"(?:@|\[ ?/ ?)({NUMBER})", text)
        self._is_in_percent = any(float(number) > 1 for number in numbers)

    def terms(self) -> Iterator[Term]:
        """Read groups such as `[50]AA, KK[/50]`, and the text between them."""
        done = 0
        for group in _TAGGED.finditer(self._text):
            opening, inside, closing = group[1], group[2], group[3] or group[1]
            weight = self._percentage(opening.replace(",", "."), f"[{opening}]")
            if weight != self._percentage(closing.replace(",", "."), f"[{closing}]"):
                raise ValueError(f"[{opening[:20]}] is closed by [/{closing[:20]}]")
            yield from self._bracketed(self._text[done : group.start()])
            yield from _weighted(self._bracketed(inside), weight)
            done = group.end()
        yield from self._bracketed(self._text[done:])

    def _bracketed(self, text: str) -> Iterator[Term]:
        """Read groups such as `0.5(AA, KK)` and `(AA, KK)@50`, and the text between them."""
        text, done = _COMMA.sub(_decimal_comma, text), 0
        for group in _GROUP.finditer(text):
            before, gap, inside, other_inside, after = group.groups()
            if before and gap and _is_hand(before):
                continue
            if before and (_is_hand(before) or (gap and before.endswith("%"))):
                meant = "the hand" if _is_hand(before) else "the top"
                raise _doubt(
                    group[0],
                    f"a weight ({before.rstrip('%')}%({inside}))",
                    f"{meant} {before} as well ({before}, {inside})",
                )
            yield from self._listed(text[done : group.start()])
            weight = _share(before) if before else self._suffix(after)
            yield from _weighted(self._listed(inside or other_inside or ""), weight)
            done = group.end()
        yield from self._listed(text[done:])

    def _listed(self, text: str) -> Iterator[Term]:
        """Read a list such as `AA:0.5, KK@50, QQ`. Brackets with no weight only separate terms."""
        if unclosed := _UNCLOSED.search(text):
            raise ValueError(
                f"the brackets at {text[unclosed.start() :][:20]!r} do not pair up: "
                "write 0.5(AA, KK) or [50]AA, KK[/50], and no group within another"
            )
        if beside := _SHARE_BESIDE.search(text):
            hands, share = beside[1] or beside[4], beside[2] or beside[3]
            raise _doubt(
                beside[0], f"a weight ({hands}:{share})", f"the top {share} too ({hands}, {share})"
            )
        for word in _words(_NUMBER_AFTER.sub(_weight_after, text)):
            hands, *weight = re.split(r"(?=[:@])", word, maxsplit=1)
            yield Term(hands, self._suffix(weight[0]) if weight else None)

    def _suffix(self, text: str) -> float:
        return _share(text[1:]) if text[0] == ":" else self._percentage(text[1:], text)

    def _percentage(self, number: str, spelling: str) -> float:
        if not re.fullmatch(NUMBER, number):
            return _share(number)
        if 0 < float(number) <= 1 and not self._is_in_percent:
            whole = f"{100 * float(number):g}%"
            raise _doubt(
                spelling,
                f"a share ({re.sub(_WRITTEN, whole, spelling)})",
                f"a percentage ({re.sub(_WRITTEN, f'{number}%', spelling)})",
            )
        return _share(f"{number}%")


def _words(text: str) -> Iterator[str]:
    """Split the text into terms. Two single cards in a row are joined into one hand."""
    words = iter(re.findall(f"{_LETTER}+", text))
    for word in words:
        if not re.fullmatch(CARD, plain(word)):
            yield word
        elif re.match(CARD, plain(second := next(words, ""))):
            yield word + second
        else:
            raise ValueError(f"a hand is 2 cards, and {word!r} is one")


def _weighted(group: Iterable[Term], weight: float) -> Iterator[Term]:
    for hands, own in group:
        if own is not None:
            raise _doubt(
                f"{hands}:{own:g} in a group of weight {weight:g}",
                f"the product ({hands}:{own * weight:g})",
                f"its own weight ({hands}:{own:g}, outside the group)",
            )
        yield Term(hands, weight)


def _share(text: str) -> float:
    if match := re.fullmatch(rf"({NUMBER})(%?)", text):
        weight = float(match[1]) / (100 if match[2] else 1)
        if weight == 0 or LIGHTEST <= weight <= 1:
            return weight
        if (
            weight < LIGHTEST and "e" in text.lower()
        ):  # what a solver leaves of a hand that it drops
            return 0
    raise ValueError(
        f"a weight is 0, or {LIGHTEST:f} to 1, or a percentage such as 50%, not {text[:40]!r}"
    )


def _decimal_comma(match: re.Match[str]) -> str:
    """Read a comma between digits as a decimal point, unless it could separate two terms."""
    mark, whole, part, percent = match.groups()
    number = f"{mark}{whole}.{part}{percent}"
    if not ((mark or _is_hand(whole)) and (percent or _is_hand(part))):
        return number
    if whole == "0" or (percent and not mark):
        raise _doubt(
            match[0], f"one number ({number})", f"two terms ({mark}{whole}, {part}{percent})"
        )
    return match[0]


def _weight_after(match: re.Match[str]) -> str:
    """`AA(0.5)` is a weight, and `AA (75)` two terms."""
    hands, gap, number = match.groups()
    if number.endswith("%") or (_is_hand(number) and not gap):
        raise _doubt(
            match[0], f"a weight ({hands}:{number.rstrip('%')}%)", f"two terms ({hands}, {number})"
        )
    return match[0] if _is_hand(number) else f"{hands}:{number} "


def _is_hand(digits: str) -> bool:
    return bool(re.fullmatch("[2-9t]{2}", plain(digits)))


def _doubt(text: str, one: str, other: str) -> ValueError:
    return ValueError(f"{text[:60]!r} could mean {one[:80]} or {other[:80]}: write which")
