"""A sequential test between two means, which may be asked after every sample.

It is the generalised sequential probability ratio test (SPRT) by which fishtest admits changes to
Stockfish, with the approximate ratio that its `LLRcalc.py` calls `LLR_alt`. That file cites Li,
Liu and Ying, "Generalized Sequential Probability Ratio Test for Separate Families of Hypotheses",
and Van den Bergh, "A practical introduction to the GSPRT".
"""

import math
from dataclasses import dataclass
from typing import Literal

from ntuple.statistics.intervals import Mean

FALSE_PASSES = 0.05  # the most that pass, of those whose true mean is `low` or less
FALSE_FAILURES = 0.10  # the most that fail, of those whose true mean is `high` or more
# Under either hypothesis the other's likelihood ratio is a martingale of mean 1, so by Ville's
# inequality it ever reaches 1 / risk with at most that chance, however often one looks.
PASS_AT, FAIL_AT = -math.log(FALSE_PASSES), math.log(FALSE_FAILURES)
_TINY = 1e-30  # for samples that all equal one of the two means


@dataclass(frozen=True)
class Sprt:
    low: float
    high: float
    llr: float  # the log-likelihood ratio of a true mean of `high` against one of `low`
    verdict: Literal["passed", "failed", "undecided"]


def sprt(mean: Mean, low: float, high: float) -> Sprt:
    """The test as it stands. Stop at the first verdict that is not `undecided`.

    For n normal samples about a mean m, the likeliest variance is their mean square s(m) about m,
    and the log-likelihood is then -n/2 log s(m) and a constant. So the ratio is n/2 times
    log(s(low) / s(high)). Since the variance is estimated and the samples are not normal, the
    risks hold asymptotically; the tests check them by simulation.
    """
    llr = 0.0
    if mean.samples > 1:
        variance = mean.error**2 * (mean.samples - 1)
        at_low, at_high = (variance + (mean.value - each) ** 2 for each in (low, high))
        llr = mean.samples / 2 * math.log(max(at_low, _TINY) / max(at_high, _TINY))
    if FAIL_AT < llr < PASS_AT:
        return Sprt(low, high, llr, "undecided")
    return Sprt(low, high, llr, "passed" if llr > 0 else "failed")
