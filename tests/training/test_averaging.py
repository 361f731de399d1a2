import numpy as np
import pytest

from ntuple.leaves.file import shipped_leaf
from ntuple.training.averaging import Averaged
from ntuple.training.learner import Learner, Visit


class Growing(Learner):
    """After visit n, every weight of its leaf is n squared."""

    passes, number = 1, 0

    def __init__(self, name):
        self._shipped = shipped_leaf(name)

    def learn(self, games, visit, log):
        self.number = visit.number

    def leaf(self):
        header, arrays = self._shipped.to_file()
        filled = {name: np.full_like(array, self.number**2) for name, array in arrays.items()}
        return self._shipped.from_file(header | {"rules": {}, "origin": {}}, filled)

    def state(self):
        return {"number": np.array([self.number])}

    def restore(self, state):
        ((self.number,),) = state.values()


@pytest.mark.parametrize("name", ["v1", "v1_neural"])
def test_the_leaf_is_the_mean_of_the_last_ones_also_after_a_restart(name):
    learner = Averaged(Growing(name), 0.5)
    for number in range(1, 7):
        learner.learn(None, Visit(number, 6, 0, 0), None)
        state, learner = learner.state(), Averaged(Growing(name), 0.5)
        learner.restore(state)
    for key, array in learner.leaf().to_file()[1].items():
        assert np.allclose(array, 26 if key == "tables" else (16 + 25 + 36) / 3)
