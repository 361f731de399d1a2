// The log: the moves of the turn that is on the board, or those of the game that a search finds.
// The marked row is the last thing that happened. A move that is still to come shows no outcome.

/** Whether a text holds a phrase. A number is found only whole. */
function holdsPhrase(text, phrase) {
  const escaped = phrase.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, " ");
  return new RegExp(escaped.replace(/^\d/, "(?<!\\d)$&").replace(/\d$/, "$&(?!\\d)"), "i").test(text);
}

/** Whether the log leaves out the move made at a position. A departure is always shown. */
function isSkipped({ pack, game }, at) {
  return !part("talk").checked && game.isTalk(at) && at !== pack.departure?.at;
}

function logRow(view, leadsTo, marked, ...children) {
  return html("li", {
    class: leadsTo <= view.at ? "made" : null, "aria-current": marked ? "step" : null,
    tabindex: 0, "data-key": `row-${leadsTo}`, onclick: () => view.go(leadsTo),
  }, children);
}

function moveRow(view, made, marked, prefix = "") {
  const { pack, game, viewer } = view, move = game.seenMove(made, viewer), secret = move.kind === "discard" && !move.changes;
  const [words, outcome] = made < view.at || prefix || secret ? told(move) : [move.words, ""];
  return logRow(view, made + 1, marked,
    seatKey(move.actor),
    html("span", {},
      made === pack.departure?.at && sideBadge(view.side),
      `${prefix}${MAP.seats[move.actor]}: ${words}`, outcome && html("small", {}, ` \u2013 ${outcome}`)));
}

function turnRows(view) {
  const { game, at } = view, period = game.period(Math.min(at, game.last - 1)), start = game.startOf(period);
  const moves = game.movesOf(period).filter((made) => !isSkipped(view, made)), latest = moves.findLast((made) => made < at);
  return [
    logRow(view, start, latest === undefined, `${game.periodName(period)} begins: ${MAP.seats[game.get(start, "mover")]} to move`),
    moves.map((made) => moveRow(view, made, made === latest)),
    at === game.last && html("li", { class: "made" }, html("b", {}, `${capital(game.ending())}.`)),
  ];
}

function foundRows(view, phrase) {
  const { game, viewer, at } = view, prefix = (made) => `${game.periodName(game.period(made))}, `;
  const text = (made) => `${prefix(made)}${MAP.seats[game.get(made, "actor")]}: ${told(game.seenMove(made, viewer)).join(" ")}`;
  const found = range(game.last).filter((made) => !isSkipped(view, made) && holdsPhrase(text(made), phrase));
  return found.length ? found.map((made) => moveRow(view, made, made === at - 1, prefix(made))) : html("li", {}, "No move of this game reads so.");
}

function drawMoves(view) {
  const phrase = part("find").value.trim();
  show("moves", phrase ? foundRows(view, phrase) : turnRows(view));
  const marked = part("moves").querySelector("[aria-current]");
  for (const row of [marked?.nextElementSibling, marked]) if (row) reveal(part("moves"), row);
}
