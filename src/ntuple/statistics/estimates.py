"""From the games of swapped pairs to estimates. The unit is the seed, whose games share dice."""

import math
from dataclasses import dataclass, replace

import pandas as pd

from ntuple.statistics.intervals import UNSEEN_SAMPLES, Interval, Mean, samples_needed
from ntuple.statistics.pair_table import HALVES, NO_WINNER, UNCHANGED
from ntuple.statistics.samples import Samples

_EFFECTS = ("effect", "raw_effect", "own_gain", "raw_own_gain")


@dataclass(frozen=True)
class Diagnostic:
    """A figure for the arm's seat, beside the same seat's in the baseline games."""

    arm: float | None
    baseline: float | None


@dataclass(frozen=True)
class Estimates:
    """Estimates are in wins per game, with 95% intervals over seeds."""

    games: int  # of the two halves
    capped: int  # of those, the games that reached the turn cap
    changed_games: int  # and those in which the arm changed a move
    decisive_seeds: int  # seeds whose plain effect is not 0
    rare: bool  # there are few of those, so the intervals are widened
    effect: Interval  # with luck subtracted
    raw_effect: Interval
    own_gain: Interval
    raw_own_gain: Interval
    seating: Interval
    luck: Interval  # what was subtracted from the effect; its true mean is 0
    p_value: float | None  # of the effect, against 0; None under an open-ended number of seeds
    diagnostics: dict[str, Diagnostic]


def per_seed(games: pd.DataFrame) -> pd.DataFrame:
    """Each seed's value of every estimate, from a table of swapped pairs."""
    first = games["half"] == HALVES[0]
    arm_slot, sign = (~first).astype(int), 2.0 * first - 1
    lead = (games["winner_slot"] == 0).astype(float) - (games["winner_slot"] == 1)
    gain = (games["winner_slot"] == arm_slot).astype(float)
    gain -= games["baseline_winner_slot"] == arm_slot
    luck = sign * (games["luck_0"] - games["luck_1"])
    values = {
        "effect": sign * lead - luck,
        "raw_effect": sign * lead,
        "own_gain": gain - games["luck_0"].where(first, games["luck_1"]),
        "raw_own_gain": gain,
        "seating": lead,
        "luck": luck,
    }
    return pd.DataFrame(values).groupby(games["seed"]).mean()


def estimate(games: pd.DataFrame, identical: bool = False, open_ended: bool = False) -> Estimates:
    """`identical`: the arm is its control. `open_ended`: the results decided when play stopped."""
    seeds = per_seed(games)
    samples = {name: _samples(games, seeds, name) for name in _EFFECTS}
    means = {name: _mean(each, identical) for name, each in samples.items()}
    step = samples["effect"].step
    means["seating"] = Mean.of(seeds["seating"]).floored(step)
    # Where no luck was subtracted, it is known to be 0.
    means["luck"] = Mean.of(seeds["luck"]).floored(step if seeds["luck"].any() else 0.0)
    interval = Mean.anytime_interval if open_ended else Mean.interval
    return Estimates(
        games=len(games),
        capped=int((games["winner_slot"] == NO_WINNER).sum()),
        changed_games=int((games["changed_turn"] != UNCHANGED).sum()),
        decisive_seeds=int((seeds["raw_effect"] != 0).sum()),
        rare=not identical and samples["effect"].unseen > 0,
        p_value=None if open_ended else means["effect"].p_value(),
        diagnostics=_diagnostics(games),
        **{name: interval(mean) for name, mean in means.items()},
    )


def seeds_needed(pilot: pd.DataFrame, half_width: float) -> int:
    """For an interval of +-half_width on the effect."""
    samples = effects(pilot)
    if_all_agree = 2 * math.sqrt(UNSEEN_SAMPLES) * samples.step / half_width
    needed = samples_needed(samples.values, half_width, samples.unseen)
    return max(needed, math.ceil(if_all_agree))


def own_gain(games: pd.DataFrame, identical: bool = False) -> Mean:
    """With the error that its interval has."""
    return _mean(_samples(games, per_seed(games), "own_gain"), identical)


def effects(games: pd.DataFrame, open_ended: bool = False) -> Samples:
    return replace(_samples(games, per_seed(games), "effect"), open_ended=open_ended)


def is_decided(effect: Interval, threshold: float) -> bool:
    """Whether the arm is known to help, or known to gain less than the threshold."""
    return effect.low > 0 or effect.high < threshold


def _samples(games: pd.DataFrame, seeds: pd.DataFrame, name: str) -> Samples:
    columns = (seeds.index, seeds[name], seeds["raw_effect"])
    numbers, values, plain = (column.to_numpy() for column in columns)
    return Samples(numbers, values, plain, step=2 * len(seeds) / len(games))


def _mean(samples: Samples, identical: bool) -> Mean:
    return Mean.of(samples.values) if identical else samples.mean()


def _diagnostics(games: pd.DataFrame) -> dict[str, Diagnostic]:
    changed = games[games["changed_turn"] != UNCHANGED]

    def figures(prefix: str) -> dict[str, float | None]:
        def mean(name: str, per: str | None = None) -> float | None:
            return _ratio(
                games[prefix + name].sum(), games[prefix + per].sum() if per else len(games)
            )

        def won(rank: int) -> float | None:
            return _ratio((changed[prefix + "winner_rank"] == rank).sum(), len(changed))

        return {
            "robber_moves": mean("robber_moves"),
            "on_leaders_best_hex": mean("best_hex_blocks", "robber_moves"),
            "leader_robbed": mean("leader_robberies", "robber_moves"),
            "cards_lost": mean("cards_lost"),
            "cards_denied": mean("cards_denied"),
            "avoidable_rival_wins": mean("avoidable_wins"),
            "won_by_self": won(0),
            "won_by_leader": won(1),
            "won_by_runner_up": won(2),
            "won_by_last": won(3),
        }

    arm, baseline = figures(""), figures("baseline_")
    return {name: Diagnostic(arm[name], baseline[name]) for name in arm}


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
