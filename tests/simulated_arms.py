"""Arms with known effects, whose seeds move in steps of a game and share dice, as real ones do."""

import numpy as np

from ntuple.statistics.samples import Samples

STEP = 0.25
OUTCOMES = STEP * np.array([-1, -0.5, -0.5, 0, 0, 0, 0, 0.5, 0.5, 1])


def simulated_arms(generator, effects, seeds, alike=0.7):
    """On a share `alike` of the seeds, an arm fares as the dice would have any arm fare."""
    shape = (len(effects), seeds)
    dice, own = generator.choice(OUTCOMES, seeds), generator.choice(OUTCOMES, shape)
    plain = np.where(generator.random(shape) < alike, dice, own)
    effects = np.array(effects)[:, None]
    plain += np.sign(effects) * STEP * (generator.random(shape) < abs(effects) / STEP)
    values = plain + (plain != 0) * generator.normal(0, 0.03, shape)  # less their luck
    return [Samples(np.arange(seeds), *arm, STEP) for arm in zip(values, plain, strict=True)]


def on_seeds(arm, start, stop, open_ended=False):
    columns = (column[start:stop] for column in (arm.seeds, arm.values, arm.plain))
    return Samples(*columns, arm.step, open_ended)
