// Advice: the judge's best choices, their reasons and rollouts, and the count of the rivals' cards.

let advice = null; // the server's answer, with the choice that is `open`, and `again` to ask with rollouts

function setAdvice(next) {
  advice = next;
  draw();
}

/** An answer that comes after the position has changed is dropped. */
async function seekAdvice(path, question, rolled = false) {
  const waiting = { ...advice, waiting: true, again: () => seekAdvice(path, question, true) }, first = !advice;
  setAdvice(waiting);
  const answer = await ask(path, { ...question, rolled });
  if (advice !== waiting) return;
  setAdvice(answer && { ...answer, open: waiting.open ?? 0, again: waiting.again });
  if (answer && first) part("advice").querySelector("li").scrollIntoView({ block: "nearest" });
}

const askForHint = () => seekAdvice("/hint", { stamp: game.stamp });

/** All places of the open choice, and where each other one begins. */
function adviceMarks() {
  const { choices = [], open } = advice, marks = new Map();
  const order = [open, ...range(choices.length).filter((index) => index !== open)].filter((index) => choices[index]);
  for (const index of order) {
    for (const [step, place] of choices[index].actions.filter(hasPlace).slice(0, index === open ? Infinity : 1).entries()) {
      const mark = { place, kind: index === open ? "arm" : "control", badge: !step && index + 1, centred: ["settlement", "road"].includes(place.kind) };
      if (!marks.has(placeKey(place))) marks.set(placeKey(place), mark);
    }
  }
  return [...marks.values()].reverse();
}

function reasonsOf(index) {
  const other = Math.max(index, 1), { reasons = [] } = advice.choices[other] ?? {};
  const whose = (seat) => (seat === advice.seat && !editing ? "you" : MAP.seats[seat]);
  return reasons.length > 0 && html("table", { class: "why" },
    html("tr", {}, html("th", {}, "What differs"), [1, other + 1].map((number) => html("th", {}, `after ${number}`)), html("th", { title: "What it adds to choice 1" }, "worth")),
    reasons.map(({ seat, words, first, second, gain }) => html("tr", {},
      html("td", {}, html("b", {}, `${whose(seat)}: `), html("bdi", {}, words)), html("td", {}, first), html("td", {}, second), html("td", {}, `${signed(100 * gain, 1)}%`))));
}

function rolledOut({ value, behind: { mean, low, high } }, index) {
  const gap = `, ${signed(-100 * mean, 1)} \u00b1 ${(50 * (high - low)).toFixed(1)} against choice\u00a01`;
  return html("small", { class: "rolled" }, `rollouts ${percent(value)}`, index > 0 && gap);
}

function choiceRow({ actions, words, value, rolled }, index) {
  const open = index === advice.open, [first] = actions, single = first.kind === "discard" || actions.length === 1;
  return html("li", { class: open ? "arm" : "control" },
    button(`choice-${index}`, [
      html("i", { class: `side ${open ? "arm" : "control"}` }, index + 1),
      html("span", {}, capital(first.kind === "discard" ? `discard ${actions.map(({ give }) => give).join(", ")}` : words), rolled && rolledOut(rolled, index)),
      html("b", { title: "The chance to win, by the search" }, percent(value)),
    ], () => { advice.open = index; draw(); }, { "aria-expanded": open }),
    open && first.kind === "offer" && html("p", { class: "note" }, "Its chance is the one that remains if nobody agrees."),
    open && reasonsOf(index),
    open && !editing && button("follow", single ? "Play this" : "Play its first step", () => move(first.kind === "discard" ? actions : first)));
}

function countedHands() {
  return advice.hands.map((hand, seat) => seat !== advice.seat && html("div", { class: "count", "data-seat": MAP.seats[seat] },
    html("span", {}, seatKey(seat), capital(MAP.seats[seat]), hand.points > 0 && html("small", {}, ` may hide ~${hand.points.toFixed(1)} points`)), handOf(hand, true)));
}

function drawAdvice() {
  part("board").classList.toggle("advised", Boolean(advice?.choices));
  if (!advice?.choices) return show("advice", advice && html("p", { class: "note" }, "Thinking\u2026"));
  const { choices, waiting, seat } = advice;
  show("advice",
    html("h2", {}, `Best choices${editing ? ` for ${MAP.seats[seat]}` : ""}`, html("small", {}, "chance to win")),
    html("ol", { class: "choices" }, choices.map(choiceRow)),
    !choices[0].rolled && html("div", { class: "row" }, button("rollouts", waiting ? "Rolling out\u2026" : "Check by rollouts", advice.again, { off: waiting })),
    html("h2", {}, "Their cards, as counted", html("small", {}, "~ is a guess")),
    countedHands());
}
