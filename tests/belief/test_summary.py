import pytest

from ntuple.belief import events as e
from ntuple.belief.summary import summarise
from ntuple.belief.tracker import Tracker
from ntuple.errors import UserError

RICH = e.Gain(player="a", cards={"sheep": 30, "wheat": 30, "ore": 30})


def summary_of(*log):
    tracker = Tracker(["a", "b"], 100)
    for event in log:
        tracker.observe(event)
    return summarise(tracker)


def test_odds_after_a_steal():
    summary = summary_of(
        e.Gain(player="a", cards={"wood": 3, "brick": 1}),
        e.Gain(player="b", cards={"brick": 1}),
        e.Steal(player="b", victim="a"),
    )
    wood = summary.hands["a"]["wood"]
    assert (wood.min, wood.max, wood.mean, wood.at_least) == (2, 3, 2.25, {3: 0.25})
    thief = summary.players["b"]
    assert thief.affords == {"road": 0.75, "settlement": 0, "city": 0, "dev": 0}
    assert thief.steal == {"wood": 0.375, "brick": 0.625, "sheep": 0, "wheat": 0, "ore": 0}


def test_a_face_down_discard_is_hypergeometric():
    summary = summary_of(
        e.Gain(player="a", cards={"wood": 2, "ore": 6}), e.Discard(player="a", count=4)
    )
    assert summary.hands["a"]["wood"].at_least == pytest.approx({1: 55 / 70, 2: 15 / 70})


def test_hidden_points_follow_the_unseen_cards():
    buys = [e.BuyDev(player="a")] * 3 + [e.BuyDev(player="a", card="victory_point")]
    summary = summary_of(RICH, *buys, e.PlayDev(player="a", card="knight"))
    assert (summary.deck.left, summary.deck.unseen["knight"]) == (21, 13)
    assert summary.players["a"].dev_cards == 3
    assert summary.players["a"].hidden_points == pytest.approx(1 + 2 * 4 / 23)


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ([e.BuyDev(player="a")] * 26, "no development card is left"),
        ([e.BuyDev(player="a", card="monopoly")] * 3, "every monopoly"),
        ([e.BuyDev(player="a"), *[e.PlayDev(player="a", card="vp")] * 2], "no card"),
        ([e.BuyDev(player="a", card="vp"), e.PlayDev(player="a", card="knight")], "no card"),
    ],
)
def test_the_deck_has_only_its_own_cards(log, cause):
    with pytest.raises(UserError, match=cause):
        summary_of(RICH, *log)


def test_dice_are_set_against_their_expectation():
    dice = summary_of(*[e.Roll(player="a", total=total) for total in (7, 7, 2)]).dice
    assert (dice[7].seen, dice[7].expected) == (2, 0.5)
    assert sum(count.expected for count in dice.values()) == pytest.approx(3)
