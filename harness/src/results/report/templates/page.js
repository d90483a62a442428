// What the pages share. All that a reader chooses is in the address, after its `#`, so that Back,
// reload and a pasted link show the same. `q` is the search, and `show` the kinds that are ticked.

const byId = id => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const address = () => new URLSearchParams(location.hash.slice(1));
const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;

// Changes keys of the address, and removes those whose value is null.
function go(changes, replaces) {
  const state = address();
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) state.delete(key); else state.set(key, value);
  }
  history[replaces ? "replaceState" : "pushState"](null, "", `#${state}`);
  dispatchEvent(new Event("hashchange"));
}

// Each item has an `element`, a `kind`, a `name` and the `text` to search. Whenever the address
// changes, `draw` gets the items that pass the filters. It also gets the one that the address names
// under `key`, which no filter hides.
function setUpFilters(items, key, draw) {
  const [search, withheld] = [byId("search"), byId("withheld")];
  const boxes = all("#filters [type=checkbox]");
  const usualKinds = boxes.filter(box => box.defaultChecked).map(box => box.value);
  let withheldKinds = [];
  let isTyping = false;
  items.forEach(item => item.text = item.text.toLowerCase());

  function update() {
    const state = address();
    const query = state.get("q") ?? "";
    const kinds = state.get("show")?.split(",") ?? usualKinds;
    if (search.value !== query) search.value = query;
    boxes.forEach(box => box.checked = kinds.includes(box.value));

    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = items.find(item => item.name === state.get(key));
    const matches = item => words.every(word => item.text.includes(word));
    const isShown = item => item === chosen || kinds.includes(item.kind) && matches(item);
    const shown = items.filter(isShown);
    const others = words.length ? items.filter(item => matches(item) && !isShown(item)) : [];
    withheldKinds = [...new Set(others.map(item => item.kind))];
    const absent = state.has(key) && !chosen ? `, and there is no ${state.get(key)} here` : "";
    byId("shown").textContent = `${shown.length} of ${items.length} shown${absent}.`;
    withheld.hidden = !others.length;
    const count = counted(others.length, "match", "matches");
    withheld.firstChild.textContent = `The filters hide ${count}: ${withheldKinds.join(", ")}.`;
    draw({ shown, chosen, query: words.join(" ") });
  }

  const ticked = () => boxes.filter(box => box.checked).map(box => box.value);
  const show = kinds => go({ show: kinds.join(","), [key]: null });
  boxes.forEach(box => box.addEventListener("change", () => show(ticked())));
  withheld.querySelector("button").addEventListener("click", () => {
    show([...ticked(), ...withheldKinds]);
    search.focus();
  });
  // One search is one step of Back, however many keys it takes.
  search.addEventListener("input", () => {
    go({ q: search.value || null, [key]: null }, isTyping);
    isTyping = true;
  });
  search.addEventListener("blur", () => isTyping = false);
  addEventListener("popstate", () => isTyping = false);
  addEventListener("hashchange", update);
  update();
}

// Makes the cells of a table one stop of the Tab key, and moves among them with the arrow keys.
// Returns a function to call whenever rows come or go, with the cell that is chosen, if any.
function setUpArrowKeys(table) {
  const rows = () =>
    all("tr", table).filter(row => !row.closest("[hidden]") && linksOf(row).length);
  const linksOf = row => all("a.cell:not([hidden])", row);
  const column = link => link.closest("td").cellIndex;
  const makeStop = link => {
    all("a.cell[tabindex='0']", table).forEach(old => old.tabIndex = -1);
    if (link) link.tabIndex = 0;
  };
  table.addEventListener("focusin", ({ target }) => target.matches("a.cell") && makeStop(target));
  table.addEventListener("keydown", event => {
    const link = event.target;
    const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
    const [across, down] = steps[event.key] ?? [];
    if (across === undefined || event.altKey || !link.matches("a.cell")) return;
    event.preventDefault();
    const visible = rows();
    const row = visible[visible.indexOf(link.closest("tr")) + down];
    const links = row ? linksOf(row) : [];
    const distance = other => Math.abs(column(other) - column(link));
    const next = down ? links.sort((a, b) => distance(a) - distance(b))[0]
      : links[links.indexOf(link) + across];
    next?.focus();
  });
  return chosen => makeStop(table.contains(chosen ?? null) ? chosen : rows().flatMap(linksOf)[0]);
}

document.addEventListener("click", async ({ target: button }) => {
  if (!button.matches("button.copy")) return;
  const line = button.previousElementSibling;
  getSelection().selectAllChildren(line);
  // A page that is served over plain HTTP has no `navigator.clipboard`.
  const written = navigator.clipboard?.writeText(line.textContent);
  const isCopied = await written?.then(() => true, () => false) || document.execCommand("copy");
  button.textContent = isCopied ? "Copied" : "Selected";
  setTimeout(() => button.textContent = "Copy", 2000);
});
