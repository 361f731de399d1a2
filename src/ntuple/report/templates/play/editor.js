// Setting up a position: its board, pieces, cards and turn.

const PHASES = {
  setup_settlement: "opening: a settlement", setup_road: "opening: its road", before_roll: "before the roll", main: "after the roll",
  robber: "moving the robber", discard: "discarding", free_road: "placing free roads", answer: "an offer is open",
  choose_partner: "choosing a partner", over: "the game is over",
};
const TOKENS = [2, 3, 4, 5, 6, 8, 9, 10, 11, 12];
const MOST_FILE_BYTES = 30000;
let editing = false;
let brush = { field: "pieces", value: 0 };
let verdict = null; // the server's on the draft, or null while it is awaited
let ownSeat = null; // to play on from

function startEditing(position) {
  editing = true;
  if (position) edit(() => (draft = completed(position)));
  else if (draft) edit(() => {});
  else startEditing(completed(JSON.parse(localStorage.getItem(DRAFT_KEY))) ?? game.position);
}

/** With `typed`, the fields stay as they are, since one of them is in use. */
function edit(change, typed = false) {
  const before = JSON.stringify(draft);
  change();
  settleTurn();
  if (before !== "null" && before !== JSON.stringify(draft)) earlierDrafts.push(before);
  advice = verdict = null;
  notice(null);
  if (typed) drawAdvice();
  else draw();
  checkDraft();
}

async function checkDraft() {
  const sent = JSON.stringify(draft);
  localStorage.setItem(DRAFT_KEY, sent);
  part("table").dataset.checked = false;
  const answer = await ask("/check", { position: draft });
  if (!answer || !editing || sent !== JSON.stringify(draft)) return;
  const { key, allowed } = answer.fault ?? {};
  if (allowed) { // an award follows from the pieces, but for a tie
    draft[key] = allowed[0];
    part("seats").querySelector(`[data-key=${key}]`).value = allowed[0] ?? "";
    return checkDraft();
  }
  verdict = answer;
  drawVerdict();
  part("table").dataset.checked = true;
}

function numberField(key, caption, holder, name, after = afterCardsChanged) {
  const set = ({ target }) => edit(() => { holder[name] = Math.max(Math.trunc(target.value) || 0, 0); after(); }, true);
  return html("label", {}, caption, html("input", { type: "number", min: 0, inputmode: "numeric", value: holder[name] ?? 0, "data-key": key, oninput: set, onfocus: ({ target }) => target.select() }));
}

/** `options` are pairs of a value and its words. */
function choiceField(key, caption, options, value, set) {
  return html("label", {}, caption, html("select", { "data-key": key, onchange: ({ target }) => set(options[target.selectedIndex][0]) },
    options.map(([each, words]) => html("option", { value: each ?? "", selected: each === value ? "" : null }, words))));
}

function checkField(key, caption, value, set) {
  return html("label", { class: "check" }, html("input", { type: "checkbox", "data-key": key, checked: value ? "" : null, onchange: ({ target }) => edit(() => set(target.checked)) }), caption);
}

const seatOptions = () => draft.seats.map((_, seat) => [seat, MAP.seats[seat]]);
const resourceFields = (key, holder, after) => html("div", { class: "fields five" }, MAP.resources.map((name) => numberField(`${key}-${name}`, name, holder, name, after)));

function seatForm(own, seat) {
  const key = MAP.seats[seat], known = Boolean(own.hand) && !(own.cards > 0), devs = { knight: "knight", point: "point", road_building: "roads", year_of_plenty: "plenty", monopoly: "mono." };
  return html("div", { class: `player seat-${seat}`, "data-fault": seat, role: "group", "aria-label": key },
    html("div", { class: "who" }, seatKey(seat), html("b", {}, capital(key)), checkField(`${key}-known`, "cards known", known, (on) => setKnown(own, on))),
    known && resourceFields(key, own.hand),
    html("div", { class: own.dev_cards ? "fields five" : "fields" },
      !known && numberField(`${key}-cards`, "cards", own, "cards"),
      own.dev_cards ? Object.entries(devs).map(([name, caption]) => numberField(`${key}-${name}`, caption, own.dev_cards, name, () => {}))
        : numberField(`${key}-devs`, "dev cards", own, "dev_count", () => {}),
      html("span", { class: own.dev_cards ? "wide" : null }, numberField(`${key}-knights`, "knights played", own, "knights", () => {}))));
}

function offerForm() {
  const { offer, mover, phase, seats } = draft, rivals = range(seats.length - 1).map((index) => [index, MAP.seats[(mover + index + 1) % seats.length]]);
  return [
    html("h3", {}, `${capital(MAP.seats[mover])} gives`), resourceFields("offer-give", offer.give, () => {}),
    html("h3", {}, "and gets"), resourceFields("offer-take", offer.take, () => {}),
    html("div", { class: "fields" }, phase === "answer"
      ? choiceField("asked", "to answer", rivals, offer.answers.length, (index) => edit(() => (offer.answers = Array(index).fill("decline"))))
      : rivals.map(([index, name]) => checkField(`accepts-${index}`, `${name} agrees`, offer.answers[index] !== "decline", (on) => (offer.answers[index] = on ? "accept" : "decline")))),
  ];
}

function turnForm() {
  const { rules, seats, this_turn: now } = draft, round = { number: Math.floor(draft.turn / seats.length) + 1 };
  const award = (key, caption) => choiceField(key, caption, [[null, "nobody"], ...seatOptions()], draft[key] ?? null, (seat) => edit(() => (draft[key] = seat)));
  const setMover = (seat) => edit(() => { draft.mover = seat; setPhase(draft.phase); });
  return html("div", { class: "player form", "data-fault": "turn" },
    html("div", { class: "fields two" },
      choiceField("phase", "moment", Object.entries(PHASES), draft.phase, (phase) => edit(() => setPhase(phase))),
      !inSetup() && [
        choiceField("mover", "whose turn", seatOptions(), draft.mover, setMover),
        numberField("round", "round", round, "number", () => (draft.turn = Math.max(round.number - 1, 0) * seats.length)),
        checkField("dev-played", "a card was played", now.dev_played, (on) => (now.dev_played = on)),
      ],
      award("longest_road", "Longest Road"), award("largest_army", "Largest Army"),
      choiceField("players", "seats", [2, 3, 4].map((count) => [count, count]), seats.length, (count) => edit(() => setSeatCount(count))),
      numberField("points", "points to win", rules, "points_to_win", () => {})),
    draft.offer && offerForm(),
    html("h3", {}, "Played so far"),
    html("div", { class: "fields" }, ["road_building", "year_of_plenty", "monopoly"].map((name) => numberField(`played-${name}`, DEV_USES[name][0], draft.played, name, () => {}))));
}

function brushes() {
  const swatch = (name) => [resourceIcon(name), name];
  const sets = {
    pieces: ["Pieces", "Choose a corner for a settlement, and again for a city; an edge for a road; a hex for the robber.", seatOptions().map(([seat, name]) => [seat, [seatKey(seat), name]])],
    terrain: ["Terrain", "Choose the hexes of this terrain.", Object.keys(MAP.colours).map((name) => [name, swatch(name)])],
    tokens: ["Numbers", "Choose the hexes with this number.", TOKENS.map((token) => [token, token])],
    harbours: ["Harbours", "Choose the harbours of this kind.", [...MAP.resources, "3:1"].map((name) => [name, swatch(name)])],
  };
  const take = (field, value) => () => { brush = { field, value }; draw(); }, [, help, values] = sets[brush.field];
  if (!values.some(([value]) => value === brush.value)) brush.value = values[0][0];
  return [
    html("div", { class: "row tabs" }, Object.entries(sets).map(([field, [name, , [[first]]]]) => button(`tool-${field}`, name, take(field, first), { "aria-pressed": field === brush.field }))),
    html("div", { class: `brushes of-${values.length}` }, values.map(([value, content]) =>
      button(`brush-${value}`, content, take(brush.field, value), { "aria-pressed": value === brush.value, style: `--colour: ${MAP.colours[value] ?? "#fff"}` }))),
    html("p", { class: "note" }, help),
  ];
}

function editorPlaces() {
  const hexWords = (tile) => `${draft.terrain[tile]} ${draft.tokens[tile] || ""}`.trim(), hexes = range(MAP.hexes.length);
  const around = (...vertices) => hexes.filter((tile) => vertices.every((vertex) => MAP.corners[tile].includes(vertex))).map(hexWords).join(", ");
  const place = (where, words, change) => ({ ...where, words, pick: () => edit(() => change(where)) });
  if (brush.field === "harbours") return draft.harbours.map((kind, harbour) => place({ harbour }, `the ${kind} harbour`, (where) => paint(brush, where)));
  if (brush.field !== "pieces") return hexes.map((tile) => place({ tile }, hexWords(tile), (where) => paint(brush, where)));
  const toggle = (where) => togglePiece(brush.value, where);
  return [
    ...Object.keys(MAP.vertices).map(Number).map((vertex) => place({ vertex, kind: "settlement" }, `the corner of ${around(vertex)}`, toggle)),
    ...Object.values(MAP.edges).map((ends) => place({ ends, kind: "road" }, `the edge of ${around(...ends)}`, toggle)),
    ...hexes.map((tile) => place({ tile, kind: "robber" }, `the robber to ${hexWords(tile)}`, () => (draft.robber = tile))),
  ];
}

function saveDraft() {
  const href = URL.createObjectURL(new Blob([JSON.stringify(draft, null, 1)], { type: "application/json" }));
  html("a", { href, download: "position.json" }).click();
  URL.revokeObjectURL(href);
}

async function openDraft({ target }) {
  const [file] = target.files, text = file?.size <= MOST_FILE_BYTES ? await file.text() : "";
  const position = await Promise.resolve(text).then(JSON.parse).catch(() => null);
  target.value = "";
  if (!position || typeof position !== "object") return notice(`${file.name} is not a position file.`);
  if (completed(position) && position.phase in PHASES) return startEditing(position);
  const answer = await ask("/check", { position });
  if (answer) notice(`${file.name} cannot be opened: ${answer.fault?.rule ?? "its board cannot be drawn"}.`);
}

/** The broken rule stands by the buttons, and its place is marked on the board or in the forms. */
function drawVerdict() {
  const { fault, actor = 0 } = verdict ?? {}, playable = verdict && !fault && draft.phase !== "over", seat = ownSeat in draft.seats ? ownSeat : actor;
  const playOn = async () => (await send("/new-game", { position: draft, seat })) && stopEditing();
  const text = !verdict ? "Checking\u2026" : fault ? `${inPlayersWords(fault.rule)}.` : playable ? `${capital(MAP.seats[actor])} acts next.` : "This game is over.";
  show("status", text);
  show("verdict",
    html("h2", { id: "v-prompt", class: fault ? "broken" : null }, text),
    html("div", { class: "row" },
      button("hint", "Advice", () => seekAdvice("/advice", { position: draft }), { off: !playable, class: "primary", shortcut: "H" }),
      button("play-on", "Play on as", playOn, { off: !playable }),
      choiceField("own-seat", html("span", { class: "unseen" }, "Your seat"), seatOptions(), seat, (each) => { ownSeat = each; drawVerdict(); })));
  const where = fault && !fault.places?.length ? `${fault.seat ?? fault.key ?? "turn"}` : null;
  for (const form of part("seats").children) form.classList.toggle("broken", form.dataset.fault === where || (where === "cards" && form.dataset.fault !== "turn"));
  drawMarks(advice ? adviceMarks() : (fault?.places ?? []).map((place) => ({ place, kind: "fault" })));
}

function stopEditing() {
  editing = false;
  setAdvice(null);
}

function drawEditor() {
  const clear = () => edit(() => {
    for (const own of draft.seats) Object.assign(own, { settlements: [], cities: [], roads: [] });
  });
  const undo = () => { edit(() => (draft = JSON.parse(earlierDrafts.pop()))); earlierDrafts.pop(); draw(); };
  const file = html("input", { type: "file", accept: ".json", hidden: "", onchange: openDraft });
  drawPosition(draft);
  offerPlaces(editorPlaces(), brush.field === "pieces" ? brush.value : 0);
  show("seats", turnForm(), draft.seats.map(seatForm));
  show("dock", brushes(), html("div", { id: "v-verdict" }),
    html("div", { class: "row aids" },
      button("undo", "Undo", undo, { off: !earlierDrafts.length, shortcut: "U" }), button("clear", "Clear pieces", clear), button("copy", "Copy the game", () => startEditing(game.position))),
    html("div", { class: "row aids" }, button("open", "Open a file", () => file.click()), button("save", "Save as a file", saveDraft), file));
  drawVerdict();
  drawAdvice();
}
