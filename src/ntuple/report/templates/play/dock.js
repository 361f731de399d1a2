// The person's cards, what the game asks of them, and the buttons that answer it.

const COSTS = {
  road: ["wood", "brick"], settlement: ["wood", "brick", "sheep", "wheat"],
  city: ["wheat", "wheat", "ore", "ore", "ore"], buy_dev: ["sheep", "wheat", "ore"],
};
const STOCK = { road: ["roads", 15], settlement: ["settlements", 5], city: ["cities", 4] };
const DEV_USES = {
  knight: ["Knight", "Move the robber, and rob a rival"], road_building: ["Road Building", "Place two free roads"],
  year_of_plenty: ["Year of Plenty", "Take two cards from the bank"], monopoly: ["Monopoly", "Take all of one resource from your rivals"],
  point: ["Victory point", "It counts by itself, and stays hidden until you win"],
};

const legal = (kind) => game.legal.filter((action) => action.kind === kind);
const plain = (kind, words, more) => button(kind, words, () => move({ kind }), { off: !legal(kind).length, ...more });
const lastRoll = () => game.log.findLast(({ kind }) => kind === "roll");

/** With what has come and gone since the person's last move. */
function ownHand() {
  const hand = myHand(), changes = news().map((each) => each.changes?.[game.seat] ?? noCards());
  return html("div", { class: "own" }, MAP.resources.map((name, kind) => {
    const change = sum(changes.map((counts) => counts[kind]));
    return html("span", { class: hand[kind] ? null : "none", style: `--colour: ${MAP.colours[name]}`, "data-card": name },
      html("span", {}, resourceIcon(name), html("b", {}, hand[kind])), name,
      change !== 0 && html("i", { class: change > 0 ? "up" : "down", title: "Since your last move" }, signed(change, 0)));
  }));
}

function devCards() {
  const { seats, this_turn: now, mover } = game.position, held = seats[game.seat].dev_cards;
  const card = ([kind, [name, use]]) => {
    const off = !legal(kind).length, fresh = mover === game.seat && now.bought?.[kind] === held[kind] && kind !== "point";
    const play = () => (["monopoly", "year_of_plenty"].includes(kind) ? choose({ kind, take: noCards() }) : move({ kind }));
    return button(kind, [name, held[kind] > 1 && ` \u00d7${held[kind]}`, fresh && html("small", {}, " next turn")], play, { off, title: use, class: "dev" });
  };
  const cards = Object.entries(DEV_USES).filter(([kind]) => held[kind]).map(card);
  return cards.length > 0 && html("div", { class: "row devs" }, cards);
}

function purchase(kind, name) {
  const [field, stock] = STOCK[kind] ?? [], left = field ? stock - game.position.seats[game.seat][field].length : game.deck;
  const cost = html("span", { class: "cost" }, COSTS[kind].map((each) => html("i", { style: `--colour: ${MAP.colours[each]}` }, resourceIcon(each))));
  const more = { off: !legal(kind).length, title: `Costs ${COSTS[kind].join(", ")}. ${left} left`, class: "buy" };
  if (!field) return button(kind, [name, cost], () => move({ kind }), { ...more, shortcut: "D" });
  const narrow = (event) => {
    choose(choosing?.kind === kind ? null : { kind });
    if (!event.detail) focusBoard();
  };
  return button(kind, [name, cost], narrow, { ...more, "aria-pressed": choosing?.kind === kind });
}

/** They keep their places through a turn, and while the bots play. */
function turnButtons(last) {
  const trade = () => choose({ kind: "trade", give: noCards(), take: noCards() });
  return [
    html("div", { class: "purchases" }, purchase("road", "Road"), purchase("settlement", "Settlement"), purchase("city", "City"), purchase("buy_dev", "Card")),
    html("div", { class: "row halves" }, button("trade", "Trade", trade, { shortcut: "T", off: !sum(myHand()) || !legal("end_turn").length }), last),
  ];
}

const rollButton = () => plain("roll", "Roll the dice", { shortcut: "R", class: "primary" });

function mainTurn() {
  const roll = lastRoll(), rolled = roll?.turn === game.position.turn ? `You rolled ${roll.roll}. ` : "";
  const asked = choosing ? `Choose a place for your ${choosing.kind}.` : game.legal.some(hasPlace) ? "Build on a marked place, trade, or end." : "Trade, or end the turn.";
  return [rolled + asked, turnButtons(plain("end_turn", "End turn", { shortcut: "E", class: "primary" }))];
}

const termsOf = (give, take) => html("span", { class: "terms" }, html("span", {}, "You give ", chips(byKind(give))), html("span", {}, "and get ", chips(byKind(take))));

function answering() {
  const { offer, mover } = game.position;
  const counter = () => choose({ kind: "trade", give: byKind(offer.take), take: byKind(offer.give), counters: true });
  return [`${capital(nameOf(mover))} offers you a trade.`, termsOf(offer.take, offer.give),
    html("div", { class: "row" },
      plain("accept", "Accept", { shortcut: "A" }), button("counter", "Counter", counter, { shortcut: "C" }), plain("decline", "Decline", { shortcut: "N", class: "primary" })),
    html("div", { class: "row" }, button("decline-all", "Decline all until my turn", () => move({ kind: "decline" }, { declining: true }), { shortcut: "X" }))];
}

function choosingPartner() {
  const { offer, seats } = game.position;
  const reply = (answer, index) => {
    const seat = (game.seat + index + 1) % seats.length, action = legal("confirm").find((each) => each.seat === seat);
    const terms = answer === "accept" ? termsOf(offer.give, offer.take) : answer !== "decline" && termsOf(answer.take, answer.give);
    const says = answer === "accept" ? "accepts" : terms ? `counters${action ? "" : ", but you cannot pay"}` : "declines";
    return button(`partner-${seat}`, [html("span", {}, seatKey(seat), html("b", {}, capital(nameOf(seat))), ` ${says}`), terms], () => move(action), { off: !action, class: "reply" });
  };
  return ["Choose whom to trade with.", offer.answers.map(reply), html("div", { class: "row" }, plain("withdraw", "No trade"))];
}

function robbing() {
  if (!choosing) return [`${game.log.at(-1)?.kind === "knight" ? "" : "A 7. "}Move the robber to a marked hex.`];
  const victim = (action) => button(`victim-${action.seat}`,
    [seatKey(action.seat), capital(nameOf(action.seat)), html("small", {}, ` ${plural(cardCount(game.position.seats[action.seat]), "card")}`)], () => move(action));
  return ["Whom do you rob?", html("div", { class: "row" }, legal("robber").filter(({ tile }) => tile === choosing.tile).map(victim), cancel())];
}

function robbed() {
  const losses = news().filter(({ kind, actor, changes }) => ["robber", "monopoly"].includes(kind) && actor !== game.seat && changes?.[game.seat].some(Boolean));
  return losses.map(({ actor, changes }) => ` ${capital(nameOf(actor))} took ${cardsInWords(changes[game.seat].map((count) => -count))} from you.`).join("");
}

/** The question, and then what answers it. */
function task() {
  const { phase, seats, this_turn: now } = game.position, own = seats[game.seat];
  if (phase === "over") return ending();
  if (!game.legal.length) return [game.trouble ? "The game has stopped." : "The others are playing\u2026", !phase.startsWith("setup") && turnButtons(rollButton())];
  if (choosing?.kind === "trade") return [choosing.counters ? "Name your own terms." : "Choose the cards of your trade.", tradePicker(choosing)];
  if (choosing?.take) return [`${DEV_USES[choosing.kind][1]}.`, takingPicker(choosing)];
  switch (phase) {
    case "setup_settlement":
      return [own.settlements.length ? "Place your second settlement. It pays your first cards." : `You are ${MAP.seats[game.seat]}. Place your first settlement on a marked corner.`];
    case "setup_road": return ["Place a road beside it."];
    case "free_road": return [`Place ${now.free_roads > 1 ? "two free roads" : "a free road"}.`];
    case "before_roll": return [`Your turn.${robbed()}`, turnButtons(rollButton())];
    case "discard": return [`A 7: discard ${own.to_discard} of your ${cardCount(own)} cards.`, discardPicker(choosing ??= { kind: "discard", give: noCards() })];
    case "robber": return robbing();
    case "answer": return answering();
    case "choose_partner": return choosingPartner();
    default: return mainTurn();
  }
}

/** If the person's last offer has just failed, that is said first. */
function refusal() {
  const talk = game.log.slice(-game.position.seats.length);
  return talk[0]?.kind === "offer" && talk[0].actor === game.seat && !choosing && talk.slice(1).every(({ kind }) => kind === "decline") && game.position.phase === "main";
}

function drawDock() {
  const [question, ...answers] = task(), over = game.position.phase === "over";
  const prompt = refusal() ? "Nobody took your offer." : question;
  if (part("status").textContent !== prompt) show("status", prompt);
  show("dock",
    !over && ownHand(),
    html("h2", { id: "v-prompt" }, prompt), answers,
    !over && !choosing?.take && devCards(),
    !over && html("div", { class: "row aids" },
      button("hint", advice ? "Hide the hint" : "Hint", () => (advice ? setAdvice(null) : askForHint()), { shortcut: "H", off: !game.legal.length }),
      button("take-back", "Take back", () => send("/take-back", { stamp: game.stamp }), { shortcut: "U", off: !game.canTakeBack })));
}

/** The robber's victim is asked for only if there are several. */
function boardChoices() {
  const open = game.legal.filter((action) => hasPlace(action) && (!choosing || choosing.kind === action.kind));
  return [...Map.groupBy(open, placeKey).values()].map(([action, another]) => ({
    ...action, weighty: !another,
    words: another ? action.words.replace(/ and rob \w+$/, "") : action.words,
    pick: () => (another ? choose({ kind: "robber", tile: action.tile }) : move(action)),
  }));
}
