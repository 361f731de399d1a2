"""From the games of swapped pairs to estimates. The unit is the seed, whose games share dice."""

import math
from dataclasses import dataclass

import pandas as pd

from ntuple.statistics.intervals import UNSEEN_SAMPLES, Interval, Mean, samples_needed
from ntuple.statistics.pair_table import HALVES, NO_WINNER, UNCHANGED

FEW_SEEDS = 30
"""With fewer decisive seeds, their spread cannot be trusted, and the intervals are widened."""
_EFFECTS = ("effect", "raw_effect", "own_gain", "raw_own_gain")


@dataclass(frozen=True)
class Contrast:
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
    diagnostics: dict[str, Contrast]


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
    means = {name: _effect(games, seeds, name, identical) for name in _EFFECTS}
    means["seating"] = Mean.of(seeds["seating"]).floored(_step(games, seeds))
    # Where no luck was subtracted, it is known to be 0.
    luck_step = _step(games, seeds) if seeds["luck"].any() else 0.0
    means["luck"] = Mean.of(seeds["luck"]).floored(luck_step)
    interval = Mean.anytime_interval if open_ended else Mean.interval
    return Estimates(
        games=len(games),
        capped=int((games["winner_slot"] == NO_WINNER).sum()),
        changed_games=int((games["changed_turn"] != UNCHANGED).sum()),
        decisive_seeds=int((seeds["raw_effect"] != 0).sum()),
        rare=not identical and _unseen(games, seeds) > 0,
        p_value=None if open_ended else means["effect"].p_value(),
        diagnostics=_diagnostics(games),
        **{name: interval(mean) for name, mean in means.items()},
    )


def seeds_needed(pilot: pd.DataFrame, half_width: float) -> int:
    """For an interval of +-half_width on the effect."""
    seeds = per_seed(pilot)
    if_all_agree = 2 * math.sqrt(UNSEEN_SAMPLES) * _step(pilot, seeds) / half_width
    needed = samples_needed(seeds["effect"], half_width, _unseen(pilot, seeds))
    return max(needed, math.ceil(if_all_agree))


def own_gain(games: pd.DataFrame, identical: bool = False) -> Mean:
    """With the error that its interval has."""
    return _effect(games, per_seed(games), "own_gain", identical)


def effect_difference(first: pd.DataFrame, second: pd.DataFrame) -> Mean:
    """Of two tables, which may share any of their seeds.

    Each seed pulls each mean by its deviation over the number of seeds. Summing those pulls by seed
    allows for the dice that both tables share.
    """
    effects, unseen, step = [], 0.0, 0.0
    for games in (first, second):
        seeds = per_seed(games)
        effects.append(seeds["effect"])
        unseen += _unseen(games, seeds) / len(seeds)
        step = max(step, _step(games, seeds))
    one, other = ((effect - effect.mean()) / len(effect) for effect in effects)
    pulls = one.sub(other, fill_value=0)
    spread = Mean.of(pulls * len(pulls), unseen * len(pulls)).floored(step)
    return Mean(float(effects[0].mean() - effects[1].mean()), spread.error, min(map(len, effects)))


def is_decided(effect: Interval, threshold: float) -> bool:
    """Whether the arm is known to help, or known to gain less than the threshold."""
    return effect.low > 0 or effect.high < threshold


def _effect(games: pd.DataFrame, seeds: pd.DataFrame, name: str, identical: bool) -> Mean:
    if identical:
        return Mean.of(seeds[name])
    return Mean.of(seeds[name], _unseen(games, seeds)).floored(_step(games, seeds))


def _step(games: pd.DataFrame, seeds: pd.DataFrame) -> float:
    """A seed's effect if one game passed from the control to the arm."""
    return 2 * len(seeds) / len(games)


def _unseen(games: pd.DataFrame, seeds: pd.DataFrame) -> float:
    rare = (seeds["raw_effect"] != 0).sum() < FEW_SEEDS
    return _step(games, seeds) if rare else 0.0


def _diagnostics(games: pd.DataFrame) -> dict[str, Contrast]:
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
    return {name: Contrast(arm[name], baseline[name]) for name in arm}


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
