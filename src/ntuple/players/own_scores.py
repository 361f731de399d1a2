"""A user's shortlist score, as a function for the RESCORE slot."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from ntuple.compiler.jit import Record
from ntuple.compiler.opaque import contents, opaque
from ntuple.compiler.user_code import Role
from ntuple.compiler.user_function import UserFunction
from ntuple.game.actions import NO_VICTIM, Action, first_of, second_of
from ntuple.game.board import BOARD, Board
from ntuple.game.geometry import ROW, VERTEX_SLOTS
from ntuple.game.roads import network
from ntuple.game.state import NOBODY, STATE, State
from ntuple.leaves.features.view import View, is_seated, known_resource
from ntuple.players.agent import RESCORE, TERMS

Shortlist = Literal["robber", "road"]
SHORTLISTS: tuple[Shortlist, ...] = get_args(Shortlist)


class RobberView(View):
    """The search counts cards only when it may steal, so a road's score goes without."""

    def expected_cards(self, seat: int, resource: int) -> float:
        """The mean holding by the chooser's belief. Its own is exact."""
        board, _, _, terms = contents(self)
        if not is_seated(board, seat):
            return 0.0
        return terms.expected.cards[seat, known_resource(resource)]


@dataclass(frozen=True)
class OwnScore:
    shortlist: Shortlist
    module: str
    function: str
    source: str

    def address(self) -> int:
        """A score that cannot be compiled is the user's error."""
        return _ROLES[self.shortlist].address(UserFunction(self.module, self.function, self.source))


_view, _robber_view = (opaque(view, BOARD, STATE, int, TERMS) for view in (View, RobberView))
users_function: Any = None


def _rescore_robber(board: Board, state: State, terms: Record, move: Action, usual: float) -> float:
    victim = NOBODY if second_of(move) == NO_VICTIM else second_of(move)
    view = _robber_view((board, state, terms.seat, terms))
    return users_function((view, first_of(move), victim, usual))


def _rescore_road(board: Board, state: State, terms: Record, road: Action, usual: float) -> float:
    near = first_of(road) % VERTEX_SLOTS
    far = near + (1 if first_of(road) < VERTEX_SLOTS else ROW)
    if not network(state, terms.seat) >> near & 1:
        near, far = far, near
    return users_function((_view((board, state, terms.seat, terms)), near, far, usual))


_ROLES = {
    kind: Role(f"{kind} score", "ntuple.scores", ("view", *move, "usual"), float, RESCORE, adapter)
    for kind, move, adapter in (
        ("robber", ("tile", "victim"), _rescore_robber),
        ("road", ("near", "far"), _rescore_road),
    )
}
