// Talking to the server. It holds the game, so any number of pages show the same one.

const RETRY_PAUSE = 1000; // milliseconds
const AWAY = "The server does not answer. Start ntuple play again, and this game goes on.";

function notice(text, ...more) {
  part("notice").hidden = !text;
  show("notice", text, more);
}

/** The server's answer, or null once the page has said why there is none. */
async function ask(path, question) {
  try {
    const response = await fetch(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(question) });
    const answer = await response.json();
    if (response.ok) return answer;
    notice(inPlayersWords(answer.error));
  } catch {
    notice(AWAY);
  }
  return null;
}

/** The server names seats and places by number, and the page marks the places. */
function inPlayersWords(text) {
  return capital(text.replace(/\bseat ([0-3])\b(?! to)/g, (_, seat) => MAP.seats[seat])
    .replace(/\bvertex \d+(?!, which)/g, "the marked corner").replace(/the (road|edge) \[\d+, \d+\]/g, "the marked $1"));
}

/** Hands `take` each new view of the table. A hidden page asks for none, since a browser has few connections. */
async function followTable(known, take) {
  for (let away = false; ;) {
    if (document.hidden && known()) await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
    const asked = known();
    let view;
    try {
      const response = await fetch(`/table?after=${away ? "" : asked}`);
      view = response.ok ? await response.json() : null;
    } catch {
      view = null;
    }
    if (!view || away) notice(view ? null : AWAY);
    away = !view;
    // If the answer to a move came first, this view may be the older one.
    if (view && asked === known()) take(view);
    if (away) await new Promise((wake) => setTimeout(wake, RETRY_PAUSE));
  }
}
