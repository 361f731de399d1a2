// What is on the board, and the buttons and keys that change it.

class View {
  constructor(entry, pack) {
    Object.assign(this, { pack, side: 0 });
    const { departure } = pack, seats = Object.keys(this.game.views), wasLimited = part("viewer").value;
    const whose = (seat) => (departure ? `the mover, ${DATA.seats[seat]},` : DATA.seats[seat]);
    show("viewer",
      !pack.guessed && html("option", { value: "" }, "Show all cards"),
      seats.map((seat) => html("option", { value: seat }, `Only what ${whose(seat)} knew`)));
    if (wasLimited) part("viewer").value = seats.includes(wasLimited) ? wasLimited : seats[0];
    show("title", entry.title, html("small", {}, entry.about));
    part("departure").hidden = !departure;
    drawIsland(pack.board);
    drawDeparture(this);
    this.go(departure?.at ?? this.game.startOf(2 * this.game.players.length));
  }

  get game() {
    return this.pack.games[this.side];
  }

  /** The seat whose knowledge is shown, or null for all cards. */
  get viewer() {
    return part("viewer").value ? Number(part("viewer").value) : null;
  }

  go(position) {
    const { pack, game } = this, at = (this.at = Math.min(Math.max(position, 0), game.last));
    const period = game.period(at), parting = pack.departure?.at, latest = game.moves[at - 1];
    const whose = at === parting ? "the departure" : at < parting ? "both games" : `the ${SIDES[this.side]}'s game`;
    drawPieces(game, at);
    drawMarks(at === parting ? departureMarks(pack) : latest && hasPlace(latest) ? [{ move: latest, side: null }] : []);
    drawSeats(this);
    drawMoves(this);
    show("where", html("b", {}, at === game.last ? "The end" : game.periodName(period)), pack.departure && `, ${whose}`);
    Object.assign(part("slider"), { max: game.starts.length - 1, value: period });
    for (const choice of part("choices").children) choice.setAttribute("aria-pressed", choice.dataset.side === `${this.side}`);
    part("stage").classList.toggle("limited", this.viewer !== null);
    part("stage").dataset.at = at;
  }

  step(direction) {
    let at = this.at + direction;
    while (isSkipped(this, at)) at += direction;
    this.go(at);
  }

  stepTurn(direction) {
    this.go(this.game.startOf(direction > 0 ? this.game.period(this.at) + 1 : this.game.period(this.at - 1)));
  }

  /** Both games have the same dice, so the other is shown in the same turn. */
  switchTo(side) {
    const { departure, games } = this.pack, from = this.game;
    if (!departure || side === this.side) return;
    this.side = side;
    if (this.at <= departure.at + 1) this.go(this.at);
    else if (this.at === from.last) this.go(games[side].last);
    else this.go(Math.max(games[side].startOf(from.period(this.at)), departure.at + 1));
  }

  nextViewer() {
    const choice = part("viewer");
    choice.selectedIndex = (choice.selectedIndex + 1) % choice.length;
    this.go(this.at);
  }
}

let view = null;

const list = new List(async (index) => {
  part("stage").hidden = index === undefined;
  part("empty").hidden = index !== undefined;
  if (index === undefined) return;
  const pack = await unpack(DATA.entries[index].pack);
  if (index !== list.selected) return;
  if (view) history.replaceState(null, "", `#${DATA.noun}-${index + 1}`);
  view = new View(DATA.entries[index], pack);
  part("stage").dataset.entry = index;
});

const ACTIONS = {
  back: () => view.step(-1),
  forward: () => view.step(1),
  "turn-back": () => view.stepTurn(-1),
  "turn-forward": () => view.stepTurn(1),
  start: () => view.go(0),
  end: () => view.go(Infinity),
  departure: () => view.go(view.pack.departure?.at ?? view.at),
  other: () => view.switchTo(1 - view.side),
  knowledge: () => view.nextViewer(),
  previous: () => list.step(-1),
  next: () => list.step(1),
};
const KEYS = {
  ArrowLeft: "back", ArrowRight: "forward", "Shift+ArrowLeft": "turn-back", "Shift+ArrowRight": "turn-forward",
  s: "start", e: "end", d: "departure", g: "other", v: "knowledge", k: "previous", j: "next",
};

document.addEventListener("keydown", (event) => {
  const arrow = event.key.startsWith("Arrow");
  const action = KEYS[arrow ? (event.shiftKey ? "Shift+" : "") + event.key : event.key.toLowerCase()];
  const typing = event.target === part("search"), scrolling = arrow && event.target.matches(".scroll");
  if (!action || !view || typing || scrolling || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  ACTIONS[action]();
});
for (const button of document.querySelectorAll("[data-action]")) {
  button.addEventListener("click", () => view && ACTIONS[button.dataset.action]());
}
for (const button of document.querySelectorAll("[data-facet]")) {
  const { facet, group } = button.dataset;
  button.disabled = !DATA.entries.some((entry) => entry.facets[facet] === group);
  button.addEventListener("click", () => {
    list.only(facet, group);
    part("list").scrollIntoView();
  });
}
for (const name of ["viewer", "talk"]) part(name).addEventListener("input", () => view.go(view.at));
part("slider").addEventListener("input", (event) => view.go(view.game.startOf(Number(event.target.value))));
part("seats").addEventListener("click", (event) => {
  const plot = event.target.closest(".chance svg")?.getBoundingClientRect();
  const periods = Math.max(...view.pack.games.map((game) => game.starts.length - 1));
  if (plot) view.go(view.game.startOf(Math.round((periods * (event.clientX - plot.left)) / plot.width)));
});

const linked = Number(location.hash.split("-")[1]) - 1;
list.update(linked);
if (list.selected === linked) part("list").scrollIntoView();
