// The page: the server's view of the game, what the person is in the middle of choosing, and the keys.

let game = null;
let choosing = null; // the `kind` of a move that takes more than one click, and what is chosen so far
let sending = false;
let byKeyboard = false;

function choose(next) {
  choosing = next;
  drawTable();
  if (next) part(next.take || next.tile >= 0 ? "dock" : "sea").scrollIntoView({ block: "nearest" });
}

function take(view) {
  if (view.revision === game?.revision) return;
  if (view.stamp !== game?.stamp) {
    choosing = lesson = null;
    if (!editing) advice = null;
  }
  game = view;
  notice(view.trouble, view.trouble && button("retry", "Try again", () => send("/retry", {})));
  if (editing) drawMenu();
  else draw();
}

/** One at a time, so that a double click makes one move. */
async function send(path, question) {
  if (sending) return null;
  sending = true;
  const view = await ask(path, question);
  sending = false;
  if (view) {
    take(view);
    part(choosing ? "dock" : "sea").scrollIntoView({ block: "nearest" });
  }
  return view;
}

function move(actions, more = {}) {
  const fields = ({ kind, vertex, ends, tile, seat, give, take }) => ({ kind, vertex, ends, tile, seat, give, take });
  return send("/move", { stamp: game.stamp, actions: [actions].flat().map(fields), ...more });
}

function drawMenu() {
  const own = game.setAside.map(({ number, turn }) => [number, `game ${number + 1}, turn ${turn}`]);
  const others = game.elsewhere.map(({ number, turn, players }) => [~number, `another table of ${players}, turn ${turn}`]);
  const aside = [...own, ...others], resume = (key) => (key < 0 ? begin("/take-over", { number: ~key }) : begin("/go-back", { number: key }));
  const begin = async (path, question) => (await send(path, question)) && stopEditing();
  show("menu",
    button("table", "Table", stopEditing, { "aria-pressed": !editing }),
    button("editor", "Set up", () => editing || startEditing(), { "aria-pressed": editing }),
    button("new-game", "New game", () => begin("/new-game", {}), { title: "An unfinished game is kept" }),
    aside.length > 0 && choiceField("go-back", html("span", { class: "unseen" }, "Unfinished games"), [[null, "Resume"], ...aside], null, resume));
}

function drawTableMarks() {
  if (lesson !== null) return drawMarks(lessonMarks(game.lessons.costliest[lesson]));
  const target = choosing?.kind === "robber" ? [{ place: choosing, kind: "arm" }] : newsMarks();
  drawMarks(advice ? adviceMarks() : target);
}

/** When the button that had the focus has gone, the keyboard goes on from the likeliest next step. */
function keepKeyboardGoing() {
  if (!byKeyboard || document.activeElement !== document.body) return;
  const next = part("dock").querySelector(".picker button:enabled, .reply:enabled, [data-key^=victim]") ?? part("dock").querySelector(".primary:enabled");
  if (next) next.focus({ preventScroll: true });
  else focusBoard();
}

function drawTable() {
  const { position } = game, over = position.phase === "over", roll = lastRoll();
  drawPosition(lesson === null ? position : game.lessons.costliest[lesson].position);
  drawSeats();
  drawDock();
  offerPlaces(boardChoices(), game.seat);
  drawTableMarks();
  show("then", lesson !== null && `As it stood in turn ${game.lessons.costliest[lesson].turn}`);
  drawLog();
  if (over) drawLessons();
  else drawAdvice();
  for (const hex of part("island").querySelectorAll("[data-hex]")) {
    hex.classList.toggle("rolled", !over && roll?.turn === position.turn && position.tokens[hex.dataset.hex] === roll.roll);
  }
  Object.assign(part("table").dataset, { stamp: game.stamp, phase: game.legal.length || over ? position.phase : "waiting" });
  keepKeyboardGoing();
}

function draw() {
  drawMenu();
  document.body.classList.toggle("editing", editing);
  show("then");
  if (editing) drawEditor();
  else drawTable();
}

document.addEventListener("pointerdown", (event) => {
  byKeyboard = false;
  if (!event.target.closest("#v-help")) part("help").open = false;
});
document.addEventListener("keydown", (event) => {
  byKeyboard = true;
  if (!game || isTyping(event) || event.repeat) return;
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const target = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]:enabled`);
  if (target) target.click();
  else if (key === "B") focusBoard();
  else if (key === "Escape" && !editing) choose(null);
});
// The next question's button may appear under the second half of a double click.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("#v-dock .primary, #v-menu")) event.stopPropagation();
}, true);

followTable(() => game?.revision ?? "", take);
