"""What a game asks of any player: to sit down, to watch moves, and to act."""

from ntuple.belief.interface import reset_belief, witness
from ntuple.compiler.intrinsics import clear
from ntuple.compiler.jit import jit
from ntuple.game.actions import Action, Kind, cards_in, kind_of, second_of
from ntuple.game.board import Board
from ntuple.game.cards import covers
from ntuple.game.state import NOBODY, State, observe
from ntuple.game.streams import Stream, draw
from ntuple.players.agent import DECIDE, WATCH, Agent
from ntuple.players.relations import bear_grudges

_decide, _watch = DECIDE.call, WATCH.call


@jit
def sit_down(agent: Agent, board: Board) -> None:
    clear(agent.memory)
    clear(agent.relations)
    agent.relations.named = NOBODY
    agent.leaf.evaluations = 0
    if agent.belief.reset:
        reset_belief(agent.belief.reset, (agent.belief, board))


@jit
def watch(agent: Agent, board: Board, before: State, move: Action, after: State) -> None:
    bear_grudges(agent.relations, agent.seat, before, move)
    if agent.belief.witness:
        witness(agent.belief.witness, (agent.belief, board, before, move, after))
    if agent.watch:
        _watch(agent.watch, (agent, board, before, move, after))


@jit
def act(agent: Agent, board: Board, state: State, seed: int, step: int, seen: State) -> Action:
    """Show the agent its observation, in `seen`, and ask for an action.

    `step` counts the moves of this turn. Counting by turn keeps two games that differ in an early
    move on the same samples later on.
    """
    observe(board, state, agent.seat, seen)
    if board.face_down_discards and agent.memory.planned:
        # The plan counted on a pile that looked full.
        planned = agent.memory.plan[agent.memory.planned - 1]
        if kind_of(planned) == Kind.BANK_TRADE and not covers(
            seen.bank, cards_in(second_of(planned))
        ):
            agent.memory.planned = 0
    agent.key = draw(draw(seed, Stream.PLAYERS), (state.turn << 20 | step) << 2 | agent.seat)
    return _decide(agent.decide, (agent, board, seen))
