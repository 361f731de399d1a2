import itertools
import random
import tracemalloc
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from ntuple.belief import events as e
from ntuple.belief.events import RESOURCE_NAMES
from ntuple.belief.summary import summarise
from ntuple.belief.tracker import Tracker
from ntuple.errors import UserError

ROOMY = 50_000
RULES_ALONE = 0


def tracked(players, log, cap=ROOMY):
    tracker = Tracker(players, cap)
    for event in log:
        tracker.observe(event)
    return tracker


def random_log(seed, length, largest_hand):
    """Yields the players, then events, each with the true hands after it."""
    rng = random.Random(seed)
    players = list("abcd"[: rng.randint(2, 4)])
    kinds = rng.sample(RESOURCE_NAMES, rng.randint(2, 5))
    hands = {player: Counter() for player in players}
    yield players

    def some(player, most):
        cards = list(hands[player].elements())
        return Counter(rng.sample(cards, min(len(cards), rng.randint(1, most))))

    for _ in range(length):
        one, other = rng.sample(players, 2)
        kind = rng.choice(["gain", "steal"] * 3 + ["spend", "trade", "discard", "holds", "all"])
        seen = rng.random() < 0.25
        if kind == "gain" or not hands[one]:
            room = max(0, largest_hand - hands[one].total())
            cards = Counter(rng.choices(kinds, k=min(3, room)))
            hands[one] += cards
            event = e.Gain(player=one, cards=cards)
        elif kind == "steal":
            cards = some(one, 1)
            hands[one] -= cards
            hands[other] += cards
            event = e.Steal(player=other, victim=one, card=next(iter(cards)) if seen else None)
        elif kind == "trade":
            gives, gets = some(one, 2), some(other, 1)
            hands[one], hands[other] = hands[one] - gives + gets, hands[other] - gets + gives
            event = e.Trade(player=one, partner=other, gives=gives, gets=gets)
        elif kind == "holds":
            event = e.Holds(player=one, cards=some(one, 2))
        elif kind == "all":
            resource = rng.choice(kinds)
            taken = {rival: hands[rival].pop(resource, 0) for rival in players if rival != one}
            hands[one] += Counter({resource: sum(taken.values())})
            told = {"taken": taken} if seen else {"total": sum(taken.values())}
            told = told if rng.random() < 0.7 else {}
            event = e.Monopoly(player=one, resource=resource, **told)
        else:
            cards = some(one, 3)
            hands[one] -= cards
            told = {"cards": cards} if seen else {"count": cards.total()}
            spent = kind == "spend"
            event = e.Spend(player=one, cards=cards) if spent else e.Discard(player=one, **told)
        yield event, as_counts(hands)


def as_counts(hands):
    return tuple(tuple(hand[name] for name in RESOURCE_NAMES) for hand in hands.values())


def outcomes(hands, event):
    """Each way that an event can go in one history, physical card by physical card."""

    def after(*transfers):
        new = {player: hand.copy() for player, hand in hands.items()}
        for giver, taker, cards in transfers:
            if giver:
                new[giver].subtract(cards)
            if taker:
                new[taker].update(cards)
        return new

    def has(player, cards):
        return hands[player] >= Counter(cards)

    player = event.player
    match event:
        case e.Gain():
            yield after((None, player, event.cards)), 1
        case e.Holds() if has(player, event.cards):
            yield hands, 1
        case e.Discard(cards=None):
            choices = list(itertools.combinations(hands[player].elements(), event.count))
            for cards in choices:
                yield after((player, None, cards)), Fraction(1, len(choices))
        case e.Spend() | e.Discard() if has(player, event.cards):
            yield after((player, None, event.cards)), 1
        case e.Trade() if has(player, event.gives) and has(event.partner, event.gets):
            partner = event.partner
            yield after((player, partner, event.gives), (partner, player, event.gets)), 1
        case e.Steal():
            for card in hands[event.victim].elements():
                if event.card in (None, card):
                    chance = Fraction(1, hands[event.victim].total())
                    yield after((event.victim, player, [card])), chance
        case e.Monopoly():
            held = {rival: hands[rival][event.resource] for rival in hands if rival != player}
            if event.taken in (None, held) and event.total in (None, sum(held.values())):
                yield after(*((rival, player, {event.resource: held[rival]}) for rival in held)), 1


def worlds_of(tracker):
    joint, chances = tracker.hands.distribution()
    return [tuple(map(tuple, hands)) for hands in joint.tolist()], chances


def test_the_posterior_equals_an_enumeration_of_histories():
    most_worlds = 0
    for seed in range(80):
        log = random_log(seed, 14, largest_hand=3)
        players = next(log)
        tracker = Tracker(players, ROOMY)
        histories = [({player: Counter() for player in players}, Fraction(1))]
        for event, _ in log:
            tracker.observe(event)
            histories = [(new, p * q) for old, p in histories for new, q in outcomes(old, event)]
            posterior = Counter()
            for hands, chance in histories:
                posterior[as_counts(hands)] += chance
            evidence = posterior.total()
            worlds, chances = worlds_of(tracker)
            assert sorted(worlds) == sorted(posterior)
            assert np.allclose(chances, [float(posterior[world] / evidence) for world in worlds])
            most_worlds = max(most_worlds, len(worlds))
            if len(histories) > 400:
                break
    assert most_worlds > 30


@pytest.mark.parametrize("cap", [RULES_ALONE, 1, 4, 12])
def test_bounds_contain_the_exact_bounds_and_exact_means_exact(cap):
    fallbacks = recoveries = 0
    for seed in range(60):
        log = random_log(seed, 45, largest_hand=4)
        players = next(log)
        exact, capped = Tracker(players, ROOMY), Tracker(players, cap)
        for event, truth in log:
            was_exact = capped.hands.worlds > 0
            exact.observe(event)
            capped.observe(event)
            assert (exact.hands.distribution()[0] == truth).all(axis=(1, 2)).any()
            assert (capped.hands.fewest() <= exact.hands.fewest()).all()
            assert (capped.hands.most() >= exact.hands.most()).all()
            for seat in range(len(players)):
                (low, high), sizes = capped.hands.size_range(seat), exact.hands.size_range(seat)
                assert low <= sizes[0] <= sizes[1] <= high
            if capped.hands.worlds:
                assert capped.hands.worlds == exact.hands.worlds
            fallbacks += not capped.hands.worlds
            recoveries += capped.hands.worlds and not was_exact
    assert fallbacks > 100
    assert recoveries > 0 or cap == RULES_ALONE


@pytest.mark.parametrize("cap", [RULES_ALONE, 4])
def test_deals_fit_the_bounds_and_the_number_of_cards_in_play(cap):
    for seed in range(25):
        players, *log = random_log(seed, 40, largest_hand=5)
        hands = tracked(players, [event for event, _ in log], cap).hands
        joint, _ = hands.distribution()
        assert ((hands.fewest() <= joint) & (joint <= hands.most())).all()
        assert (joint.sum(axis=(1, 2)) == np.sum(log[-1][1])).all()


def test_an_estimate_claims_no_certainty_that_the_exact_tracker_lacks():
    for seed in range(25):
        players, *log = random_log(seed, 30, largest_hand=6)
        played = [event for event, _ in log]
        exact, rough = (summarise(tracked(players, played, cap)) for cap in (ROOMY, 2))
        for player, odds in itertools.product(players, ["affords", "steal"]):
            for key, chance in getattr(rough.players[player], odds).items():
                assert 0 < chance < 1 or chance == getattr(exact.players[player], odds)[key]


@pytest.mark.parametrize("cap", [RULES_ALONE, ROOMY])
def test_spending_the_stolen_card_shows_what_the_victim_kept(cap):
    log = [
        e.Gain(player="green", cards={"wheat": 1, "brick": 1}),
        e.Steal(player="blue", victim="green"),
    ]
    assert summarise(tracked(["green", "blue"], log, cap)).hands["green"]["brick"].min == 0
    log.append(e.Spend(player="blue", cards={"wheat": 1}))
    green = summarise(tracked(["green", "blue"], log, cap)).hands["green"]
    assert (green["brick"].min, green["wheat"].max) == (1, 0)


@pytest.mark.parametrize("cap", [RULES_ALONE, ROOMY])
def test_four_bricks_among_two_hands_of_three_give_each_a_brick(cap):
    log = [e.Gain(player="a", cards={"brick": 4, "sheep": 2})]
    log += [e.Steal(player="b", victim="a")] * 3
    hands = summarise(tracked(["a", "b"], log, cap)).hands
    assert [(hand["brick"].min, hand["brick"].max) for hand in hands.values()] == [(1, 3), (1, 3)]


def test_the_tracker_falls_back_past_the_cap_and_recovers():
    log = [e.Gain(player="a", cards={"wood": 1, "brick": 1, "ore": 1})]
    log.append(e.Steal(player="b", victim="a"))
    assert summarise(tracked(["a", "b"], log, 3)).worlds == 3
    tracker = tracked(["a", "b"], log, 2)
    rough = summarise(tracker)
    assert not rough.exact
    assert rough.hands["b"]["ore"].mean == pytest.approx(1 / 3, abs=0.05)
    tracker.observe(e.Spend(player="b", cards={"ore": 1}))
    assert (summarise(tracker).exact, summarise(tracker).worlds) == (True, 1)


@pytest.mark.parametrize("cap", [RULES_ALONE, 1, ROOMY])
@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (e.Spend(player="b", cards={"wood": 1, "ore": 1}), "b cannot spend 1 wood, 1 ore"),
        (e.Holds(player="a", cards={"wheat": 1}), "a cannot hold 1 wheat"),
        (e.Trade(player="a", partner="b", gives={"ore": 1}, gets={"ore": 1}), "b cannot give"),
        (e.Steal(player="a", victim="c"), "c has no card"),
        (e.Steal(player="a", victim="b", card="sheep"), "b has no sheep"),
        (e.Steal(player="a", victim="a"), "both sides"),
        (e.Discard(player="a", count=2), "too few cards"),
        (e.Monopoly(player="c", resource="ore", total=0), "a and b cannot have held exactly 0"),
        (e.Monopoly(player="c", resource="ore", taken={"a": 1, "b": 1}), "b cannot have held"),
        (e.BuyDev(player="a"), "cannot buy"),
        (e.PlayDev(player="a", card="knight"), "has bought no card"),
        (e.Gain(player="a", cards={"ore": 120}), "limit of 120"),
        (e.Roll(player="z", total=7), "unknown player 'z'"),
    ],
)
def test_impossible_events_are_refused(event, cause, cap):
    log = [e.Gain(player="a", cards={"wood": 1, "ore": 1}), e.Steal(player="b", victim="a")]
    with pytest.raises(UserError, match=cause):
        tracked(["a", "b", "c"], [*log, event], cap)


def test_a_long_run_of_unlikely_events_keeps_the_true_world():
    log = [e.Gain(player="a", cards={"wood": 1, "ore": 1}), e.Steal(player="b", victim="a")]
    log.append(e.Gain(player="a", cards={"ore": 1}))
    # Each round halves the odds that a kept the wood.
    log.append(e.Steal(player="c", victim="a", card="ore"))
    for _ in range(1200):
        log.append(e.Trade(player="c", partner="a", gives={"ore": 1}, gets={}))
        log.append(e.Steal(player="c", victim="a", card="ore"))
    log.append(e.Holds(player="a", cards={"wood": 1}))
    assert tracked(["a", "b", "c"], log).hands.distribution()[1].tolist() == [1.0]


def test_memory_does_not_grow_with_the_log():
    players, *log = random_log(0, 6000, largest_hand=4)
    tracker = tracked(players, [event for event, _ in log[:1000]], 100)
    del log[:1000]
    tracemalloc.start()
    for event, _ in log:
        tracker.observe(event)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < len(log)
