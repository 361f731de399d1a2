// The board. Each seat's buildings carry its initial and its roads have a pattern, so colour is never needed.

const SETTLEMENT = "M-19 17H19V-7L0-25-19-7Z";
const CITY = "M-29 21H29V-6H3V-20L-13-36-29-20Z";
const ROBBER = "M-15 22Q-15 0-7-6A12 12 0 1 1 7-6Q15 0 15 22Z";

const moved = ([x, y]) => `translate(${x} ${y})`;
const between = (from, to, share) => from.map((start, axis) => start + share * (to[axis] - start));
const label = ([x, y], kind, text) => svg("text", { x, y, class: kind }, text);
const corners = (tile) => DATA.corners[tile].map((vertex) => DATA.vertices[vertex]);

function line(from, to, kind) {
  return svg("line", { x1: from[0], y1: from[1], x2: to[0], y2: to[1], class: kind });
}

function drawHarbour(kind, place) {
  const [shore, outward] = DATA.harbours[place], across = [outward[1], -outward[0]];
  const from = (step, share) => shore.map((start, axis) => start + share * step[axis]);
  const centre = from(outward, 0.62), resource = DATA.resources[kind];
  return svg("g", {},
    [0.5, -0.5].map((side) => line(from(across, side), centre, "pier")),
    svg("g", { transform: moved(centre) },
      svg("circle", { r: 37, class: "harbour", fill: resource ? DATA.terrain[kind][1] : "#fff" }),
      label([0, resource ? -11 : 0], "rate", resource ? "2:1" : "3:1"),
      resource ? label([0, 12], "goods", resource) : null));
}

function drawHex(board, tile) {
  const [name, colour] = DATA.terrain[board.terrain[tile]], token = board.token[tile], pips = DATA.pips[token];
  return svg("g", {},
    svg("title", {}, `hex ${tile}`),
    svg("polygon", { points: corners(tile).join(" "), fill: colour, class: "hex" }),
    svg("g", { transform: moved(DATA.hexes[tile]), class: pips === 5 ? "hot" : null },
      label([0, -51], "terrain", name),
      token > 0 && [
        svg("circle", { r: 33, class: "token" }),
        label([0, -5], "count", token),
        range(pips).map((pip) => svg("circle", { cx: 8 * (pip - (pips - 1) / 2), cy: 18, r: 2.8, class: "pip" })),
      ]));
}

function drawIsland(board) {
  show("island", board.harbour.map(drawHarbour), range(DATA.hexes.length).map((tile) => drawHex(board, tile)));
}

function drawRoad(seat, from, to) {
  return svg("g", { class: `road seat-${seat}` }, ["kerb", "paving", "pattern"].map((kind) => line(from, to, kind)));
}

function drawBuilding(seat, point, shape) {
  return svg("g", { transform: moved(point), class: `${shape === CITY ? "city" : "settlement"} seat-${seat}` },
    svg("path", { d: shape }),
    label([0, shape === CITY ? 7 : 2], "initial", DATA.seats[seat][0].toUpperCase()));
}

/** A settlement and a road, as a key to the board. */
function seatKey(seat) {
  return svg("svg", { viewBox: "-24 -29 104 52", class: "seat-key", "aria-hidden": true },
    drawRoad(seat, [10, 6], [68, 6]), drawBuilding(seat, [0, 0], SETTLEMENT));
}

function drawPieces(game, at) {
  const owned = (field, places, draw) => Object.entries(places).map(([index, place]) => {
    const owner = game.get(at, field, Number(index));
    return owner > 0 && draw(owner - 1, place);
  });
  const [x, y] = DATA.hexes[game.get(at, "robber")];
  show("pieces",
    owned("roads", DATA.edges, (seat, ends) => {
      const [from, to] = ends.map((vertex) => DATA.vertices[vertex]);
      return drawRoad(seat, between(from, to, 0.15), between(from, to, 0.85));
    }),
    owned("settlements", DATA.vertices, (seat, point) => drawBuilding(seat, point, SETTLEMENT)),
    owned("cities", DATA.vertices, (seat, point) => drawBuilding(seat, point, CITY)),
    svg("path", { d: ROBBER, transform: moved([x - 52, y + 6]), class: "robber" }, svg("title", {}, "the robber")));
}

const hasPlace = (move) => ["tile", "vertex", "ends"].some((field) => field in move);

/** An outline round a move's place, and the points where each side's badge may go. */
function outline(move, grown) {
  if ("tile" in move) {
    const centre = DATA.hexes[move.tile];
    const points = corners(move.tile).map((corner) => between(centre, corner, 0.8 + grown / 100));
    const badges = [-22, 22].map((x) => [centre[0] + x, centre[1] + 54]);
    return { tag: "polygon", shape: { points: points.join(" ") }, badges };
  }
  if ("vertex" in move) {
    const [cx, cy] = DATA.vertices[move.vertex];
    return { tag: "circle", shape: { cx, cy, r: 36 + grown }, badges: [-38, 38].map((x) => [cx + x, cy - 38]) };
  }
  const [from, to] = move.ends.map((vertex) => DATA.vertices[vertex]), [x, y] = between(from, to, 0.5);
  const angle = (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI, half = 15 + grown;
  const turned = `${moved([x, y])} rotate(${angle})`, aside = [(from[1] - to[1]) / 3, (to[0] - from[0]) / 3];
  return {
    tag: "rect",
    shape: { x: -32 - half, y: -half, width: 64 + 2 * half, height: 2 * half, rx: half, transform: turned },
    badges: [1, -1].map((sign) => [x + sign * aside[0], y + sign * aside[1]]),
  };
}

/** A mark's `side` is the arm's 0 or the control's 1, or null for the move that was just made. */
function drawMarks(marks) {
  const placed = marks.map(({ move, side }) => ({ side, ...outline(move, side === 1 ? 11 : 0) }));
  show("marks", placed.map(({ side, tag, shape }) => svg("g", { class: `mark ${SIDES[side] ?? "latest"}` },
    svg(tag, { ...shape, class: "halo" }), svg(tag, { ...shape, class: "ring" }))));
  show("badges", placed.map(({ side, badges }) => side !== null &&
    svg("g", { transform: moved(badges[side]), class: `badge ${SIDES[side]}` },
      svg("circle", { r: 21 }), label([0, 0], "initial", "AC"[side]))));
}
