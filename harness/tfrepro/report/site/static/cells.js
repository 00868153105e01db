// Opening a cell, and moving between cells with the arrow keys.
"use strict";

const VERDICTS = {
  pass: "Passes",
  bug: "The bug shows",
  other: "Fails in another way",
  skipped: "Skipped",
  error: "The harness failed",
  stale: "Stale",
  "never run": "Never run",
};
const dialog = document.getElementById("cell");
const detailsByCase = new Map();
let openedCell = null;

/** Called by cells/<case>.js. A script loads from a file, where fetch() does not. */
function receiveCells(details) {
  detailsByCase.set(details.case, details);
  if (openedCell?.closest("tr").dataset.case === details.case) showCell(openedCell, details);
}

function openCell(link) {
  const slug = link.closest("tr").dataset.case;
  openedCell = link;
  if (detailsByCase.has(slug)) return showCell(link, detailsByCase.get(slug));
  const script = document.createElement("script");
  script.src = `${document.documentElement.dataset.root}cells/${encodeURIComponent(slug)}.js`;
  script.onerror = () => location.assign(link.href);
  document.head.append(script);
}

function showCell(link, details) {
  const part = (name) => dialog.querySelector(`[data-part="${name}"]`);
  const line = details.lines[link.closest("tr").dataset.line];
  const header = link.closest("table").tHead.rows[0].cells[link.parentElement.cellIndex];
  const { release } = header.dataset;
  const cell = line.cells[release] ?? { word: "never run" };
  part("row").textContent = `${details.case} · ${line.name}`;
  part("title").textContent = details.title;
  part("mark").className = link.className;
  part("mark").textContent = link.textContent;
  part("verdict").textContent = `${VERDICTS[cell.word]} on TensorFlow ${release}`;
  part("text").textContent = details.texts[cell.text] ?? "Nothing is recorded for this release.";
  part("facts").textContent = cell.facts ?? "";
  part("repeat").hidden = !cell.command;
  part("repeat").querySelector("code").textContent = cell.command ?? "";
  part("link").href = link.href;
  if (!dialog.open) dialog.showModal();
}

function shownNeighbour(row, direction) {
  do row = row[direction];
  while (row?.hidden);
  return row;
}

function cellTowards(cell, key) {
  const row = cell.parentElement;
  switch (key) {
    case "ArrowLeft": return cell.previousElementSibling;
    case "ArrowRight": return cell.nextElementSibling;
    case "ArrowUp": return shownNeighbour(row, "previousElementSibling")?.cells[cell.cellIndex];
    case "ArrowDown": return shownNeighbour(row, "nextElementSibling")?.cells[cell.cellIndex];
    default: return null;
  }
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches("td .mark") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    openCell(target);
  } else if (target.matches("dialog a")) {
    dialog.close();
  } else if (target === dialog) {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    const { clientX: x, clientY: y } = event;
    if (x < left || x > right || y < top || y > bottom) dialog.close();
  }
});

document.addEventListener("keydown", (event) => {
  const cell = event.target.closest(".matrix tbody :is(th, td)");
  const next = cell && !(event.altKey || event.metaKey) && cellTowards(cell, event.key);
  if (!next) return;
  event.preventDefault();
  next.querySelector("a").focus();
});
