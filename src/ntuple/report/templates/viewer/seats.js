// A row for each seat: its points, its cards, and its win chance through the game.

const PLOT = { width: 300, height: 50 };

function chancePlot(view, seat) {
  const { pack, game, at, viewer } = view;
  const periods = Math.max(...pack.games.map((each) => each.starts.length - 1), 1);
  const x = (period) => (PLOT.width * period) / periods, y = (chance) => PLOT.height * (1 - chance / 100);
  const points = (each) => each.chancesOf(seat, viewer).map((chance, period) => [x(period), y(chance)]).join(" ");
  const upright = (period, kind) => line([x(period), 0], [x(period), PLOT.height], kind);
  const even = y(100 / game.players.length), side = (each) => (pack.departure ? SIDES[pack.games.indexOf(each)] : "only");
  const floor = (period) => [x(period), PLOT.height];
  return svg("svg", {
    viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, preserveAspectRatio: "none", role: "img",
    "aria-label": `The win chance of ${MAP.seats[seat]} through the game`,
  },
    svg("polygon", { points: `${floor(0)} ${points(game)} ${floor(game.starts.length - 1)}`, class: `area ${side(game)}` }),
    line([0, even], [PLOT.width, even], "even"),
    pack.departure && upright(game.period(pack.departure.at), "parting"),
    pack.games.map((each) => svg("polyline", { points: points(each), class: `curve ${side(each)}` })),
    upright(game.period(at), "cursor"));
}

function seatRow(view, position, seat) {
  const { game, at, viewer } = view, counted = viewer !== null && viewer !== seat, won = game.get(at, "winner") === seat;
  const hidden = won || !counted ? game.cards(at, "dev", seat)[MAP.devs.indexOf("point")] : 0; // a winner shows its cards
  const chances = game.chancesOf(seat, viewer), acts = at < game.last && game.get(at, "actor") === seat;
  return html("div", { class: `seat${acts ? " acts" : ""}`, "data-seat": MAP.seats[seat] },
    html("div", { class: "who" },
      seatKey(seat), html("b", {}, capital(MAP.seats[seat])), html("bdi", {}, game.players[seat]),
      html("span", { class: "points" },
        html("b", {}, game.get(at, "points", seat) + hidden), " points"),
      won && html("span", { class: "winner" }, "winner")),
    handOf(game.holding(at, seat, viewer), counted),
    html("small", { class: "facts" },
      counted && `${plural(sum(game.cards(at, "hand", seat)), "card")}, as counted \u00b7 `,
      factsOf(position, seat, game.get(at, "road_length", seat))),
    chances && html("div", { class: "chance" }, html("b", {}, `${chances[game.period(at)]}%`), chancePlot(view, seat)));
}

function drawSeats(view, position) {
  show("seats", range(view.game.players.length).map((seat) => seatRow(view, position, seat)));
}
