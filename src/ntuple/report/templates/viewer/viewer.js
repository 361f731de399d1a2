// What is on the board, and the buttons and keys that change it.

class View {
  constructor(entry, pack) {
    Object.assign(this, { entry, pack, side: 0 });
    const { departure } = pack, seats = Object.keys(this.game.views), wasLimited = part("viewer").value;
    show("viewer",
      !pack.guessed && html("option", { value: "" }, "Show all cards"),
      seats.map((seat) => html("option", { value: seat }, `Only what ${MAP.seats[seat]} knew`)));
    if (wasLimited) part("viewer").value = seats.includes(wasLimited) ? wasLimited : seats[0];
    show("title", entry.title, html("small", {}, entry.about));
    part("departure").hidden = !departure;
    drawDeparture(this);
    this.go(departure?.at ?? this.game.startOf(this.game.placements));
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
    const drawn = game.position(at, this.viewer);
    drawPosition(drawn);
    drawMarks(at === parting ? departureMarks(pack) : [{ place: latest ?? {}, kind: "latest" }].filter(({ place }) => hasPlace(place)));
    drawSeats(this, drawn);
    drawMoves(this);
    show("where", html("b", {}, at === game.last ? "The end" : game.periodName(period)), pack.departure && `, ${whose}`);
    Object.assign(part("slider"), { max: game.starts.length - 1, value: period });
    for (const choice of part("choices").children) choice.setAttribute("aria-pressed", choice.dataset.side === `${this.side}`);
    if (document.activeElement !== part("turn")) part("turn").value = period < game.placements ? "" : game.get(at, "turn");
    part("stage").parentElement.classList.toggle("limited", this.viewer !== null);
    part("stage").dataset.at = at;
    if (touched && view === this) writeLink();
  }

  /** For a link. In the opening, `move` counts from the start of the game. */
  place() {
    const { game, at } = this, period = game.period(at), turn = period < game.placements ? -1 : game.get(game.startOf(period), "turn");
    const move = at - game.startOf(turn < 0 ? 0 : period);
    return { turn: turn < 0 ? "opening" : turn, move: move || "", game: this.side ? "control" : "", seat: MAP.seats[this.viewer] ?? "" };
  }

  goToPlace({ turn, move, game, seat }) {
    this.side = this.pack.departure && game === "control" ? 1 : 0;
    part("viewer").value = MAP.seats.indexOf(seat);
    if (part("viewer").selectedIndex < 0) part("viewer").selectedIndex = 0;
    const start = turn === "opening" ? 0 : this.game.startOfTurn(parseInt(turn) || 0);
    this.go(turn === undefined ? this.pack.departure?.at ?? start : start + (parseInt(move) || 0));
  }

  step(direction) {
    let at = this.at + direction;
    while (isSkipped(this, at - 1) && at !== this.pack.departure?.at) at += direction;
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
let wanted = null; // the place in its game that a link asks for
let touched = false; // until the reader changes something, the address is theirs

const list = new List(async (index) => {
  part("stage").hidden = index === undefined;
  part("empty").hidden = index !== undefined;
  if (index !== undefined && view?.entry !== DATA.entries[index]) {
    const pack = await unpack(DATA.entries[index].pack);
    if (index !== list.selected) return;
    view = new View(DATA.entries[index], pack);
    part("stage").dataset.entry = index;
  }
  if (wanted && view) view.goToPlace(wanted);
  wanted = null;
  if (touched) writeLink();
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
  const scrolling = arrow && event.target.matches(".scroll");
  if (!action || !view || isTyping(event) || scrolling) return;
  event.preventDefault();
  ACTIONS[action]();
});
for (const name of ["entries", "moves"]) {
  part(name).addEventListener("keydown", (event) => {
    const places = { ArrowUp: -1, ArrowDown: 1, Enter: 0, " ": 0 }[event.key], row = event.target;
    if (places === undefined) return;
    event.preventDefault();
    const next = [row.previousElementSibling, row, row.nextElementSibling][places + 1];
    next?.focus();
    next?.click();
  });
}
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
for (const name of ["viewer", "talk", "find"]) part(name).addEventListener("input", () => view.go(view.at));
part("search").addEventListener("input", ({ target: { value } }) => {
  // The log then shows where the open game has such a move.
  const isMove = /\D/.test(value) && DATA.entries.some(({ moves }) => holdsPhrase(moves.join("\n"), value));
  if (DATA.noun !== "game" || !view) return;
  part("find").value = isMove ? value : "";
  view.go(view.at);
});
part("turn").addEventListener("input", ({ target: { value } }) => {
  if (value !== "") view.go(view.game.startOfTurn(Math.trunc(value)));
});
part("slider").addEventListener("input", (event) => view.go(view.game.startOf(Number(event.target.value))));
part("seats").addEventListener("click", (event) => {
  const plot = event.target.closest(".chance svg")?.getBoundingClientRect();
  const periods = Math.max(...view.pack.games.map((game) => game.starts.length - 1));
  if (plot) view.go(view.game.startOf(Math.round((periods * (event.clientX - plot.left)) / plot.width)));
});

for (const name of ["click", "keydown", "input"]) document.addEventListener(name, () => (touched = true), true);
addEventListener("hashchange", followLink);
if (!followLink()) list.update();
