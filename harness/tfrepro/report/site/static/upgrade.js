// The upgrade view. The words and their effects come from report/upgrade.py.
"use strict";

const { effects, cases } = JSON.parse(document.getElementById("upgrade-data").textContent);
const form = document.getElementById("upgrade");
const { from, to } = form.elements;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function effectOn({ words, own }) {
  if (!own[to.selectedIndex]) return null;
  const pair = `${words[from.selectedIndex]} ${words[to.selectedIndex]}`;
  return pair in effects ? effects[pair] : "unknown";
}

function endsInBug(lines) {
  return lines.some(({ words }) => words[to.selectedIndex] === "bug");
}

function entry(known, lines) {
  const side = (words, select) => `${words[select.selectedIndex]} on ${select.value}`;
  const start = `${known.case}${known.intended ? " (intended behaviour)" : ""}`;
  const details = lines.map(({ name, words }) =>
    element("small", {}, `${start} · ${name}: ${side(words, from)}, ${side(words, to)}`),
  );
  const item = element("li", {}, element("a", { href: known.page }, known.title), ...details);
  item.dataset.case = known.case;
  return item;
}

function showUpgrade() {
  const totals = [];
  for (const section of document.querySelectorAll("[data-effect]")) {
    const { effect } = section.dataset;
    const affected = cases
      .map((known) => [known, known.lines.filter((line) => effectOn(line) === effect)])
      .filter(([, lines]) => lines.length)
      .sort(([, a], [, b]) => endsInBug(b) - endsInBug(a));
    section.querySelector("ul").replaceChildren(...affected.map((pair) => entry(...pair)));
    section.querySelector(".count").textContent = affected.length;
    section.hidden = !affected.length;
    totals.push(`${effect} (${affected.length})`);
  }
  document.getElementById("totals").textContent =
    `TensorFlow ${from.value} to ${to.value}: ${totals.join(", ")}.`;
  document.querySelector("#command code").textContent =
    `tfrepro upgrade ${from.value} ${to.value} src/`;
}

form.addEventListener("input", () => {
  showUpgrade();
  keepInUrl([...new FormData(form)]);
});
chooseFromUrl([from, to]);
if (from.length) showUpgrade();
