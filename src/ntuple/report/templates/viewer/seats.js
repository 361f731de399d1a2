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
    "aria-label": `The win chance of ${DATA.seats[seat]} through the game`,
  },
    svg("polygon", { points: `${floor(0)} ${points(game)} ${floor(game.starts.length - 1)}`, class: `area ${side(game)}` }),
    line([0, even], [PLOT.width, even], "even"),
    pack.departure && upright(game.period(pack.departure.at), "parting"),
    pack.games.map((each) => svg("polyline", { points: points(each), class: `curve ${side(each)}` })),
    upright(game.period(at), "cursor"));
}

function resourceCards(view, seat) {
  return view.game.expected(view.at, seat, view.viewer).map((count, kind) => {
    const sure = Number.isInteger(count), name = DATA.resources[kind];
    return html("span", {
      class: `card${count ? "" : " none"}${sure ? "" : " guess"}`,
      style: `--colour: ${DATA.terrain[kind][1]}`,
      title: `${sure ? "" : "on average "}${count.toFixed(sure ? 0 : 1)} ${name}`,
    }, html("b", {}, count.toFixed(sure ? 0 : 1)), name);
  });
}

function seatRow(view, seat) {
  const { game, at, viewer } = view, devs = game.cards(at, "dev", seat);
  const open = viewer === null || viewer === seat, hidden = open ? devs[DATA.devs.indexOf("point")] : 0;
  const holds = (field, award) => (game.get(at, field) === seat ? ` (${award})` : "");
  const facts = [
    `road ${game.get(at, "road_length", seat)}${holds("road_holder", "longest")}`,
    plural(game.get(at, "knights", seat), "knight") + holds("army_holder", "largest army"),
    sum(devs) > 0 && `holds ${open ? cardsInWords(devs, DATA.devs) : plural(sum(devs), "unseen card")}`,
  ];
  const chances = game.chancesOf(seat, viewer), acts = at < game.last && game.get(at, "actor") === seat;
  return html("div", { class: `seat${acts ? " acts" : ""}`, "data-seat": DATA.seats[seat] },
    html("div", { class: "who" },
      seatKey(seat), html("b", {}, capital(DATA.seats[seat])), html("bdi", {}, game.players[seat]),
      game.get(at, "winner") === seat && html("span", { class: "winner" }, "won"),
      html("span", { class: "points" }, html("b", {}, game.get(at, "points", seat), hidden > 0 && `+${hidden}`), " points")),
    html("div", { class: "hand" }, resourceCards(view, seat)),
    html("small", { class: "facts" }, present(facts).join(" \u00b7 ")),
    chances && html("div", { class: "chance" }, html("b", {}, `${chances[game.period(at)]}%`), chancePlot(view, seat)));
}

function drawSeats(view) {
  show("seats", range(view.game.players.length).map((seat) => seatRow(view, seat)));
}
