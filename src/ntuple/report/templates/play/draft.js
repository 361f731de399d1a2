// The position in the editor, and the changes that keep its keys in step with each other.

const DRAFT_KEY = "ntuple-position";
const PIECES = ["settlements", "cities", "roads"];
let draft = null;
let earlierDrafts = [];

/** A position with every key that the editor reads, or null if it cannot be drawn. It has no seed. */
function completed(given) {
  try {
    const { seed, ...position } = structuredClone(given), isVertex = (vertex) => Number.isInteger(vertex) && vertex in MAP.vertices;
    position.seats = position.seats.map((own) => ({
      settlements: [], cities: [], roads: [], knights: 0, ...(own.cards >= 0 && own.cards !== null ? {} : { hand: {} }),
      ...(own.dev_count >= 0 && own.dev_count !== null ? {} : { dev_cards: {} }), ...own,
    }));
    const { terrain, tokens, harbours, robber, seats } = position;
    const drawable = terrain.length === MAP.hexes.length && tokens.length === terrain.length && harbours.length === MAP.harbours.length &&
      terrain.every((name) => Object.hasOwn(MAP.colours, name)) && tokens.every((token) => Number.isInteger(MAP.pips[token])) && robber in MAP.hexes &&
      seats.length >= 2 && seats.length <= MAP.seats.length &&
      seats.every((own) => [...own.settlements, ...own.cities].every(isVertex) && own.roads.every((ends) => ends.length === 2 && ends.every(isVertex)));
    if (position.offer) position.offer = { give: {}, take: {}, answers: [], ...position.offer };
    return drawable ? { played: {}, this_turn: {}, offer: null, ...position, rules: { ...game.position.rules, players: seats.length, ...position.rules } } : null;
  } catch {
    return null;
  }
}

const inSetup = () => draft.phase.startsWith("setup");

/** In the opening, the pieces tell whose move it is. */
function settleTurn() {
  const players = (draft.rules.players = draft.seats.length);
  const placed = sum(draft.seats.map((own) => own.settlements.length)) - (draft.phase === "setup_road");
  draft.mover = inSetup() ? Math.max(Math.min(placed, 2 * players - 1 - placed), 0) : Math.min(draft.mover, players - 1);
  draft.turn = inSetup() ? 0 : draft.turn - (draft.turn % players) + draft.mover;
}

function settleDiscards() {
  for (const own of draft.seats) {
    const cards = cardCount(own);
    own.to_discard = draft.phase === "discard" && cards > draft.rules.discard_limit ? Math.floor(cards / 2) : 0;
  }
}

function setPhase(phase) {
  const free = phase === "free_road", rivals = draft.seats.length - 1;
  draft.phase = phase;
  draft.this_turn = { dev_played: free, free_roads: free ? 2 : 0 };
  const answers = { answer: [], choose_partner: Array(rivals).fill("accept") }[phase];
  draft.offer = answers ? { give: { wood: 1 }, take: { brick: 1 }, ...draft.offer, answers } : null;
  settleDiscards();
}

/** What the bank held no longer tells anything of the counted hands. */
function afterCardsChanged() {
  delete draft.bank;
  settleDiscards();
}

function setKnown(own, known) {
  const cards = cardCount(own), devs = own.dev_count ?? sum(Object.values(own.dev_cards));
  for (const key of ["hand", "dev_cards", "cards", "dev_count"]) delete own[key];
  Object.assign(own, known ? { hand: {}, dev_cards: {} } : { cards, dev_count: devs });
  if (own === draft.seats[draft.mover]) for (const key of ["bought", "bought_count"]) delete draft.this_turn[key];
  afterCardsChanged();
}

function setSeatCount(players) {
  draft.seats = range(players).map((seat) => draft.seats[seat] ?? { cards: 0, dev_count: 0, knights: 0, settlements: [], cities: [], roads: [] });
  setPhase(draft.phase);
  afterCardsChanged();
}

/** A corner goes from empty to a settlement, a city and empty again. Another seat's piece becomes this one's. */
function togglePiece(seat, { vertex, ends }) {
  const isIt = (piece) => `${[piece].flat().toSorted((one, other) => one - other)}` === `${ends ?? vertex}`;
  const had = PIECES.find((field) => draft.seats[seat][field].some(isIt));
  for (const own of draft.seats) for (const field of PIECES) own[field] = own[field].filter((piece) => !isIt(piece));
  const next = had ? had === "settlements" && "cities" : ends ? "roads" : "settlements";
  if (next) draft.seats[seat][next].push(ends ?? vertex);
}

function paint({ field, value }, { tile, harbour }) {
  draft[field][tile ?? harbour] = value;
  if (value === "desert") draft.tokens[tile] = 0;
}
