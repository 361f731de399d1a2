// The places that can be chosen on the board: with a mouse, a finger or the keyboard.

const REACH = 85; // in the board's units: a pointer means the nearest place, if it is this near
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let places = [], pointed = null, byFinger = false;

const placeKey = ({ tile, vertex, ends, harbour }) =>
  (ends ? `edge-${ends.join("-")}` : tile >= 0 ? `hex-${tile}` : vertex >= 0 ? `vertex-${vertex}` : `harbour-${harbour}`);

/** The piece that would stand there. */
function ghost({ kind, vertex, ends, tile }, seat) {
  if (kind === "road") return drawRoad(seat, ...[0.15, 0.85].map((share) => between(...ends.map((end) => MAP.vertices[end]), share)));
  if (kind === "robber") return svg("path", { d: ROBBER, transform: moved([MAP.hexes[tile][0] - 54, MAP.hexes[tile][1] + 6]), class: "robber" });
  return kind && drawBuilding(seat, MAP.vertices[vertex], kind === "city" ? CITY : SETTLEMENT);
}

function spot(place) {
  const [cx, cy] = centreOf(place);
  if (place.kind === "city" || !(place.ends || place.vertex >= 0)) {
    const { tag, shape } = outline(place, place.kind === "city" ? 6 : 4);
    return svg(tag, { ...shape, class: "spot open" });
  }
  if (!place.ends) return svg("circle", { cx, cy, r: 19, class: "spot" });
  const { shape } = outline(place);
  return svg("rect", { x: -24, y: -10, width: 48, height: 20, rx: 10, transform: shape.transform, class: "spot" });
}

/** Each is a place with `words` and `pick`. A finger must confirm a `weighty` one, since places lie close together. */
function offerPlaces(offered, seat) {
  const focused = document.activeElement.dataset?.key;
  places = offered.map((place) => {
    const element = svg("g", { class: "place", role: "button", tabindex: -1, "aria-label": place.words, "data-key": placeKey(place) },
      spot(place), svg("g", { class: "ghost" }, ghost(place, seat)));
    return { ...place, element, centre: centreOf(place) };
  });
  (places.find(({ element }) => element.dataset.key === focused) ?? places[0])?.element.setAttribute("tabindex", 0);
  point(null);
  show("places", places.map(({ element }) => element));
}

function point(place, words = place && capital(place.words)) {
  pointed?.element.classList.remove("pointed");
  pointed = place;
  place?.element.classList.add("pointed");
  show("pointed", words);
}

const least = (items, measure) => items.reduce((best, item) => (best && measure(best) <= measure(item) ? best : item), null);

function placeUnder(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(part("board").getScreenCTM().inverse());
  const distance = ({ centre }) => Math.hypot(centre[0] - x, centre[1] - y);
  return least(places.filter((place) => distance(place) < REACH), distance);
}

function placeToward(from, [right, down]) {
  const along = ({ centre }) => (centre[0] - from.centre[0]) * right + (centre[1] - from.centre[1]) * down;
  const aside = ({ centre }) => Math.abs((centre[0] - from.centre[0]) * down - (centre[1] - from.centre[1]) * right);
  return least(places.filter((place) => along(place) > 1), (place) => along(place) + 1.5 * aside(place));
}

const focusBoard = () => part("places").querySelector("[tabindex='0']")?.focus();
const placeOf = (element) => places.find((place) => place.element === element);

part("board").addEventListener("pointerdown", (event) => (byFinger = event.pointerType === "touch"));
part("board").addEventListener("mousedown", (event) => event.preventDefault()); // the focus is for the keyboard
part("board").addEventListener("pointermove", (event) => event.pointerType !== "touch" && point(placeUnder(event)));
part("board").addEventListener("pointerleave", (event) => event.pointerType !== "touch" && point(null));
part("board").addEventListener("click", (event) => {
  const place = event.detail ? placeUnder(event) : placeOf(event.target.closest(".place"));
  if (place?.weighty && byFinger && place !== pointed) point(place, `Tap again to ${place.words}`);
  else if (place) place.pick();
  else point(null);
});
part("places").addEventListener("focusin", (event) => point(placeOf(event.target)));
part("places").addEventListener("keydown", (event) => {
  const from = placeOf(event.target), to = event.key in ARROWS && placeToward(from, ARROWS[event.key]);
  if (event.key in ARROWS || ["Enter", " "].includes(event.key)) event.preventDefault();
  if (["Enter", " "].includes(event.key)) from.pick();
  if (to) {
    from.element.setAttribute("tabindex", -1);
    to.element.setAttribute("tabindex", 0);
    to.element.focus();
  }
});
