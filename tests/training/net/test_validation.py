import numpy as np
import pytest

from ntuple.training.net.samples import blank_samples
from ntuple.training.net.validation import measure_fit


def test_loss_and_calibration_of_a_known_forecast():
    held_out = blank_samples(4, 2, 1)
    held_out.target[:] = [[1, 0], [1, 0], [0, 1], [0, 1]]
    fit = measure_fit(np.log([[3, 1]] * 4), held_out)
    assert fit.loss == pytest.approx(-np.log(0.75 * 0.25) / 2)
    assert fit.calibration_error == pytest.approx(0.25)
    assert fit.calibration == {2: pytest.approx((0.25, 0.5)), 7: pytest.approx((0.75, 0.5))}
