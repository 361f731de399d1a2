// The list of entries, with its filters and its order.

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
    show("filters", this.filters);
    part("list").addEventListener("input", () => this.update());
    part("clear").addEventListener("click", () => this.only());
  }

  row({ title, note, lines, orders }, index) {
    const change = orders["Value change"];
    return html("li", { "data-entry": index, onclick: () => this.select(index) },
      html("div", { class: "head" }, html("b", {}, title),
        change !== undefined && html("span", { title: "The arm's value less the control's, in percentage points" }, signed(100 * change, 1))),
      lines.map((words, side) => html("div", { class: "line", title: words }, sideBadge(side), words)),
      html("small", {}, note));
  }

  filter(name) {
    const groups = Map.groupBy(DATA.entries, (entry) => entry.facets[name]);
    const values = [...groups.keys()].sort((one, other) => groups.get(other).length - groups.get(one).length);
    return html("select", { name, "aria-label": name },
      html("option", { value: "" }, `${name}: any`),
      values.map((value) => html("option", { value }, `${value} (${groups.get(value).length})`)));
  }

  /** Drops every filter but this one. */
  only(name, value) {
    part("search").value = "";
    for (const filter of this.filters) filter.value = filter.name === name ? value : "";
    this.update();
  }

  update(wanted = this.selected) {
    const text = part("search").value.trim().toLowerCase(), order = part("order").value;
    const passes = ({ title, note, lines, facets }) =>
      this.filters.every(({ name, value }) => !value || facets[name] === value) &&
      [title, note, ...lines].join("\n").toLowerCase().includes(text);
    const key = (index) => (order ? Number(`${order[0]}1`) * DATA.entries[index].orders[order.slice(1)] : index);
    const reordered = this.order !== undefined && order !== this.order, all = DATA.entries.length;
    this.order = order;
    this.listed = range(all).filter((index) => passes(DATA.entries[index])).sort((one, other) => key(one) - key(other));
    show("entries", this.listed.map((index) => this.rows[index]));
    show("count", this.listed.length < all && `${this.listed.length} of `, plural(all, DATA.noun));
    part("clear").hidden = !text && !this.filters.some((filter) => filter.value);
    this.select(this.listed.includes(wanted) && !reordered ? wanted : this.listed[0]);
  }

  select(index) {
    const changed = index !== this.selected;
    this.rows[this.selected]?.removeAttribute("aria-current");
    this.selected = index;
    if (index !== undefined) {
      this.rows[index].setAttribute("aria-current", true);
      reveal(part("entries"), this.rows[index]);
    }
    if (changed) this.open(index);
  }

  step(places) {
    this.select(this.listed[this.listed.indexOf(this.selected) + places] ?? this.selected);
  }
}
