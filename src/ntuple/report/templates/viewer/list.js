// The list of entries, with its filters and its order.

/** How the list shows the number that it is sorted by. The leaf's figures read every seat's cards. */
const FIGURES = {
  "Value change": (change) => html("span", { class: "by-the-leaf", title: "The arm's value less the control's" }, `value ${signed(100 * change, 1)}%`),
  Gain: (gain) => html("span", { title: "The arm's wins less the control's, with luck subtracted" }, `gain ${signed(gain, 3)}`),
};

class List {
  /** `open` is given the index of an entry, or undefined if none passes the filters. */
  constructor(open) {
    this.open = open;
    this.rows = DATA.entries.map((entry, index) => this.row(entry, index));
    this.filters = Object.keys(DATA.entries[0].facets).map((name) => this.filter(name));
    const orders = Object.keys(DATA.entries[0].orders).flatMap((name) => [
      html("option", { value: `+${name}` }, `${name}, lowest first`),
      html("option", { value: `-${name}` }, `${name}, highest first`),
    ]);
    part("order").append(...orders);
    show("filters", this.filters.map((filter) => html("label", {}, filter.name, filter)));
    part("list").addEventListener("input", () => this.update());
    part("clear").addEventListener("click", () => this.only());
  }

  row({ title, note, lines }, index) {
    return html("li", { "data-entry": index, tabindex: -1, onclick: () => this.select(index) },
      html("b", {}, title),
      lines.map((words, side) => html("div", { class: "line" }, sideBadge(side), words)),
      html("div", { class: "foot" }, html("small", {}, note), html("span", { class: "figure" })));
  }

  filter(name) {
    const groups = Map.groupBy(DATA.entries, (entry) => entry.facets[name]);
    const values = [...groups.keys()].sort((one, other) => groups.get(other).length - groups.get(one).length);
    return html("select", { name },
      html("option", { value: "" }, "any"),
      values.map((value) => html("option", { value }, `${value} (${groups.get(value).length})`)));
  }

  /** The fields that a link keeps, by name. */
  get fields() {
    return { ...Object.fromEntries(this.filters.map((filter) => [filter.name, filter])), order: part("order"), search: part("search") };
  }

  /** Drops every filter but this one. */
  only(name, value) {
    part("search").value = "";
    for (const filter of this.filters) filter.value = filter.name === name ? value : "";
    this.update();
  }

  /** A number alone is that of a game, or a departure's seed. */
  passes({ number, title, note, moves, facets }) {
    const text = part("search").value.trim();
    return this.filters.every(({ name, value }) => !value || facets[name] === value) &&
      (/^\d+$/.test(text) ? Number(text) === number : holdsPhrase([title, note, ...moves].join("\n"), text));
  }

  update(wanted) {
    const order = part("order").value, all = DATA.entries.length, figure = order.slice(1) || "Value change";
    const key = (index) => (order ? Number(`${order[0]}1`) * DATA.entries[index].orders[order.slice(1)] : index);
    wanted ??= order === this.order ? this.selected : undefined;
    this.order = order;
    this.listed = range(all).filter((index) => this.passes(DATA.entries[index])).sort((one, other) => key(one) - key(other));
    for (const index of this.listed) {
      const number = DATA.entries[index].orders[figure]; // a turn already stands in the row
      this.rows[index].querySelector(".figure").replaceChildren((number !== undefined && FIGURES[figure]?.(number)) || "");
    }
    show("entries", this.listed.map((index) => this.rows[index]));
    show("count", this.listed.length < all && `${this.listed.length} of `, plural(all, DATA.noun));
    part("clear").hidden = !part("search").value && !this.filters.some((filter) => filter.value);
    this.select(this.listed.includes(wanted) ? wanted : this.listed[0]);
  }

  /** Tab stops at the open row, and the arrows go on from there. */
  select(index) {
    const old = this.rows[this.selected], row = this.rows[index], focused = old === document.activeElement;
    old?.removeAttribute("aria-current");
    old?.setAttribute("tabindex", -1);
    this.selected = index;
    if (row) {
      fill(row, { "aria-current": true, tabindex: 0 }, []);
      if (focused) row.focus({ preventScroll: true });
      reveal(part("entries"), row);
    }
    this.open(index);
  }

  step(places) {
    this.select(this.listed[this.listed.indexOf(this.selected) + places] ?? this.selected);
  }
}
