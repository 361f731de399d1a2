// The moves of the turn that is on the board, with as much of their outcome as the viewer saw.

function outcome({ pack, game, viewer }, at) {
  const move = game.moves[at], actor = game.get(at, "actor");
  const saw = (...seats) => viewer === null || seats.includes(viewer);
  const got = (seat, field = "hand", names = DATA.resources) => cardsInWords(game.gained(at, field, seat), names);
  switch (move.kind) {
    case "roll": {
      const paid = range(game.players.length).filter((seat) => got(seat));
      return [`roll ${move.roll}`, paid.map((seat) => `${DATA.seats[seat]} gets ${got(seat)}`).join("; ")];
    }
    case "robber":
      return [move.words, "seat" in move && saw(actor, move.seat) ? `takes ${got(actor)}` : ""];
    case "buy_dev":
      return [move.words, saw(actor) ? `draws ${got(actor, "dev", DATA.devs)}` : ""];
    case "discard":
      return [pack.faceDown && !saw(actor) ? "discard a card" : move.words, ""];
    case "monopoly": case "confirm": case "settlement":
      return [move.words, got(actor) && `gets ${got(actor)}`];
    default:
      return [move.words, ""];
  }
}

/** Whether stepping passes over the move made at a position. A departure is always shown. */
function isSkipped({ pack, game }, at) {
  return !part("talk").checked && game.isTalk(at) && at !== pack.departure?.at;
}

function drawMoves(view) {
  const { pack, game, at } = view, period = game.period(Math.min(at, game.last - 1));
  const row = (made) => {
    const [words, result] = outcome(view, made), actor = game.get(made, "actor");
    return html("li", { class: made < at ? "made" : null, "aria-current": made === at ? "step" : null, onclick: () => view.go(made + 1) },
      seatKey(actor),
      html("span", {},
        made === pack.departure?.at && sideBadge(view.side),
        actor !== game.get(made, "mover") && `${DATA.seats[actor]}: `,
        words, result && html("small", {}, ` \u2013 ${result}`)));
  };
  show("moves",
    game.movesOf(period).filter((made) => made === at || !isSkipped(view, made)).map(row),
    at === game.last && html("li", { "aria-current": "step" }, `${capital(game.ending())}.`));
  reveal(part("moves"), part("moves").querySelector("[aria-current]"));
}
