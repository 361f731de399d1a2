"""What a leaf's reasons are about. Features and inputs that read one amount are one subject."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ntuple.belief.export import SEAT_NAMES
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.leaves.features.feature import FunctionFeature, MeasuredFeature
from ntuple.leaves.insides import Sharer
from ntuple.leaves.net.inputs import INPUTS, Input
from ntuple.leaves.net.readings import SEAT_READINGS
from ntuple.leaves.why.words import Words, about_rival, words_of

_Source = MeasuredFeature | FunctionFeature | Input


@dataclass(frozen=True)
class Subject:
    name: str
    words: Words
    column: int  # that holds its amount, among all the sharers' names
    rival: int = 0  # if it is about a rival, that one's place in turn order

    def text(self, seat: int, players: int) -> str:
        about = f"rival {SEAT_NAMES[(seat + self.rival) % players]}: " if self.rival else ""
        return about + self.words.text


class Subjects:
    def __init__(self, sharers: Sequence[Sharer]) -> None:
        shipped: dict[str, _Source] = {**INPUTS, **FEATURES}
        sources = [
            (shipped | {feature.name: feature for feature in sharer.own})[name]
            for sharer in sharers
            for name in sharer.names
        ]
        plainest = {
            _amount_of(each): each for each in reversed([*FEATURES.values(), *INPUTS.values()])
        }
        amounts = [_amount_of(source) for source in sources]
        columns: dict[object, int] = {}
        for column in sorted(range(len(sources)), key=lambda column: _is_cut(sources[column])):
            columns.setdefault(amounts[column], column)
        self.all = [
            _subject(plainest.get(amount, sources[column]), column, amount not in plainest)
            if not _is_cut(sources[column])
            else _subject(sources[column], column, False)
            for amount, column in columns.items()
        ]
        self.members = np.array([[each == amount for amount in columns] for each in amounts], float)


def _amount_of(source: _Source) -> object:
    if isinstance(source, FunctionFeature):
        return source.function.digest
    if isinstance(source, Input):
        return source.reading
    return source.measure + source.of_hand * SEAT_READINGS


def _is_cut(source: _Source) -> bool:
    """Whether it tells only that an amount has reached some step."""
    return isinstance(source, Input) and source.high - source.low == 1


def _subject(source: _Source, column: int, own: bool) -> Subject:
    place, name = (isinstance(source, Input) and about_rival(source.name)) or (0, source.name)
    meaning = getattr(FEATURES.get(name) if place else source, "meaning", "")
    return Subject(source.name, words_of(name, meaning, own), column, place)
