"""Which development cards are where, as far as one observer knows."""

from ntuple.belief.events import DEV_NAMES
from ntuple.errors import UserError
from ntuple.game.cards import FULL_DECK, KINDS, Dev, unpack


class Deck:
    """Every card not yet seen is taken to be as likely in one face-down place as in another."""

    def __init__(self, players: int) -> None:
        self.unseen = unpack(FULL_DECK)
        self.face_down = [0] * players
        self.known = [[0] * KINDS for _ in range(players)]
        self._points_shown = [0] * players

    @property
    def left(self) -> int:
        """How many cards can still be bought."""
        return sum(self.unseen) - sum(self.face_down)

    def buy(self, seat: int, card: int | None) -> None:
        if not self.left:
            raise UserError("no development card is left to buy")
        if card is None:
            self.face_down[seat] += 1
        else:
            self._turn_up(card)
            self.known[seat][card] += 1

    def play(self, seat: int, card: int) -> None:
        """A point card is only shown, and stays with its owner."""
        if self.known[seat][card] == self._points_shown[seat] * (card == Dev.POINT):
            if not self.face_down[seat]:
                raise UserError(f"the player has bought no card that could be a {DEV_NAMES[card]}")
            self._turn_up(card)
            self.face_down[seat] -= 1
            self.known[seat][card] += 1
        if card == Dev.POINT:
            self._points_shown[seat] += 1
        else:
            self.known[seat][card] -= 1

    def held(self, seat: int) -> int:
        return self.face_down[seat] + sum(self.known[seat])

    def expected_points(self, seat: int) -> float:
        return self.known[seat][Dev.POINT] + self.face_down[seat] * self._share(Dev.POINT)

    def _share(self, card: int) -> float:
        return self.unseen[card] / max(sum(self.unseen), 1)

    def _turn_up(self, card: int) -> None:
        if not self.unseen[card]:
            raise UserError(f"every {DEV_NAMES[card]} card has been seen already")
        self.unseen[card] -= 1
