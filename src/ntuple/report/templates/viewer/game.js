// A game, unpacked from what `viewer/packs.py` wrote. A position is an index: so many moves are made.

const KINDS = DATA.resources.length;
const TALK = new Set(["offer", "accept", "decline", "counter", "withdraw"]);

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const pack = await new Response(stream).json();
  return { ...pack, games: pack.games.map((game) => new Game(game, pack.moves)) };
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
  constructor(packed, moves) {
    Object.assign(this, packed);
    this.moves = packed.moves.map((number) => moves[number]);
    this.frames = rowsFrom(packed.frames, DATA.columns.end);
    this.last = this.moves.length;
    for (const view of Object.values(this.views)) view.errors = rowsFrom(view.errors, DATA.seats.length * KINDS);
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

  /** The mean holding by a viewer's count. With no viewer, the true one. */
  expected(at, seat, viewer) {
    const errors = this.views[viewer]?.errors[at];
    return this.cards(at, "hand", seat).map((count, kind) => count + (errors?.[seat * KINDS + kind] ?? 0) / 10);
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

  periodName(period) {
    const placements = 2 * this.players.length;
    if (period < placements) return `Placement ${period + 1} of ${placements}`;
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
    if (winner >= 0) return `${DATA.seats[winner]} won in turn ${turn}`;
    return this.over ? `nobody won by the cap of ${turn} turns` : `the record ends in turn ${turn}`;
  }
}
