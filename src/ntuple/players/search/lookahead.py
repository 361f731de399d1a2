"""Depth 2: close choices are played on through the rivals' round and the next own turn.

Every choice meets the same worlds and the same dice. What counts is how much a sample's value
changes from the end of this turn to the end of the next, because the luck of this turn's own draw
or steal is already averaged exactly at depth 1.
"""

import numpy as np

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Record, jit, record_type
from ntuple.game.actions import Action, Kind, with_outcome
from ntuple.game.board import PIPS, Board
from ntuple.game.cards import KINDS, count
from ntuple.game.chance import resolve
from ntuple.game.legal import playable_devs
from ntuple.game.moves import apply_move
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import STATE, Phase, State, in_setup
from ntuple.game.streams import below, draw
from ntuple.leaves.evaluator import odds_of
from ntuple.players.agent import Agent
from ntuple.players.policies import builder_action
from ntuple.players.search.cache import aim, position_key, score_of
from ntuple.players.search.decision import DECISION, Decision, clear_decision
from ntuple.players.search.opening import choose_opening, guess_opening
from ntuple.players.search.planner import within
from ntuple.players.search.race import RACE, judge_race, settle_race, start_race
from ntuple.players.search.rivals import study_rivals
from ntuple.players.search.turn import choose_turn
from ntuple.players.settings import MAX_SAMPLES, RACE_BATCH
from ntuple.players.shortlists import consider

LOOKAHEAD = record_type(
    state=STATE,
    rolls=(np.int8, (MAX_SEATS + 1, MAX_SAMPLES)),  # by turn from now, and sample
    race=RACE,
    decision=DECISION,  # has no switches: they act only in the turn being played
)
_SORTED_ROLLS = np.repeat(np.arange(len(PIPS)), PIPS)
_SHORT_LIST = 4
"""A turn in a sample is only an estimate, so the time of longer lists goes to more samples."""


@jit
def look_ahead(agent: Agent, decision: Decision, ahead: Record, board: Board) -> int:
    """The index of the best of the decision's choices."""
    settings, top = agent.settings, decision.choices[0].value
    least, world = within(top, settings.margin), decision.worlds[0]
    whatever_their_odds = in_setup(world) and (settings.opening_choices > 0 or settings.depth == 1)
    close = decision.choice_count if whatever_their_odds else 1
    while close < decision.choice_count and decision.choices[close].value >= least:
        close += 1
    if close == 1 or top >= 1:
        return 0

    values = ahead.race.values
    if in_setup(world):
        for index in range(close):
            values[index] = _finish_setup(agent, ahead, board, world, decision.choices[index])
    else:
        _race_choices(agent, decision, ahead, board, close)
    best = 0
    for index in range(close):
        consider(decision.weighed, index, values[index])
        if values[index] > values[best]:
            best = index
    return best


@jit
def _race_choices(
    agent: Agent, decision: Decision, ahead: Record, board: Board, close: int
) -> None:
    settings, race = agent.settings, ahead.race
    samples = decision.world_count * settings.scenarios
    _deal_rolls(ahead, samples, draw(agent.key, -1))
    start_race(race, close)
    for start in range(0, samples, RACE_BATCH):
        end = min(start + RACE_BATCH, samples)
        for index in range(close):
            choice = decision.choices[index]
            race.priors[index] = choice.value
            if not race.running[index]:
                continue
            for sample in range(start, end):
                world = decision.worlds[sample % decision.world_count]
                race.changes[index, sample] = _play_round(
                    agent, ahead, board, world, choice, sample
                )
        if judge_race(race, end, settings.blend, settings.sureness) == 1:
            break
    settle_race(race)


@jit
def _deal_rolls(ahead: Record, samples: int, key: int) -> None:
    """Spread each turn's rolls evenly over the samples, in random order: a Latin hypercube."""
    for turn in range(MAX_SEATS + 1):
        rolls, stream = ahead.rolls[turn], draw(key, turn)
        offset = below(draw(stream, -1), len(_SORTED_ROLLS))
        for sample in range(samples):
            other = below(draw(stream, sample), sample + 1)
            rolls[sample] = rolls[other]
            rolls[other] = _SORTED_ROLLS[(sample * len(_SORTED_ROLLS) + offset) // samples]


@jit
def _play(board: Board, state: State, choice: Record, key: int) -> None:
    for place in range(choice.length - 1, -1, -1):
        if state.phase != Phase.OVER:
            apply_move(board, state, resolve(state, choice.actions[place], key))


@jit
def _own_chance(agent: Agent, ahead: Record, board: Board) -> float:
    """By way of the cache, since the samples of one choice mostly end this turn alike."""
    state, handle = ahead.state, ahead.decision.scratch_handle
    if state.winner >= 0:
        return 1.0 if state.winner == agent.seat else 0.0
    position, own, together = position_key(agent, board, state), 0.0, 0.0
    for seat in range(board.players):
        aim(agent, board, state, position, seat, state.dev[seat], handle)
        odds = odds_of(score_of(agent, board, state, handle, state.hand[seat]))
        together += odds
        own = odds if seat == agent.seat else own
    return own / together


@jit
def _open_decision(ahead: Record) -> Decision:
    """A decision whose only world is the sampled position."""
    decision = ahead.decision
    clear_decision(decision, ahead.state.mover, 1)
    decision.world_count, decision.longest_list = 1, _SHORT_LIST
    assign(decision.worlds[0], ahead.state)
    return decision


@jit
def _finish_setup(agent: Agent, ahead: Record, board: Board, world: State, choice: Record) -> float:
    """Setup has no dice, so one pass is enough; every seat places by the leaf."""
    assign(ahead.state, world)
    _play(board, ahead.state, choice, 0)
    while in_setup(ahead.state):
        decision = _open_decision(ahead)
        if agent.settings.depth == 1:
            guess_opening(agent, decision, board)
        else:
            choose_opening(agent, decision, board)
        _play(board, ahead.state, decision.choices[0], 0)
    return _own_chance(agent, ahead, board)


@jit
def _plan(agent: Agent, ahead: Record, board: Board) -> Record:
    decision, state = _open_decision(ahead), ahead.state
    if playable_devs(state):
        study_rivals(agent, decision, board)
        for seat in range(board.players):
            for resource in range(KINDS):
                cards = count(state.hand[seat], resource)
                decision.shortlist.terms.expected.cards[seat, resource] = cards
    choose_turn(agent, decision, board)
    return decision.choices[0]


@jit
def _play_round(
    agent: Agent, ahead: Record, board: Board, world: State, choice: Record, sample: int
) -> float:
    state, key = ahead.state, draw(draw(agent.key, -2), sample)
    assign(state, world)
    _play(board, state, choice, key)
    while state.turn == world.turn and state.phase != Phase.OVER:
        if state.phase == Phase.MAIN:
            _play(board, state, _plan(agent, ahead, board), key)
        else:
            _play_cheaply(ahead, board, 0, sample, key)
    if state.phase == Phase.OVER:
        return 0.0

    before = _own_chance(agent, ahead, board)
    while not (state.phase == Phase.MAIN and state.mover == agent.seat):
        _play_cheaply(ahead, board, state.turn - world.turn, sample, key)
        if state.phase == Phase.OVER:
            return _own_chance(agent, ahead, board) - before
    return _plan(agent, ahead, board).value - before


@jit
def _play_cheaply(ahead: Record, board: Board, turn: int, sample: int, key: int) -> None:
    state = ahead.state
    chosen: Action = builder_action(board, state, False, ahead.decision.shortlist)
    if chosen == Kind.ROLL:
        apply_move(board, state, with_outcome(chosen, ahead.rolls[turn, sample]))
    else:
        apply_move(board, state, resolve(state, chosen, key))
