// What each seat shows.

const nameOf = (seat) => (seat === game.seat ? "you" : MAP.seats[seat]);
const byKind = (counts = {}) => MAP.resources.map((name) => counts[name] ?? 0);
const cardCount = (own) => own.cards ?? sum(byKind(own.hand));
const pointsOf = (seat) => game.points[seat] + (game.position.seats[seat].dev_cards?.point ?? 0);

function seatCard(own, seat) {
  const { position, actor, winner, roadLengths, bot } = game, over = position.phase === "over", cards = cardCount(own);
  const devs = own.dev_count ?? sum(Object.values(own.dev_cards)), many = cards > position.rules.discard_limit;
  const figure = (number, words, kind, title) => html("span", { class: kind || null, title }, html("b", {}, number), ` ${words}`);
  const has = (award) => position[award] === seat;
  return html("div", { class: `player seat-${seat}${!over && actor === seat ? " acts" : ""}`, "data-seat": MAP.seats[seat] },
    html("div", { class: "who" },
      seatKey(seat), html("b", {}, capital(nameOf(seat))), seat !== game.seat && html("bdi", {}, bot),
      winner === seat && html("span", { class: "winner" }, "winner"),
      html("span", { class: "points" }, html("b", {}, pointsOf(seat)), html("small", {}, `/${position.rules.points_to_win}`))),
    html("div", { class: "figures" },
      figure(cards, cards === 1 ? "card" : "cards", many && "many", many ? "A 7 would cost half of them" : "Resource cards"),
      figure(devs, "dev", false, own.dev_cards ? devsInWords(own.dev_cards) : "Development cards, face down"),
      figure(roadLengths[seat], "road", has("longest_road") && "award", has("longest_road") ? "Longest Road: 2 points" : "Length of its longest road"),
      figure(own.knights, "army", has("largest_army") && "award", has("largest_army") ? "Largest Army: 2 points" : "Knights played")),
    over && handOf({ mean: byKind(own.hand) }));
}

function drawSeats() {
  show("seats", game.position.seats.map(seatCard));
}
