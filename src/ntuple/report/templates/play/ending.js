// The end of a game, and the tutor's list of the decisions that cost most.

let lesson = null; // the index of the one that is on the board

function ending() {
  const { winner, position, run, takenBack } = game;
  return [
    winner === null ? `Nobody won in ${position.turn} turns.` : `${capital(nameOf(winner))} won, with ${pointsOf(winner)} points.`,
    html("p", { class: "note" },
      takenBack > 0 && `You took back ${plural(takenBack, "move")}. `,
      run ? ["To step through the game: ", html("code", {}, `ntuple view data=${run.slice(0, 8)}`)] : "Storing the game\u2026"),
    html("div", { class: "row" }, button("again", "Play again", () => send("/new-game", {}), { class: "primary" })),
  ];
}

const sidesOf = ({ choices }) => [choices.find(({ played }) => played), choices.find(({ preferred }) => preferred)];

function lessonMarks(decision) {
  const [played, better] = sidesOf(decision);
  const marks = ({ actions }, kind, badge) => actions.filter(hasPlace).map((place) => ({ place, kind, badge, outer: kind === "control" }));
  return [...marks(played, "control", "?"), ...marks(better, "arm", "!")];
}

function lessonRow(decision, index) {
  const { turn, kind, position } = decision, [played, better] = sidesOf(decision), { offer, mover } = position;
  const line = (side, letter, words) => html("span", { class: "line" }, html("i", { class: `side ${side}`, "aria-hidden": true }, letter), html("span", {}, words));
  const open = index === lesson;
  return html("li", { class: open ? "arm" : "control" },
    button(`lesson-${index}`, html("span", {},
      html("span", { class: "line" }, html("b", {}, kind === "opening" ? "The opening" : `Turn ${turn}`),
        html("span", { class: "loss", title: "The loss in your chance to win, with its 95% interval" }, html("b", {}, `${signed(-100 * better.gain, 1)}%`), html("small", {}, ` \u00b1 ${(100 * better.margin).toFixed(1)}`))),
      offer && html("small", { class: "line" }, `${capital(nameOf(mover))} offered ${cardsInWords(byKind(offer.give))} for ${cardsInWords(byKind(offer.take))}.`),
      line("control", "?", `You: ${played.choice}`), line("arm", "!", `Better: ${better.choice}`)),
    () => { lesson = open ? null : index; draw(); part("sea").scrollIntoView({ block: "nearest" }); }, { "aria-expanded": open }),
    open && handOf({ mean: byKind(position.seats[game.seat].hand) }),
    open && button("study", "Open in the editor", () => startEditing(position)));
}

function drawLessons() {
  const { lessons, trouble } = game;
  show("advice",
    html("h2", {}, "Your costliest decisions"),
    !lessons && !trouble && html("p", { class: "note" }, "The tutor is rolling out your decisions\u2026"),
    lessons && [
      html("p", { class: "note", id: "v-lessons" },
        `By rollouts from what you knew, your ${plural(lessons.decisions, "decision")} cost you ${percent(lessons.loss.mean)} of a win in all `,
        `(${percent(lessons.loss.low)} to ${percent(lessons.loss.high)}).`, lessons.costliest.length > 0 && " Choose one to see it on the board."),
      html("ol", { class: "choices" }, lessons.costliest.map(lessonRow)),
    ]);
}
