"""The public `Game`: a game that can be stepped through, and examined on the way."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ntuple.analysis import rollouts
from ntuple.analysis.position import PHASE_NAMES, position_of, seen_position
from ntuple.analysis.results import Candidate, Why
from ntuple.arena.endings import TurnEnder, takes_at_random
from ntuple.arena.rollouts.roller import Playing, Standpoint
from ntuple.arena.stepping import SteppedGame
from ntuple.belief.export import SEAT_NAMES
from ntuple.belief.worlds import sample_world
from ntuple.errors import UserError
from ntuple.game.actions import Kind
from ntuple.game.chance import resolve
from ntuple.game.move_words import MoveWords
from ntuple.game.moves import apply_move, end_turn
from ntuple.game.named_actions import Action
from ntuple.game.state import STATE, Phase, observe
from ntuple.game.streams import draw
from ntuple.leaves.interface import Leaf
from ntuple.leaves.why.judge import Endings, Judge
from ntuple.players.acting import act
from ntuple.players.agent import MEMORY
from ntuple.players.search.candidates import Option, weighed_options
from ntuple.players.search.player import Search

Choice = Candidate | Action | Sequence[Action]
_WORLDS = 32  # for the value of a move that the search did not weigh
_LONG_TURN = 300_000
"""In hands scored. `why` ends a turn up to 50 times, so in a longer one it leaves out offers."""


class Game(SteppedGame):
    """Made by `new_game`, `load_game` or `game_from`. The same player sits in every seat."""

    def position(self, seat: int | None = None) -> dict[str, Any]:
        """All cards and pieces, or what one seat sees of them, as a dictionary that JSON can hold.

        `game_from` takes it.
        """
        self._check_seat(seat)
        if seat is None:
            return position_of(self._rules, self._seed, self._board, self._state)
        return seen_position(self._rules, self._board, self._state, int(seat))

    def candidates(self) -> list[Candidate]:
        """The search's options for the seat to act, best first. Asking changes nothing."""
        if not isinstance(self._player, Search):
            raise UserError("This game's player does not search, so it has no candidates.")
        self.suggest()
        table, agent = self._table, self._table.agents[self.seat]
        think = partial(act, agent, self._board, self._state, table.seed, table.step, table.seen)
        options = weighed_options(agent, self._state.phase, think) or [self._only_option()]
        values: dict[tuple[int, ...], float] = {}
        for codes, value in options:
            values.setdefault(self._until_the_win(codes), value)
        words = MoveWords(self._board, SEAT_NAMES)
        return [
            Candidate(tuple(map(Action.from_code, codes)), value, "; ".join(map(words, codes)))
            for codes, value in values.items()
        ]

    def why(self, first: Choice, second: Choice, leaf: Leaf | None = None) -> Why:
        """What makes a leaf value two choices differently, once the player has ended the turn.

        Each is a candidate, an action or some actions. The leaf reads every seat's true cards.
        """
        judge, board, seat = Judge(self._checked(leaf)), self._board, self.seat
        lines = [self._codes_of(choice) for choice in (first, second)]
        offers = not any(map(self._is_long_turn, lines))
        one, other = (self._endings(codes, offers) for codes in lines)
        values = judge.value(board, seat, one), judge.value(board, seat, other)
        return Why(seat, values, judge.reasons(board, seat, one, other))

    def rollout(
        self,
        choices: Sequence[Choice],
        n: int = 96,
        horizon: int | None = 9,
        *,
        open_cards: bool = False,
        seed: int = 0,
        drop: bool = True,
        depth: int | None = None,
        trading: bool = True,
        leaf: Leaf | None = None,
    ) -> list[rollouts.Rolled]:
        """Play on from each choice `n` times, for `horizon` turns or to the end, in their order.

        It uses only what the seat to act knows, or with `open_cards` the true cards, and changes
        nothing. `n` is 100,000 at most, and `drop=False` gives every choice all of them. `seed`
        alone decides the cards and dice. `depth=1` is quicker than 2, and so is `trading=False`,
        which allows no trades after this turn. `leaf` values luck and the horizon; by default it is
        the player's, or else `neural`.
        """
        lines = [self._codes_of(choice) for choice in rollouts.listed(choices)]
        leaf = self._checked(rollouts.leaf_of(self._player, self._rules) if leaf is None else leaf)
        player = rollouts.at_depth(self._player, depth)
        playing = Playing(self._rules, player, leaf, horizon, trading, open_cards)
        at = Standpoint(self._table.agents[self.seat].belief, self._board, self._state)
        return rollouts.rolled_out(playing, at, lines, n, seed, drop)

    def __repr__(self) -> str:
        return f"<Game, {self._standing()}, points {self.points}>"

    def _repr_svg_(self) -> str:
        from ntuple.report.board_figure import position_svg  # Matplotlib is slow to import

        lines = [
            f"{seat} {SEAT_NAMES[seat]}: {points} points; "
            + (", ".join(f"{n} {name}" for name, n in hand.items() if n) or "no cards")
            for seat, (points, hand) in enumerate(zip(self.points, self.hands, strict=True))
        ]
        return position_svg(self._board, self._state, self._standing(), lines)

    def _standing(self) -> str:
        if self.over:
            winner = "nobody" if self.winner is None else SEAT_NAMES[self.winner]
            return f"turn {self.turn}: {winner} has won"
        phase = PHASE_NAMES[self._state.phase]
        return f"turn {self.turn}: {SEAT_NAMES[self.seat]} to act, in the phase {phase}"

    def _only_option(self) -> Option:
        """The suggestion and the rest of its plan, valued over the deals that the seat allows."""
        assert self._thought
        board, seen = self._board, self._table.seen
        (memory,) = np.frombuffer(self._thought[1], MEMORY)
        codes = (self._thought[0], *memory["plan"][: memory["planned"]][::-1].tolist())
        worlds = np.zeros(_WORLDS, STATE).view(np.recarray)
        observe(board, self._state, self.seat, seen)
        for number, world in enumerate(worlds):
            sample_world(self._table.agents[self.seat].belief, board, seen, draw(0, number), world)
            for code in codes:
                if code != Kind.ROLL and world.phase != Phase.OVER:
                    apply_move(board, world, resolve(world, code, number))
            if world.rolled and world.phase != Phase.OVER:
                end_turn(board, world)
        endings = Endings(np.asarray(worlds), np.full(_WORLDS, 1 / _WORLDS))
        return Option(codes, Judge(self._checked(None)).value(board, self.seat, endings))

    def _until_the_win(self, codes: tuple[int, ...]) -> tuple[int, ...]:
        """A plan goes on to the end of the turn. Only its last action can be left to chance."""
        state = self._state.copy()
        for made, code in enumerate(codes[:-1], 1):
            apply_move(self._board, state, code)
            if state.phase == Phase.OVER:
                return codes[:made]
        return codes

    def _codes_of(self, choice: Choice) -> list[int]:
        choice = choice.actions if isinstance(choice, Candidate) else choice
        actions = [choice] if isinstance(choice, Action) else choice
        if not isinstance(actions, Sequence) or not all(isinstance(a, Action) for a in actions):
            raise UserError(f"{choice!r} is not a candidate, an action or a list of actions.")
        if self.over:
            raise UserError("The game is over.")
        trial, codes, settled = self.copy(), list[int](), False
        for action in actions:
            if settled:
                raise UserError(
                    f"{action} comes too late. A choice goes only as far as the end of the turn, "
                    "or its first steal or development card."
                )
            for code in trial._codes(action):
                settled = bool(takes_at_random(trial._state, code))
                trial._make(code)
                codes.append(code)
            settled |= trial._between_turns()
        return codes

    def _is_long_turn(self, codes: list[int]) -> bool:
        """Haggling over very large hands takes seconds a turn."""
        trial = self.copy()
        scored = trial._table.agents["leaf"]["evaluations"]
        limit = scored.sum() + _LONG_TURN
        for code in codes:
            trial._make(code)
        if not codes:
            trial.play()
        while not trial._between_turns() and scored.sum() < limit:
            trial.play()
        return bool(scored.sum() >= limit)

    def _endings(self, codes: list[int], offers: bool) -> Endings:
        trial = self.copy()
        if not offers:
            trial._table.agents["settings"]["offers"] = 0
        if codes:
            trial._table.agents["memory"]["planned"] = 0
        return TurnEnder(trial._table, trial._board)(codes)
