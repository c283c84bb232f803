// Each table is one stop for Tab, and the arrow keys move between its cells.

function makeTabStop(mark) {
  mark.closest("table").querySelector('.mark[tabindex="0"]')?.setAttribute("tabindex", "-1");
  mark.setAttribute("tabindex", "0");
}

// A table whose stop has been filtered away gets another.
function keepTabStops() {
  for (const table of document.querySelectorAll("table")) {
    const first = table.querySelector("tr:not([hidden]) .mark");
    if (first && !table.querySelector('tr:not([hidden]) .mark[tabindex="0"]')) makeTabStop(first);
  }
}

function neighbour(mark, key) {
  const row = mark.closest("tr");
  const across = [...row.querySelectorAll(".mark")];
  const column = mark.parentElement.cellIndex;
  const shown = [...mark.closest("table").querySelectorAll("tr[data-words]:not([hidden])")];
  // A row may have no cell in this column, and its nearest is taken then.
  const nearestIn = (other) => {
    const distance = (each) => Math.abs(each.parentElement.cellIndex - column);
    return other && [...other.querySelectorAll(".mark")].sort((one, two) => distance(one) - distance(two))[0];
  };
  const at = shown.indexOf(row);
  const moves = {
    ArrowLeft: () => across[across.indexOf(mark) - 1],
    ArrowRight: () => across[across.indexOf(mark) + 1],
    Home: () => across[0],
    End: () => across.at(-1),
    ArrowUp: () => nearestIn(shown[at - 1]),
    ArrowDown: () => nearestIn(shown[at + 1]),
    PageUp: () => nearestIn(shown[Math.max(at - 10, 0)]),
    PageDown: () => nearestIn(shown[Math.min(at + 10, shown.length - 1)]),
  };
  return Object.hasOwn(moves, key) ? (moves[key]() ?? mark) : null;
}

document.addEventListener("keydown", (event) => {
  const isPlain = !event.altKey && !event.ctrlKey && !event.metaKey;
  const next = isPlain && event.target.matches("td .mark") && neighbour(event.target, event.key);
  if (!next) return;
  event.preventDefault();
  next.focus({ preventScroll: true });
});

document.addEventListener("focusin", ({ target }) => {
  if (!target.matches("td .mark")) return;
  makeTabStop(target);
  // Its scroll margin keeps it clear of the sticky headings.
  if (target.matches(":focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
});
