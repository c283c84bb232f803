// The page's address holds the filters and the open case, so a view can be reloaded, shared and left with Back.

const dialog = document.querySelector("dialog");

async function showAddress() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  setFilters(parameters);
  applyFilters();
  keepTabStops();
  const address = parameters.get("case");
  const found = address && (await evidenceOf(address));
  if (address !== new URLSearchParams(location.hash.slice(1)).get("case")) return; // it has changed meanwhile
  if (!found) return dialog.close();
  dialog.replaceChildren(panel(found, closePanel));
  if (dialog.open) dialog.querySelector(".close").focus();
  else dialog.showModal();
  dialog.scrollTop = 0;
}

function openCase(address) {
  const parameters = filtersAsParameters();
  parameters.set("case", address);
  if (dialog.open) history.replaceState(history.state, "", `#${parameters}`);
  else history.pushState({ opened: true }, "", `#${parameters}`);
  showAddress();
}

// With a case in the address that the reader arrived at, Back would leave the page.
function closePanel() {
  if (history.state?.opened) return history.back();
  history.replaceState(null, "", `#${filtersAsParameters()}`);
  dialog.close();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  history.replaceState(null, "", `#${filtersAsParameters()}`);
  applyFilters();
  keepTabStops();
});

dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  closePanel();
});

// A drag that begins or ends inside the panel selects text, and is no click beside it.
let isBesidePanel = false;
dialog.addEventListener("pointerdown", ({ target, offsetX }) => (isBesidePanel = target === dialog && offsetX < 0));
dialog.addEventListener("pointerup", ({ target }) => (isBesidePanel &&= target === dialog));

document.addEventListener("click", (event) => {
  const address = event.target.dataset.case;
  if (event.target === dialog && isBesidePanel) closePanel();
  if (!address || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  openCase(address);
});

window.addEventListener("popstate", showAddress);
window.addEventListener("pageshow", showAddress);
