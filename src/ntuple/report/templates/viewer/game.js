// A game, unpacked from what `viewer/packs.py` wrote. A position is an index: so many moves are made.

const DATA = JSON.parse(document.getElementById("viewer-data").textContent);
const SIDES = ["arm", "control"];
const KINDS = MAP.resources.length;
const TALK = new Set(["offer", "accept", "decline", "counter", "withdraw"]);

const sideBadge = (side) => html("i", { class: `side ${SIDES[side]}`, "aria-hidden": true }, "AC"[side]);

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const pack = await new Response(stream).json();
  return { ...pack, games: pack.games.map((game) => new Game(game, pack)) };
}

/** The reverse of `changes` in `viewer/frames.py`. */
function rowsFrom([counts, columns, steps], width) {
  let row = new Int16Array(width), next = 0;
  return counts.map((count) => {
    row = count ? row.slice() : row;
    for (const end = next + count; next < end; next++) row[columns[next]] += steps[next];
    return row;
  });
}

class Game {
  constructor(packed, { moves, board, faceDown }) {
    Object.assign(this, packed, { board, faceDown });
    this.moves = packed.moves.map((number) => moves[number]);
    this.frames = rowsFrom(packed.frames, DATA.columns.end);
    this.last = this.moves.length;
    for (const view of Object.values(this.views)) {
      for (const name of ["mean", "fewest", "most"]) view[name] = rowsFrom(view[name], MAP.seats.length * KINDS);
    }
  }

  get(at, field, index = 0) {
    return this.frames[at][DATA.columns[field] + index];
  }

  /** `field` is "hand" or "dev". */
  cards(at, field, seat) {
    return range(KINDS).map((kind) => this.get(at, field, seat * KINDS + kind));
  }

  /** What the move made at a position adds to a seat's cards. */
  gained(at, field, seat) {
    const before = this.cards(at, field, seat);
    return this.cards(at + 1, field, seat).map((count, kind) => count - before[kind]);
  }

  /** A seat's resources by a viewer's count. With no viewer, the true ones. */
  holding(at, seat, viewer) {
    const truth = this.cards(at, "hand", seat), view = this.views[viewer];
    const of = (name) => truth.map((count, kind) => count + view[name][at][seat * KINDS + kind] / 10);
    return view ? { mean: of("mean"), fewest: of("fewest"), most: of("most") } : { mean: truth };
  }

  /** As much of `Game.position()` as the page draws. */
  position(at, viewer) {
    const holder = (field) => (this.get(at, field) < 0 ? null : this.get(at, field));
    const seats = range(this.players.length).map((seat) => {
      const own = (field, places) => Object.keys(places).map(Number).filter((place) => this.get(at, field, place) === seat + 1);
      const devs = this.cards(at, "dev", seat), open = viewer === null || viewer === seat;
      return {
        settlements: own("settlements", MAP.vertices),
        cities: own("cities", MAP.vertices),
        roads: own("roads", MAP.edges).map((edge) => MAP.edges[edge]),
        knights: this.get(at, "knights", seat),
        ...(open ? { dev_cards: Object.fromEntries(MAP.devs.map((name, kind) => [name, devs[kind]])) } : { dev_count: sum(devs) }),
      };
    });
    return { ...this.board, robber: this.get(at, "robber"), seats, longest_road: holder("road_holder"), largest_army: holder("army_holder") };
  }

  /** The move made at a position, with as much of its outcome as a viewer saw. */
  seenMove(at, viewer) {
    const move = this.moves[at], actor = this.get(at, "actor"), saw = [null, actor, move.seat].includes(viewer);
    const secret = move.kind === "robber" || (move.kind === "discard" && this.faceDown);
    return {
      ...move, actor,
      drawn: saw ? MAP.devs[this.gained(at, "dev", actor).indexOf(1)] : null,
      changes: secret && !saw ? null : range(this.players.length).map((seat) => this.gained(at, "hand", seat)),
    };
  }

  /** Which placement or turn a position belongs to: an index into `starts`. */
  period(at) {
    return this.starts.findLastIndex((start) => start <= at);
  }

  startOf(period) {
    return this.starts[Math.max(period, 0)] ?? this.last;
  }

  /** The positions at which a period's moves are made. */
  movesOf(period) {
    const start = this.startOf(period);
    return range(this.startOf(period + 1) - start).map((offset) => start + offset);
  }

  /** A game that began at a position lacks the turns before it. */
  startOfTurn(turn) {
    return this.startOf(this.placements + Math.max(turn - this.get(0, "turn"), 0));
  }

  periodName(period) {
    if (period < this.placements) return `Placement ${2 * this.players.length - this.placements + period + 1} of ${2 * this.players.length}`;
    return `Turn ${this.get(this.startOf(period), "turn")}`;
  }

  /** In percent, by period; null without a leaf. */
  chancesOf(seat, viewer) {
    return (this.views[viewer] ?? this).chances?.[seat] ?? null;
  }

  /** Whether the move made at a position is part of a negotiation, and moves no card. */
  isTalk(at) {
    return TALK.has(this.moves[at]?.kind);
  }

  ending() {
    const winner = this.get(this.last, "winner"), turn = this.get(this.last, "turn");
    if (winner >= 0) return `${MAP.seats[winner]} won in turn ${turn}`;
    return this.over ? `nobody won by the cap of ${turn} turns` : `the record ends in turn ${turn}`;
  }
}
