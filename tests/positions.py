"""Positions for tests: built piece by piece, or met in random games.

Vertices are numbered as in the picture in `ntuple.game.geometry`.
"""

import itertools

import numpy as np

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import jit, new_record
from ntuple.game import actions
from ntuple.game.actions import Kind
from ntuple.game.board import new_board
from ntuple.game.cards import Dev, Resource, nth_card, one, pack, total, unpack
from ntuple.game.chance import is_possible, resolve
from ntuple.game.geometry import edge_between
from ntuple.game.legal import MAX_ACTIONS, is_legal, legal_actions
from ntuple.game.moves import apply_move
from ntuple.game.pieces import add_knight, place_city, place_road, place_settlement
from ntuple.game.rules import Rules
from ntuple.game.state import STATE, Phase, new_state, observe
from ntuple.game.streams import below, draw
from ntuple.game.trades import counter

_MAX_MOVES = 20_000


def cards(**counts):
    """A bundle: `cards(wood=1, ore=2)` or `cards(knight=1)`."""
    kinds = {kind.name.lower(): int(kind) for kind in (*Resource, *Dev)}
    return sum(number * one(kinds[name]) for name, number in counts.items())


def act(kind, first=0, second=0):
    return actions.action(int(kind), int(first), int(second))


def road(one_end, other_end):
    return act(Kind.ROAD, edge_between(one_end, other_end))


class Position:
    """An empty board on which seat 0 has rolled. Builders check no rule, and can be chained.

    Cards come out of the bank and the deck, and running totals and awards follow the pieces.
    """

    def __init__(self, seed=0, phase=Phase.MAIN, mover=0, **rules):
        self.board = new_board(Rules(**rules), seed)
        self.state = new_state(self.board)
        self.turn_of(mover, phase)

    def turn_of(self, seat, phase=Phase.MAIN):
        self.state.mover = self.state.actor = seat
        self.state.phase = phase
        self.state.rolled = phase in (Phase.MAIN, Phase.DISCARD, Phase.ROBBER)
        return self

    def settle(self, seat, *vertices):
        for vertex in vertices:
            place_settlement(self.board, self.state, seat, int(vertex))
        return self

    def city(self, seat, *vertices):
        """Cities on empty vertices."""
        for vertex in vertices:
            place_settlement(self.board, self.state, seat, int(vertex))
            place_city(self.board, self.state, seat, int(vertex))
        return self

    def path(self, seat, *vertices):
        """Roads from each vertex to the next."""
        for ends in itertools.pairwise(vertices):
            place_road(self.board, self.state, seat, edge_between(*ends))
        return self

    def give(self, seat, **resources):
        assert min(np.subtract(unpack(self.state.bank), unpack(cards(**resources)))) >= 0
        self.state.bank -= cards(**resources)
        self.state.hand[seat] += cards(**resources)
        return self

    def give_dev(self, seat, **kinds):
        """Development cards bought in an earlier turn."""
        assert min(np.subtract(unpack(self.state.deck), unpack(cards(**kinds)))) >= 0
        self.state.deck -= cards(**kinds)
        self.state.dev[seat] += cards(**kinds)
        return self

    def army(self, seat, knights):
        """Knights already played."""
        for _ in range(knights):
            self.state.deck -= cards(knight=1)
            self.state.played += cards(knight=1)
            add_knight(self.state, seat)
        return self

    def legal(self, kind=None):
        found = np.zeros(MAX_ACTIONS, np.int64)
        listed = found[: legal_actions(self.board, self.state, found)].tolist()
        return [each for each in listed if kind is None or actions.kind_of(each) == kind]

    def allows(self, action):
        return is_legal(self.board, self.state, action, np.zeros(MAX_ACTIONS, np.int64))

    def play(self, action, outcome=0):
        """A legal action, or a kind that takes no argument, with what chance makes of it."""
        move = actions.with_outcome(int(action), int(outcome))
        assert self.allows(int(action)) and is_possible(self.state, move)
        apply_move(self.board, self.state, move)
        return self

    def hand(self, seat):
        return unpack(self.state.hand[seat])

    def seen_by(self, seat):
        seen = new_record(STATE)
        observe(self.board, self.state, seat, seen)
        return seen


def random_game(seed, play_seed=None, **rules):
    """The board, moves and states of a game of random actions, offers and counter-offers.

    `states[i]` is before `moves[i]`, and `states[-1]` is the end. `seed` decides the board and
    chance, and `play_seed` the choices.
    """
    board = new_board(Rules(**rules), seed)
    moves, states = np.empty(_MAX_MOVES, np.int64), np.empty(_MAX_MOVES + 1, STATE)
    choices = draw(seed if play_seed is None else play_seed, 1000)
    found = np.zeros(MAX_ACTIONS, np.int64)
    length = _play_randomly(board, new_state(board), seed, choices, found, moves, states)
    assert length < _MAX_MOVES
    return board, moves[:length].copy(), states[: length + 1].copy().view(np.recarray)


def counts_of(bundles):
    """An array of bundles, with one more axis for the five kinds."""
    return np.asarray(bundles)[..., None] >> 8 * np.arange(5) & 0xFF


def fields_of(record):
    """For comparing states or boards. Their bytes will not do: a copy leaves padding unset."""
    return {name: record[name].tolist() for name in record.dtype.names}


def redealt(state, seat, seed):
    """A copy in which all the cards that `seat` cannot see are shuffled and dealt again."""
    generator, other = np.random.default_rng(seed), state.copy()
    rivals = [rival for rival in range(len(state.hand)) if rival != seat]

    def shuffled(bundles):
        pile = generator.permutation(np.repeat(np.arange(5), unpack(sum(bundles))))
        parts = np.split(pile, np.cumsum([sum(unpack(bundle)) for bundle in bundles])[:-1])
        return [pack(np.bincount(part, minlength=5)) for part in parts]

    other.hand[rivals] = shuffled(state.hand[rivals])
    fresh = 0 if state.mover == seat else state.fresh
    older = [state.dev[rival] - fresh * (rival == state.mover) for rival in rivals]
    *other.dev[rivals], other.deck, fresh = shuffled([*older, state.deck, fresh])
    if state.mover != seat:
        other.fresh = fresh
        other.dev[state.mover] += fresh
    return other


@jit
def _play_randomly(board, state, chance, choices, found, moves, states):
    length = 0
    while state.phase != Phase.OVER and length < len(moves):
        assign(states[length], state)
        key = draw(choices, length)
        chosen = found[below(draw(key, 0), legal_actions(board, state, found))]
        if below(draw(key, 1), 4) == 0:
            given, taken = _random_terms(state.hand[state.actor], draw(key, 2))
            answers = state.phase == Phase.ANSWER
            proposal = counter(given, taken) if answers else actions.offer(given, taken)
            if is_legal(board, state, proposal, found):
                chosen = proposal
        moves[length] = resolve(state, chosen, chance)
        apply_move(board, state, moves[length])
        length += 1
    assign(states[length], state)
    return length


@jit
def _random_terms(hand, key):
    offered = wanted = 0
    for card in range(1 + below(draw(key, 0), 3)):
        offered += one(nth_card(hand, below(draw(key, 2 + card), total(hand))))
    for card in range(1 + below(draw(key, 1), 2)):
        wanted += one(below(draw(key, 5 + card), 5))
    return offered, wanted
