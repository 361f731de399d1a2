"""A rival's answer to an offer: to accept, to decline or to counter."""

from ntuple.compiler.intrinsics import lowest_bit
from ntuple.compiler.jit import Record, jit
from ntuple.game.actions import Action, Kind, action
from ntuple.game.board import Board
from ntuple.game.cards import Cards, covers, excess, total
from ntuple.game.trades import counter, terms_with
from ntuple.players.agent import Agent
from ntuple.players.search.decision import NONE, Decision, plan_briefly
from ntuple.players.search.planner import plan_from
from ntuple.players.search.rivals import exchange_factor, note_exchange, reset_scale
from ntuple.players.search.trading.danger import may_be_winning
from ntuple.players.search.trading.guesses import (
    LEAST_APPEAL,
    chance_of,
    make_guesses,
    note_holders,
    takers,
)
from ntuple.players.search.trading.terms import (
    BUNDLES,
    CONTAINING,
    SHARING,
    UP_TO,
    bundles_held,
    bundles_in,
    card_bonus,
    rise,
    share_of,
)
from ntuple.players.search.turn import PLAIN_ROOT, plan_plainly
from ntuple.players.shortlists import consider

_BLUFF = 0.25
"""The weight of a world in which the offer would not help the mover, against 1 for any other."""


@jit
def may_trade(settings: Record, hand: Cards, wanted: Cards) -> bool:
    """Whether an offer needs any thought. A counter-offer gives at least one wanted card."""
    if settings.counters:
        return excess(wanted, hand) != wanted
    return settings.accepts and covers(hand, wanted)


@jit
def answer_offer(agent: Agent, decision: Decision, board: Board) -> Action:
    """Trade if that raises one's own odds by the margin, over the hands that the mover may hold."""
    state, settings = decision.worlds[0], agent.settings
    if decision.shunned >> decision.seat & 1:
        return Kind.DECLINE
    if settings.prunes_trades:
        plan_briefly(decision)
    _plan_without(agent, decision, board)
    if settings.partner_model:
        _weigh_worlds(agent, decision, board)

    # Declining does not stop a trade that another rival has agreed to already.
    otherwise = to_beat = 0.0
    for rival in range(board.players):
        if settings.outbids and state.willing >> rival & 1:
            given, taken = terms_with(state, rival)
            gain, appeal = _outcome(agent, decision, board, rival, given, taken)
            if appeal > to_beat:
                otherwise, to_beat = gain, appeal

    least = otherwise + settings.trade_margin
    if may_be_winning(board, state):
        least += settings.last_margin
    chosen, highest = action(Kind.DECLINE, 0, 0), 0.0
    _note(decision, chosen, highest)
    if settings.accepts and covers(state.hand[agent.seat], state.wanted):
        gain, _ = _outcome(agent, decision, board, agent.seat, state.offered, state.wanted)
        gain += card_bonus(agent, state.wanted, state.offered)
        _note(decision, action(Kind.ACCEPT, 0, 0), gain - least)
        if gain > least:
            chosen, highest = action(Kind.ACCEPT, 0, 0), gain - least
    if settings.counters:
        countered = _best_counter(agent, decision, board, least, to_beat, highest)
        if countered != NONE:
            return countered
    return chosen


@jit
def _note(decision: Decision, answer: Action, gain: float) -> None:
    own = decision.pricing.worlds[0].own
    consider(decision.weighed, answer, own + gain * own * (1 - own))


@jit
def _plan_without(agent: Agent, decision: Decision, board: Board) -> None:
    """Note the mover's chance and one's own in each world, if there is no trade."""
    for index in range(decision.world_count):
        if decision.twin[decision.seat, index] == index:
            hand, world = decision.worlds[index].hand[decision.seat], decision.pricing.worlds[index]
            world.movers = (
                plan_from(agent, decision, board, PLAIN_ROOT, hand)
                if index
                else plan_plainly(agent, decision, board)
            )
            world.own, world.weight = (
                (1 - world.movers) * share_of(agent, decision, agent.seat),
                1.0,
            )


@jit
def _weigh_worlds(agent: Agent, decision: Decision, board: Board) -> None:
    """A mover seldom asks for a trade that it has no use for."""
    twins, state = decision.twin[decision.seat], decision.worlds[0]
    in_doubt = False
    for index in range(decision.world_count):
        in_doubt |= twins[index] != 0
    if not in_doubt:
        return
    for index in range(decision.world_count):
        if twins[index] == index:
            hand = decision.worlds[index].hand[decision.seat] - state.offered + state.wanted
            world = decision.pricing.worlds[index]
            if plan_from(agent, decision, board, PLAIN_ROOT, hand) <= world.movers:
                world.weight = _BLUFF


@jit
def _outcome(
    agent: Agent, decision: Decision, board: Board, partner: int, given: Cards, taken: Cards
) -> tuple[float, float]:
    """The rise in one's own odds and in the mover's, if the mover gives and takes these cards."""
    reset_scale(decision)
    note_exchange(agent, decision, board, partner, taken, given)
    gain = spread = appeal = together = 0.0
    for index in range(decision.world_count):
        hand, twin = decision.worlds[index].hand[decision.seat], decision.twin[decision.seat, index]
        world = decision.pricing.worlds[twin]
        if covers(hand, given):
            if twin == index:
                value = plan_from(agent, decision, board, PLAIN_ROOT, hand - given + taken)
                world.movers_after = value
                world.own_after = (1 - value) * share_of(agent, decision, agent.seat)
            gain = gain - world.weight * world.own + world.weight * world.own_after
            spread += world.weight * world.own * (1 - world.own)
            appeal += world.weight * rise(world.movers, world.movers_after)
            together += world.weight
    return gain / max(spread, 1e-9), appeal / max(together, _BLUFF)


@jit
def _best_counter(
    agent: Agent, decision: Decision, board: Board, least: float, to_beat: float, highest: float
) -> Action:
    """The terms with the highest expected gain over `least`, if that is over `highest`; or NONE.

    `to_beat` is what the mover gains by another rival's terms.
    """
    state, mover, haggle = decision.worlds[0], decision.seat, agent.memory.haggle
    make_guesses(agent, decision, board, mover)
    side, sizes = decision.pricing.deal.sides[mover], UP_TO[agent.settings.trade_cards]
    own, movers = bundles_in(state.hand[agent.seat]) & sizes, bundles_held(decision, mover) & sizes
    chosen, struck, too_dear = NONE, 0, decision.pricing.too_dear[agent.seat]
    too_dear.fill(0)
    while own:
        paid = lowest_bit(own)
        taken, left = BUNDLES[paid], movers & ~SHARING[paid]
        own &= own - 1
        if not _is_near(taken, state.wanted):
            continue
        while left:
            asked = lowest_bit(left)
            given, dearer = BUNDLES[asked], CONTAINING[asked]
            left &= left - 1
            if too_dear[asked] >> paid & 1:
                continue
            note_holders(decision, mover, given, taken, side)
            if not (side.judges | side.builders) & ~haggle.struck[mover]:
                left &= ~dearer
                continue
            # The mover's gain is paid for in part by oneself, so one's own cards bound the gain.
            bonus = card_bonus(agent, taken, given) - least
            most = exchange_factor(agent, decision, board, agent.seat, taken, given) - 1 + bonus
            if most <= highest and agent.settings.prunes_trades:
                too_dear[asked] |= CONTAINING[paid]
            if most <= highest or (given == state.offered and taken == state.wanted):
                continue
            gain, appeal = _outcome(agent, decision, board, agent.seat, given, taken)
            guesses = takers(haggle, mover, side, appeal - to_beat)
            expected = chance_of(haggle, mover, guesses) * (gain + bonus)
            _note(decision, counter(taken, given), expected)
            if expected > highest:
                chosen, highest, struck = counter(taken, given), expected, guesses
            if appeal < LEAST_APPEAL and not side.builders:
                left &= ~dearer
    haggle.struck[mover] |= struck
    return chosen


@jit
def _is_near(cards: Cards, wanted: Cards) -> bool:
    """Whether they are some of the wanted cards, with at most one other."""
    return total(excess(cards, wanted)) <= 1 and excess(cards, wanted) != cards
