// A departure: the two moves, what each led to, and why a leaf values them as it does.

/** The departing move, and what else its seat did in that turn. */
function lineOf(game, { at, seat }) {
  const own = (made) => made > at && game.get(made, "actor") === seat && !game.isTalk(made);
  const rest = game.movesOf(game.period(at)).filter(own).map((made) => game.moves[made]);
  return [game.moves[at], ...rest.filter((move) => move.kind !== "end_turn")];
}

/** A move without a place, such as a knight, is marked where its turn first touches the board. */
function departureMarks({ games, departure }) {
  const mark = (side) => ({ place: lineOf(games[side], departure).find(hasPlace), kind: SIDES[side], badge: "AC"[side], outer: side === 1 });
  return [1, 0].map(mark).filter(({ place }) => place);
}

function choiceButton(view, side) {
  const { games, departure } = view.pack, game = games[side], [move, ...rest] = lineOf(game, departure);
  const value = departure.verdicts[0]?.values[side], won = game.get(game.last, "winner") === departure.armSeat;
  return html("button", { class: `choice ${SIDES[side]}`, "data-side": side, onclick: () => view.switchTo(side) },
    html("span", { class: "head" },
      sideBadge(side), html("b", {}, capital(SIDES[side])),
      html("span", { class: won ? "result won" : "result" }, won ? "won" : `lost: ${game.ending()}`),
      value !== undefined && html("b", { class: "value", title: "The mover's win chance as this turn ends" }, percent(value))),
    html("span", { class: "words" }, capital(move.words),
      rest.length > 0 && html("small", {}, `, then ${rest.map((each) => each.words).join("; ")}`)));
}

function reasonsTable({ leaf, values, reasons }, mover) {
  const change = values[0] - values[1], rest = change - sum(reasons.map((reason) => reason.gain));
  const reach = Math.max(...reasons.map((reason) => Math.abs(reason.gain)), Math.abs(rest), 1e-6);
  const gainCells = (gain) => [
    html("td", { class: "number" }, signed(100 * gain, 2)),
    html("td", { class: "bar" }, html("i", { class: gain > 0 ? "arm" : "control", style: `width: ${(50 * Math.abs(gain)) / reach}%` })),
  ];
  const row = ({ seat, feature, words, first, second, gain }) => html("tr", {},
    html("td", { title: feature || null }, seatKey(seat), html("b", {}, MAP.seats[seat]), " ", html("bdi", {}, words)),
    [first, second].map((amount) => html("td", { class: "amount" }, amount)), gainCells(gain));
  const better = SIDES[Number(change < 0)];
  return html("div", {},
    html("h3", {}, "Why: the leaf ", html("bdi", {}, leaf), Math.abs(change) < 5e-5 ? " sees no difference" : ` prefers the ${better}'s move`),
    html("p", { class: "note" },
      `It gives ${MAP.seats[mover]} ${percent(values[0])} as the arm's turn ends, and ${percent(values[1])} as the control's does. `,
      "It reads everyone's true cards, and takes the mean over any card that is stolen or drawn."),
    reasons.length > 0 && html("table", { class: "reasons" },
      html("thead", {}, html("tr", {},
        html("th", {}, "What differs"),
        [0, 1].map((side) => html("th", { class: "number", "aria-label": SIDES[side] }, sideBadge(side))),
        html("th", { class: "number", title: "In percentage points of the mover's win chance" }, "Worth"),
        html("th", { class: "bar" }, "\u2190 control \u00b7 arm \u2192"))),
      html("tbody", {},
        reasons.map(row),
        Math.abs(rest) >= 5e-5 && html("tr", {}, html("td", { colspan: 3 }, "all else"), gainCells(rest)),
        html("tr", { class: "total" }, html("td", { colspan: 3 }, "Together, in percentage points"), gainCells(change)[0], html("td", { class: "bar" })))));
}

function drawDeparture(view) {
  const { departure } = view.pack;
  show("choices", departure ? [0, 1].map((side) => choiceButton(view, side)) : []);
  show("why", departure?.verdicts.map((verdict) => reasonsTable(verdict, departure.seat)) ?? []);
}
