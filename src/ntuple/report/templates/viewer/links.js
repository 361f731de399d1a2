// The address keeps what is on show, as in #game-8&turn=30&move=2, so a reload or a link returns to it.

const LINK_PAUSE = 120; // milliseconds. Browsers refuse a page that changes its address more often
let linkDue = null;

const keyOf = (index) => `${DATA.noun}-${DATA.noun === "game" ? DATA.entries[index].number : index + 1}`;
const linkedFields = () => ({ ...list.fields, find: part("find") });

function currentLink() {
  const values = Object.entries(linkedFields()).map(([name, field]) => [name, field.value]);
  const query = new URLSearchParams([...(view ? Object.entries(view.place()) : []), ...values].filter(([, value]) => value !== ""));
  return `#${keyOf(list.selected ?? 0)}&${query}`;
}

function writeLink() {
  if (linkDue) return;
  const written = currentLink();
  history.replaceState(null, "", written);
  linkDue = setTimeout(() => {
    linkDue = null;
    if (location.hash === written && currentLink() !== written) writeLink();
  }, LINK_PAUSE);
}

/** Returns whether the address names an entry. It may name a section of the page instead. */
function followLink() {
  const [key, ...rest] = location.hash.slice(1).split("&"), values = new URLSearchParams(rest.join("&"));
  const index = range(DATA.entries.length).find((each) => keyOf(each) === key);
  part("missing").hidden = index !== undefined || !key.startsWith(`${DATA.noun}-`);
  if (index === undefined) return false;
  for (const [name, field] of Object.entries(linkedFields())) {
    field.value = values.get(name) ?? "";
    if (field.selectedIndex < 0) field.value = "";
  }
  wanted = Object.fromEntries(values);
  list.update(index);
  part("stage").scrollIntoView({ block: "nearest" });
  return true;
}
