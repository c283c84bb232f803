// The panel with one case's evidence.

// Strings among the children become text nodes, so nothing from a record is ever parsed as HTML.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed.textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// A case's address begins with the name of its scenario, whose evidence is packed together.
async function evidenceOf(address) {
  for (const packed of document.querySelectorAll("script[data-scenario]")) {
    if (!address.startsWith(`${packed.dataset.scenario} `)) continue;
    const panels = await unpack(packed);
    if (Object.hasOwn(panels, address)) return panels[address];
  }
  return null;
}

function section(heading, items) {
  return items?.length ? [element("h3", {}, heading), ...items] : [];
}

function foldable([name, note, content]) {
  const label = [element("span", { className: "quiet" }, note), name];
  return content
    ? element("details", { className: "part" }, element("summary", {}, ...label), element("pre", {}, content))
    : element("div", { className: "part" }, ...label);
}

function check([holds, text, values]) {
  const read = Object.entries(values).map(([path, value]) => element("div", { className: "value" }, `${path} = ${value}`));
  const truth = element("span", { className: `truth ${holds}` }, String(holds));
  return element("div", { className: "check" }, truth, element("div", {}, element("code", {}, text), ...read));
}

function timeline(events = []) {
  const line = ([time, kind, text]) => element("li", { className: kind }, element("span", { className: "quiet" }, time), text);
  return events.length ? [element("ol", { className: "timeline" }, ...events.map(line))] : [];
}

function commandToCopy(command) {
  const code = element("code", {}, command);
  const copy = element("button", { className: "copy" }, "Copy");
  copy.onclick = async () => {
    getSelection().selectAllChildren(code); // where a page may not use the clipboard, Ctrl+C is then enough
    copy.textContent = await navigator.clipboard?.writeText(command).then(() => "Copied", () => null) ?? "Selected";
  };
  return element("div", { className: "command" }, code, copy);
}

function caseLink(address, label) {
  const link = element("a", { href: `#${new URLSearchParams({ case: address })}` }, label);
  link.dataset.case = address;
  return link;
}

function panel(found, close) {
  const verdict = element("span", { className: "verdict" }, found.verdict);
  verdict.dataset.status = found.status;
  const link = (href, label) => element("div", {}, element("a", { href, target: "_blank", rel: "noreferrer" }, label));
  const facts = Object.entries(found.facts).flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
  const [otherCase, otherOutcome] = found.otherSide ?? [];
  return element(
    "article",
    {},
    element("button", { className: "close", onclick: close }, "Close"),
    verdict,
    element("h2", {}, found.title),
    element("p", { className: "quiet" }, found.name),
    found.change && element("p", { className: "notice" }, found.change.join(" ")),
    found.explanation && element("pre", {}, found.explanation),
    element("p", {}, found.description),
    ...found.links.map((href) => link(href, href)),
    found.allure && link(found.allure, "This case in the Allure report"),
    ...(found.outcomes ?? []).flatMap(({ heading, checks }) => section(heading, checks.map(check))),
    otherCase && element("p", { className: "other-side" }, `It is ${otherOutcome} in `, caseLink(otherCase, otherCase), "."),
    ...section("Run this case again", [
      commandToCopy(found.command),
      found.path && element("p", { className: "quiet" }, `The scenario is in ${found.path}.`),
    ]),
    element("dl", {}, ...facts),
    ...section("Timeline", timeline(found.timeline)),
    ...section("Steps", found.steps?.map(foldable)),
    ...section("Attachments", found.attachments?.map(foldable)),
  );
}
