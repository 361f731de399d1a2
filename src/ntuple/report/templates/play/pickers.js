// Choosing cards: for a trade, a discard, a Year of Plenty or a Monopoly.

/** `more` may hold a `shortcut`, whether it is `off`, and any attribute. */
function button(key, content, act, { shortcut, off, ...more } = {}) {
  const title = [more.title, shortcut && `Key: ${shortcut}`].filter(Boolean).join(". ") || null;
  return html("button", { "data-key": key, "aria-keyshortcuts": shortcut, disabled: off ? "" : null, onclick: act, ...more, title }, content);
}

const namesOf = (counts) => MAP.resources.flatMap((name, kind) => Array(counts[kind]).fill(name));
const noCards = () => MAP.resources.map(() => 0);
const chips = (counts, named = true) => html("span", { class: "chips" }, MAP.resources.map((name, kind) => counts[kind] > 0 &&
  html("span", { class: "chip", style: `--colour: ${MAP.colours[name]}`, title: name }, resourceIcon(name), counts[kind], html("span", { class: named ? null : "unseen" }, ` ${name}`))));

/** A column for each resource, which changes `counts` in place. `allows(kind)` says whether one more may be added. */
function cardPicker(key, heading, counts, allows) {
  const change = (kind, step) => () => { counts[kind] += step; drawTable(); };
  return html("div", { class: "picker", role: "group", "aria-label": heading },
    html("h3", {}, heading),
    MAP.resources.map((name, kind) => html("div", { class: counts[kind] ? "some" : null, style: `--colour: ${MAP.colours[name]}` },
      button(`${key}-${name}`, [resourceIcon(name), html("b", {}, counts[kind] || "+")], change(kind, 1), { off: !allows(kind), "aria-label": `${heading}: one more ${name}`, title: name }),
      button(`${key}-less-${name}`, "\u2212", change(kind, -1), { off: !counts[kind], "aria-label": `${heading}: one ${name} less`, class: "less" }))));
}

const myHand = () => byKind(game.position.seats[game.seat].hand);
const inBank = (kind) => game.position.bank[MAP.resources[kind]] ?? Infinity;
const cancel = () => button("cancel", "Cancel", () => choose(null), { shortcut: "Escape" });

function tradePicker({ give, take, counters }) {
  const hand = myHand(), terms = { give: namesOf(give), take: namesOf(take) }, whole = sum(give) > 0 && sum(take) > 0;
  const lots = give.map((count, kind) => count / game.rates[kind]);
  const bankable = whole && lots.every(Number.isInteger) && sum(lots) === sum(take) && take.every((count, kind) => count <= inBank(kind));
  const { offer, rules } = game.position, same = counters && `${byKind(offer.take)}/${byKind(offer.give)}` === `${give}/${take}`;
  const usual = Math.max(...game.rates), better = MAP.resources.flatMap((name, kind) => (game.rates[kind] < usual ? [`${name} ${game.rates[kind]}:1`] : []));
  return [
    cardPicker("give", "You give", give, (kind) => give[kind] < hand[kind] && !take[kind]),
    cardPicker("take", "You get", take, (kind) => take[kind] < 19 && !give[kind]),
    html("div", { class: "row" },
      counters
        ? button("send", "Send", () => move({ kind: "counter", ...terms }), { off: !whole || same, class: "primary" })
        : [
          button("bank", ["Bank ", html("small", {}, [`${usual}:1`, ...better].join(", "))], () => move({ kind: "bank_trade", ...terms }), { off: !bankable, class: "primary" }),
          rules.trading && button("offer", "Offer to all", () => move({ kind: "offer", ...terms }), { off: !whole, class: bankable ? null : "primary" }),
        ],
      cancel()),
  ];
}

function discardPicker({ give }) {
  const hand = myHand(), due = game.position.seats[game.seat].to_discard;
  const discard = () => move(namesOf(give).map((name) => ({ kind: "discard", give: [name] })));
  return [
    cardPicker("give", "To the bank", give, (kind) => give[kind] < hand[kind] && sum(give) < due),
    html("div", { class: "row" }, button("discard", sum(give) < due ? `Choose ${due - sum(give)} more` : `Discard ${cardsInWords(give)}`, discard, { off: sum(give) < due, class: "primary" })),
  ];
}

/** For a Year of Plenty or a Monopoly: the cards must grow into those of a legal action. */
function takingPicker({ kind, take }) {
  const ways = legal(kind).map((action) => ({ action, counts: MAP.resources.map((name) => (action.take ?? []).filter((each) => each === name).length) }));
  const open = ways.filter(({ counts }) => take.every((count, each) => count <= counts[each])), done = open.find(({ counts }) => sum(counts) === sum(take));
  return [
    cardPicker("take", "You take", take, (each) => open.some(({ counts }) => counts[each] > take[each])),
    html("div", { class: "row" }, button("send", "Play the card", () => move(done.action), { off: !done, class: "primary" }), cancel()),
  ];
}
