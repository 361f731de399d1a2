import pytest

from ntuple.engines.jsettlers.pause import Pause


@pytest.mark.parametrize("robots", [0, 1, 2])
def test_slow_robots_leave_us_no_more_than_our_share_of_first_answers(clock, robots):
    pause, first = Pause(percent=2, seed=0), 0
    for _ in range(2000):
        pause.draw(range(robots))
        pause.start()
        assert pause.seconds_left() >= 0.07
        clock.now += 0.08
        first += not pause.seconds_left()
        for robot in range(robots):
            pause.note_answer(robot)
        assert not pause.seconds_left()
    assert first / 2000 == pytest.approx(1 / (robots + 1), abs=0.03)


def test_a_silent_robot_does_not_keep_us_until_the_mover_gives_up(clock):
    pause = Pause(percent=100, seed=0)
    for _ in range(100):
        pause.draw([1, 2])
        pause.start()
        assert 3.5 <= pause.seconds_left() < 5
