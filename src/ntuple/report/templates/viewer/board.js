// The one way to draw a position, which is a dictionary as `Game.position()` gives it.
// Each seat's buildings carry its initial and its roads have a pattern, so colour is never needed.

const SETTLEMENT = "M-23 21H23V-9L0-30-23-9Z";
const CITY = "M-34 26H34V-10H4V-24L-15-42-34-24Z";
const ROBBER = "M-17 25Q-17 0-8-7A14 14 0 1 1 8-7Q17 0 17 25Z";
const GRAINS = [-2, 7, 16].map((y) => `M0 ${y}q-11-1-11-12q11 1 11 12q0-11 11-12q0 11-11 12Z`).join("");
const ICONS = {
  wood: "M0-21 12-4H6L17 11H3V20H-3V11H-17L-6-4H-12Z",
  brick: "M-20 3h19v12h-19zM1 3h19v12H1zM-10-11H10V1H-10z",
  sheep: "M-14 8a7 7 0 0 1-1-13a8 8 0 0 1 12-5a8 8 0 0 1 11 2l1-2q6-4 10 1l3 8q-2 4-8 2a7 7 0 0 1-6 8V18h-4V10h-11V18h-4V9Z",
  wheat: `M-1.5 22V14h3V22ZM0-7q-6-7 0-15q6 8 0 15Z${GRAINS}`,
  ore: "M-21 15-9-10-3-2 6-17 21 15Z",
};

const moved = ([x, y]) => `translate(${x} ${y})`;
const between = (from, to, share) => from.map((start, axis) => start + share * (to[axis] - start));
const label = ([x, y], kind, text) => svg("text", { x, y, class: kind }, text);
const corners = (tile) => MAP.corners[tile].map((vertex) => MAP.vertices[vertex]);
const icon = (name, point, size) => name in ICONS && svg("path", { d: ICONS[name], class: "icon", transform: `${moved(point)} scale(${size})` });

function line(from, to, kind) {
  return svg("line", { x1: from[0], y1: from[1], x2: to[0], y2: to[1], class: kind });
}

function harbourCentre(place) {
  const [shore, outward] = MAP.harbours[place];
  return shore.map((start, axis) => start + 0.62 * outward[axis]);
}

function drawHarbour(kind, place) {
  const [shore, outward] = MAP.harbours[place], across = [outward[1], -outward[0]];
  const centre = harbourCentre(place), special = kind in ICONS;
  return svg("g", {},
    svg("title", {}, special ? `2:1 ${kind} harbour` : "3:1 harbour"),
    [0.5, -0.5].map((side) => line(shore.map((start, axis) => start + side * across[axis]), centre, "pier")),
    svg("g", { transform: moved(centre) },
      svg("circle", { r: 43, class: "harbour", fill: MAP.colours[kind] ?? "#fff" }),
      icon(kind, [0, -19], 0.85),
      label([0, special ? 16 : 0], "rate", special ? "2:1" : "3:1")));
}

function drawHex(name, token, tile) {
  const pips = MAP.pips[token];
  return svg("g", { "data-hex": tile },
    svg("title", {}, token ? `${name} ${token}` : name),
    svg("polygon", { points: corners(tile).join(" "), fill: MAP.colours[name], class: "hex" }),
    svg("g", { transform: moved(MAP.hexes[tile]), class: pips === 5 ? "hot" : null },
      icon(name, [0, -51], 1.05),
      token > 0 && [
        svg("circle", { cy: 12, r: 35, class: "token" }),
        label([0, 6], "count", token),
        range(pips).map((pip) => svg("circle", { cx: 8 * (pip - (pips - 1) / 2), cy: 32, r: 3, class: "pip" })),
      ]));
}

function drawRoad(seat, from, to) {
  return svg("g", { class: `road seat-${seat}` }, ["kerb", "paving", "pattern"].map((kind) => line(from, to, kind)));
}

function drawBuilding(seat, point, shape) {
  return svg("g", { transform: moved(point), class: `${shape === CITY ? "city" : "settlement"} seat-${seat}` },
    svg("path", { d: shape }),
    label([0, shape === CITY ? 8 : 2], "initial", MAP.seats[seat][0].toUpperCase()));
}

/** A settlement and a road, as a key to the board. */
function seatKey(seat) {
  return svg("svg", { viewBox: "-26 -33 106 57", class: "seat-key", "aria-hidden": true },
    drawRoad(seat, [10, 8], [68, 8]), svg("g", { class: `settlement seat-${seat}` }, svg("path", { d: SETTLEMENT })));
}

function drawPosition({ terrain, tokens, harbours, robber, seats }) {
  const island = JSON.stringify([terrain, tokens, harbours]), [x, y] = MAP.hexes[robber];
  if (part("island").dataset.drawn !== island) {
    show("island", harbours.map(drawHarbour), terrain.map((name, tile) => drawHex(name, tokens[tile], tile)));
    part("island").dataset.drawn = island;
  }
  const owned = (field, draw) => seats.map((own, seat) => own[field].map((place) => draw(seat, place)));
  show("pieces",
    owned("roads", (seat, ends) => {
      const [from, to] = ends.map((vertex) => MAP.vertices[vertex]);
      return drawRoad(seat, between(from, to, 0.15), between(from, to, 0.85));
    }),
    owned("settlements", (seat, vertex) => drawBuilding(seat, MAP.vertices[vertex], SETTLEMENT)),
    owned("cities", (seat, vertex) => drawBuilding(seat, MAP.vertices[vertex], CITY)),
    svg("path", { d: ROBBER, transform: moved([x - 54, y + 6]), class: "robber" }, svg("title", {}, "the robber")));
}

/** A place is anything with a `tile`, a `vertex`, two `ends` or a `harbour`, as an action has. */
const hasPlace = (place) => ["tile", "vertex", "ends", "harbour"].some((field) => (place[field] ?? null) !== null);

function centreOf({ tile, vertex, ends, harbour }) {
  if (ends) return between(MAP.vertices[ends[0]], MAP.vertices[ends[1]], 0.5);
  return MAP.hexes[tile] ?? MAP.vertices[vertex] ?? harbourCentre(harbour);
}

/** An outline round a place, and two points where a badge may go. */
function outline(place, grown = 0) {
  const centre = centreOf(place), [x, y] = centre;
  if (place.tile in MAP.hexes) {
    const points = corners(place.tile).map((corner) => between(centre, corner, 0.8 + grown / 100));
    return { tag: "polygon", shape: { points: points.join(" ") }, badges: [[x + 48, y - 26], [x + 48, y + 28]] };
  }
  if (!place.ends) {
    return { tag: "circle", shape: { cx: x, cy: y, r: 41 + grown }, badges: [-44, 44].map((aside) => [x + aside, y - 42]) };
  }
  const [from, to] = place.ends.map((vertex) => MAP.vertices[vertex]);
  const angle = (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI, half = 15 + grown;
  const turned = `${moved(centre)} rotate(${angle})`, aside = [0.4 * (from[1] - to[1]), 0.4 * (to[0] - from[0])];
  return {
    tag: "rect",
    shape: { x: -32 - half, y: -half, width: 64 + 2 * half, height: 2 * half, rx: half, transform: turned },
    badges: [1, -1].map((sign) => [x + sign * aside[0], y + sign * aside[1]]),
  };
}

/** Each has a `place`, a `kind` for its style, and perhaps a `badge`, beside it or `centred`. An `outer` one can share its place. */
function drawMarks(marks) {
  const placed = marks.map((mark) => ({ ...mark, ...outline(mark.place, mark.outer ? 11 : 0) }));
  show("marks", placed.map(({ kind, tag, shape }) => svg("g", { class: `mark ${kind}` },
    svg(tag, { ...shape, class: "halo" }), svg(tag, { ...shape, class: "ring" }))));
  show("badges", placed.filter(({ badge }) => badge).map(({ place, kind, badge, badges, outer, centred }) =>
    svg("g", { transform: moved(centred ? centreOf(place) : badges[outer ? 1 : 0]), class: `badge ${kind}` },
      svg("circle", { r: 25 }), label([0, 0], "initial", badge))));
}
