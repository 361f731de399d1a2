import subprocess
import sys

# The reader links `longer_trails` as a part of its own, and so does the feature after it.
SHARED_PART = """
from ntuple.arena.play import play_games
from ntuple.game.rules import Rules
from ntuple.leaves.amounts import AmountReader
from ntuple.players.builders import Builder
from ntuple.training.episodes import replay_episodes

(episodes,) = replay_episodes(play_games(Rules(), [Builder()] * 4, range(8)))
chance = AmountReader(["road_chance"])(episodes.positions)
race = AmountReader(["road_race"])(episodes.positions)
assert chance.any() and (chance == race * (race < 3)).all()
"""


def test_a_feature_is_not_bound_to_the_copy_of_a_part_that_a_kernel_has_optimised():
    ran = subprocess.run([sys.executable, "-c", SHARED_PART], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
