// Cards and moves, as one seat saw them: in words and as small pictures.

const DEV_NOUNS = {
  knight: "knight", point: "point card", road_building: "Road Building card",
  year_of_plenty: "Year of Plenty card", monopoly: "Monopoly card",
};

/** Such as "2 wheat and 1 ore", from counts by kind. Counts below 0 are left out. */
function cardsInWords(counts) {
  return counts.flatMap((count, kind) => (count > 0 ? [`${count} ${MAP.resources[kind]}`] : [])).join(" and ");
}

function devsInWords(counts) {
  return Object.entries(counts).flatMap(([name, count]) => (count > 0 ? [plural(count, DEV_NOUNS[name])] : [])).join(", ");
}

const resourceIcon = (name) => svg("svg", { viewBox: "-23 -23 46 46", class: "resource", "aria-hidden": true }, icon(name, [0, 0], 1));

/** By kind, the `mean`, `fewest` and `most` cards. A hand that is `counted` is not open to the viewer. */
function handOf({ mean, fewest = mean, most = mean }, counted = false) {
  return html("div", { class: counted ? "hand counted" : "hand" }, MAP.resources.map((name, kind) => {
    const sure = fewest[kind] === most[kind], count = sure ? `${fewest[kind]}` : `~${mean[kind].toFixed(1)}`;
    return html("span", {
      class: `card${most[kind] ? "" : " none"}${sure ? "" : " guess"}`,
      style: `--colour: ${MAP.colours[name]}`,
      title: sure ? `${count} ${name}` : `a guess: from ${fewest[kind]} to ${most[kind]} ${name}`,
    }, html("b", {}, count), name);
  }));
}

/** What a seat has besides its resources. Of its development cards, `dev_cards` or only `dev_count` is known. */
function factsOf(position, seat, roadLength) {
  const own = position.seats[seat], holds = (award, words) => (position[award] === seat ? ` (${words})` : "");
  const held = own.dev_cards ? devsInWords(own.dev_cards) : own.dev_count > 0 && plural(own.dev_count, "unseen card");
  return [
    `road ${roadLength}${holds("longest_road", "Longest Road")}`,
    `${plural(own.knights, "knight")} played${holds("largest_army", "Largest Army")}`,
    ...(held ? [`holds ${held}`] : []),
  ].join(" \u00b7 ");
}

/**
 * A move that was made, as its words and its outcome. Beside the fields of its action it has `actor`, `roll`, the
 * development card that was `drawn`, and `changes` to each seat's resources. What the viewer did not see is null.
 */
function told({ kind, words, actor, seat, roll, drawn, changes, cards = 1 }, nameOf = (each) => MAP.seats[each]) {
  const got = (each) => cardsInWords(changes[each]), paid = (each) => cardsInWords(changes[each].map((count) => -count));
  const list = (cards, tell) => range(changes.length).filter(cards).map(tell).join("; ");
  switch (kind) {
    case "roll": return [`roll ${roll}`, list(got, (each) => `${got(each)} to ${nameOf(each)}`)];
    case "robber": return [words, seat === undefined ? "" : `took ${changes ? got(actor) : "a card"}`];
    case "buy_dev": return [words, drawn ? `drew a ${DEV_NOUNS[drawn]}` : ""];
    case "discard": return [changes ? `discard ${paid(actor)}` : `discard ${plural(cards, "card")}`, ""];
    case "confirm": return [words, `gave ${paid(actor)} for ${got(actor)}`];
    case "monopoly": return [words, list(paid, (each) => `${paid(each)} from ${nameOf(each)}`) || "nobody had any"];
    case "settlement": return [words, got(actor) && `got ${got(actor)}`];
    default: return [words, ""];
  }
}
