"""Catanatron's games replayed in our engine, with legal actions and state compared at each step."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from ntuple.engines.catanatron import engine
from ntuple.engines.catanatron.departures import Departure, explain, why_extra, why_missing
from ntuple.engines.catanatron.mirror import Mirror, Transition
from ntuple.engines.catanatron.translation import is_random_discard
from ntuple.engines.catanatron.workers import Crash, play_seeds
from ntuple.game.actions import Action, Kind, first_of, kind_of, second_of, without_outcome
from ntuple.game.chance import is_possible
from ntuple.game.state import Phase


@dataclass(frozen=True)
class DepartureCount:
    departure: str
    steps: int
    games: int


@dataclass(frozen=True)
class CrosscheckResult:
    catanatron: str  # a digest of its source
    games: int  # checked to their end
    steps: int
    departures: list[DepartureCount]
    unexplained: list[str]
    crashes: list[str]


@dataclass
class CheckedGame:
    seed: int
    steps: int = 0
    departures: Counter[Departure] = field(default_factory=Counter)  # in steps
    unexplained: list[str] = field(default_factory=list)


def check_games(
    bot: str, players: int, seeds: Sequence[int], workers: int, advance: Callable[[int], None]
) -> CrosscheckResult:
    """`advance` is told of each game as it ends."""
    engine.bot_class(bot)
    results = {}
    with closing(play_seeds(partial(check_game, bot, players), seeds, workers)) as played:
        for seed, result in played:
            results[seed] = result
            advance(1)
    games, crashes = [], []
    for seed, result in sorted(results.items()):
        if isinstance(result, Crash):
            crashes.append(f"seed {seed}: {result.reason}")
        else:
            games.append(result)
    counts = []
    for departure in Departure:
        steps = [game.departures[departure] for game in games if departure in game.departures]
        if steps:
            counts.append(DepartureCount(departure.value, sum(steps), len(steps)))
    return CrosscheckResult(
        catanatron=engine.source_digest(),
        games=len(games),
        steps=sum(game.steps for game in games),
        departures=counts,
        unexplained=[line for game in games for line in game.unexplained],
        crashes=crashes,
    )


def check_game(bot: str, players: int, seed: int) -> CheckedGame:
    """After each step we adopt Catanatron's state, so that a difference does not spread."""
    game = engine.new_game([engine.bot_class(bot)(c) for c in engine.COLOURS[:players]], seed)
    mirror, checked = Mirror(game), CheckedGame(seed)
    while not engine.is_over(game):
        departures, problems = _compare_actions(mirror, engine.playable(game))
        for transition in mirror.follow(engine.advance(game), game):
            found, fields = explain(mirror.board, transition)
            departures.update(found)
            problems += [_field_differs(transition, name) for name in fields]
            if not is_possible(transition.before, transition.move):
                problems.append(f"the outcome of {_describe(transition.move)} is impossible")
        checked.steps += 1
        checked.departures.update(departures)
        checked.unexplained += [f"seed {seed}, step {checked.steps}: {text}" for text in problems]
    return checked


def _compare_actions(
    mirror: Mirror, playable: list[engine.TheirAction]
) -> tuple[set[Departure], list[str]]:
    if is_random_discard(playable[0]) and mirror.state.phase == Phase.DISCARD:
        return {Departure.RANDOM_DISCARD}, []
    ours, theirs = set(mirror.legal()), set(map(mirror.translator.action, playable))
    departures, problems = set(), []
    for actions, why, who in (
        (ours - theirs, why_missing, "we"),
        (theirs - ours, why_extra, "they"),
    ):
        for action in sorted(actions):
            if departure := why(mirror.state, action):
                departures.add(departure)
            else:
                problems.append(f"only {who} allow {_describe(action)}")
    return departures, problems


def _field_differs(step: Transition, name: str) -> str:
    ours, theirs = step.by_our_rules[name].tolist(), step.after[name].tolist()
    return f"after {_describe(step.move)}, {name} is {ours} here and {theirs} there"


def _describe(move: Action) -> str:
    chosen = without_outcome(move)
    return f"{Kind(kind_of(chosen)).name}({first_of(chosen)}, {second_of(chosen)})"
