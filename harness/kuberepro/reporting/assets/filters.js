// Which rows are shown.

const form = document.querySelector(".filters");
const rows = [...document.querySelectorAll("tr[data-words]")];

// Whether the row has a cell of this outcome in this column. Either may be left open.
function hasCell(row, outcome, column) {
  if (!outcome && !column) return true;
  const marks = [...row.querySelectorAll(outcome ? `.mark.${outcome}` : ".mark")];
  return marks.some((mark) => !column || mark.dataset.case.endsWith(` on ${column}`));
}

function applyFilters() {
  const wanted = Object.fromEntries(new FormData(form));
  const words = wanted.text.toLowerCase().split(/\s+/);
  let above = null;
  for (const row of rows) {
    row.hidden = !(
      words.every((word) => row.dataset.words.includes(word)) &&
      (!wanted.subject || row.parentElement.dataset.subject === wanted.subject) &&
      (!wanted.attention || row.querySelector(".attention")) &&
      hasCell(row, wanted.outcome, wanted.version) &&
      hasCell(row, wanted.outcome2, wanted.version2)
    );
    if (row.hidden) continue;
    // The builds of one scenario share its name and title.
    const isSameScenario = above?.parentElement === row.parentElement && above.dataset.scenario === row.dataset.scenario;
    row.classList.toggle("further", isSameScenario);
    above = row;
  }
  for (const group of document.querySelectorAll("tbody, section")) {
    group.hidden = !group.querySelector("tr[data-words]:not([hidden])");
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("count").textContent = shown === rows.length ? "" : `${shown} of ${rows.length} rows`;
}

function filtersAsParameters() {
  return new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
}

function setFilters(parameters) {
  for (const field of form.querySelectorAll("[name]")) {
    if (field.type === "checkbox") field.checked = parameters.has(field.name);
    else field.value = parameters.get(field.name) ?? "";
    if (field.selectedIndex === -1) field.selectedIndex = 0; // the address is of a page with other versions
  }
}
