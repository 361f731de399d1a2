// What has happened, by turn. All since the person's last move is set apart, here and on the board.

const RECENT_TURNS = 8;
let wholeLog = false;

const news = () => game.log.slice(game.read);
const newsMarks = () => news().filter((move, index, all) => hasPlace(move) && move.actor !== game.seat && (move.kind !== "robber" || !all.slice(index + 1).some(({ kind }) => kind === "robber")))
  .map((place) => ({ place, kind: "fresh" }));

/** A seat's discards of one 7 read as one move, and so do an offer and its refusals. */
function joinedMoves(moves) {
  const joined = [];
  for (const move of moves) {
    const last = joined.at(-1);
    const offer = move.kind === "decline" && joined.findLast(({ kind }) => kind === "offer");
    if (offer) offer.declined.push(move.actor);
    else if (move.kind !== "discard" || last?.kind !== "discard" || last.actor !== move.actor) joined.push({ ...move, cards: 1, declined: [] });
    else {
      last.cards += 1;
      last.changes &&= last.changes.map((counts, seat) => counts.map((count, kind) => count + move.changes[seat][kind]));
    }
  }
  return joined;
}

function payouts({ roll, changes }) {
  const paid = changes.map((counts, seat) => sum(counts) > 0 && html("span", { class: "paid" }, html(seat === game.seat ? "b" : "span", {}, nameOf(seat)), " ", chips(counts, false)));
  return paid.some(Boolean) ? paid : roll === 7 ? "the robber moves" : "pays nobody";
}

function logLine(move) {
  const { declined, roll } = move, mine = move.actor !== game.seat && !roll && move.changes?.[game.seat].some(Boolean);
  const refusals = declined.length > 0 && `${declined.length > 1 && declined.length === game.points.length - 1 ? "all" : declined.map(nameOf).join(" and ")} declined`;
  const [words, outcome] = refusals ? [move.words, refusals] : told(move, nameOf);
  if (roll) return html("li", { class: "roll" }, html("b", { class: "dice", title: "The roll", "aria-label": words }, roll), payouts(move));
  const pointing = hasPlace(move) && {
    onpointerenter: () => drawMarks([{ place: move, kind: "arm" }]), onpointerleave: drawTableMarks,
  };
  return html("li", { class: mine ? "concerns" : null, ...pointing },
    move.actor !== move.mover && `${nameOf(move.actor)}: `, words, outcome && html("small", {}, ` \u2013 ${outcome}`));
}

function drawLog() {
  const drawn = `${game.stamp} ${wholeLog}`;
  if (part("log").dataset.drawn === drawn) return;
  part("log").dataset.drawn = drawn;
  const moves = game.log.map((move, index) => ({ ...move, fresh: index >= game.read && move.mover !== game.seat }));
  const turns = [...Map.groupBy(moves, ({ turn }) => turn).values()].reverse(), shown = wholeLog ? turns : turns.slice(0, RECENT_TURNS);
  show("log",
    shown.map((own) => {
      const [{ mover, turn }] = own, fresh = own.some((move) => move.fresh);
      return html("div", { class: `turn seat-${mover}${fresh ? " fresh" : ""}` },
        html("h3", {}, seatKey(mover), capital(nameOf(mover)), html("small", {}, turn < 0 ? "opening" : `turn ${turn}`, fresh && " \u00b7 new")),
        html("ol", {}, joinedMoves(own.filter(({ kind }) => kind !== "end_turn")).map(logLine)));
    }),
    shown.length < turns.length && button("earlier", "Earlier turns", () => { wholeLog = true; drawLog(); }),
    !turns.length && html("p", { class: "note" }, "The moves will be listed here, the latest turn first."));
}
