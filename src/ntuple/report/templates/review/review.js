// The costly decisions of a review: a list, and the open one on the board.

const ENTRIES = JSON.parse(document.getElementById("review-data").textContent);
const MARKS = { preferred: { kind: "arm", badge: "+" }, played: { kind: "control", badge: "P", outer: true } };
const ROLES = Object.keys(MARKS);

const anchorOf = (entry) => `#decision-${entry.decision}`;
const choiceOf = (entry, role) => entry.choices.find((choice) => choice[role]);
const badgeOf = (role) => html("i", { class: `side ${MARKS[role].kind}`, title: role === "played" ? "played" : "better" }, MARKS[role].badge);
const titleOf = ({ game, turn, seat, kind }) => `Game ${game}, ${kind === "opening" ? kind : `turn ${turn}`}, ${MAP.seats[seat]}`;
const listed = () => ENTRIES.filter(({ kind }) => [kind, ""].includes(part("kind").value));
const opened = () => listed().find((entry) => anchorOf(entry) === location.hash) ?? listed()[0];

function listRow(entry) {
  const line = (role) => html("div", { class: "line" }, badgeOf(role), choiceOf(entry, role).choice);
  return html("li", { "aria-current": entry === opened() || null },
    html("a", { href: anchorOf(entry), "data-key": entry.decision },
      html("div", { class: "head" }, html("b", {}, titleOf(entry)), signed(-100 * choiceOf(entry, "preferred").gain, 1)),
      line("played"), line("preferred")));
}

function standing({ position, seat: chooser }, own, seat) {
  const awards = [["longest_road", "Longest Road"], ["largest_army", "Largest Army"]].filter(([key]) => position[key] === seat);
  const points = own.settlements.length + 2 * own.cities.length + 2 * awards.length;
  const facts = seat === chooser ? [devsInWords(own.dev_cards)] : [plural(own.cards, "card"), plural(own.dev_count, "development card")];
  return html("div", { class: "standing" },
    seatKey(seat), html("b", {}, capital(MAP.seats[seat])), ` shows ${plural(points, "point")}`,
    html("small", {}, [...facts, `${plural(own.knights, "knight")} played`, ...awards.map(([, name]) => name)].filter(Boolean).join(" \u00b7 ")),
    seat === chooser && handOf({ mean: MAP.resources.map((name) => own.hand[name]) }));
}

function offerInWords({ offer, mover, seats }) {
  const cards = (counts) => cardsInWords(MAP.resources.map((name) => counts[name] ?? 0));
  const terms = ({ give, take }) => `${cards(give)} for ${cards(take)}`;
  const answers = offer.answers.map((answer, place) =>
    `; ${MAP.seats[(mover + 1 + place) % seats.length]} ${answer.give ? `counters with ${terms(answer)}` : `${answer}s`}`);
  return `${capital(MAP.seats[mover])} offers ${terms(offer)}${answers.join("")}.`;
}

function optionRow(choice) {
  const number = (...text) => html("td", { class: "number" }, text);
  return html("tr", {},
    html("td", {}, ROLES.filter((role) => choice[role]).map(badgeOf), capital(choice.choice)),
    number(percent(choice.search_value)), number(percent(choice.rollout_value)),
    choice.played ? number("played") : number(signed(100 * choice.gain, 1), html("small", {}, `\u00b1${(100 * choice.margin).toFixed(1)}`)));
}

function draw() {
  const entry = opened(), { position } = entry;
  show("entries", listed().map(listRow));
  reveal(part("entries"), part("entries").querySelector("[aria-current]"));
  show("title", titleOf(entry), " ", html("small", {}, [...new Set([entry.player, entry.kind, entry.stage])].filter(Boolean).join(", ")));
  drawPosition(position);
  drawMarks(ROLES.flatMap((role) => choiceOf(entry, role).actions.filter(hasPlace).map((place) => ({ place, ...MARKS[role] }))));
  show("seats", position.seats.map((own, seat) => standing(entry, own, seat)));
  show("offer", position.offer && offerInWords(position));
  show("options", entry.choices.toSorted((one, other) => other.gain - one.gain).map(optionRow));
  part("stage").dataset.entry = entry.decision;
}

for (const [kind, entries] of Map.groupBy(ENTRIES, (entry) => entry.kind)) {
  part("kind").append(html("option", { value: kind }, `${kind} (${entries.length})`));
}
part("kind").addEventListener("input", draw);
window.addEventListener("hashchange", draw);
document.addEventListener("keydown", (event) => {
  const next = listed()[listed().indexOf(opened()) + { j: 1, k: -1 }[event.key.toLowerCase()]];
  if (next && !isTyping(event)) location.replace(anchorOf(next));
});
draw();
if (location.hash === anchorOf(opened())) part("list").scrollIntoView();
