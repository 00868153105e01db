// The table's search and filters, kept in the URL.
"use strict";

const MAX_QUERY_IN_URL = 120;
const filters = document.getElementById("filters");
const search = filters.elements.q;
const selects = [...filters.querySelectorAll("select")];
const rows = [...document.getElementById("table").tBodies[0].rows].map((element) => ({
  element,
  slug: element.dataset.case,
  facets: Object.fromEntries(selects.map(({ name }) => [name, element.dataset[name].split("|")])),
}));
// A pasted error is long and may be private, so the URL keeps the cases that it found instead.
let linkedCases = new URLSearchParams(location.search).get("cases")?.split(",");
let urlTimer;

/** The slugs that the text finds, or those of the link, or nothing if all are wanted. */
function find(text) {
  if (!text) return { slugs: linkedCases };
  const matched = matchError(text, searchData);
  if (text.includes("\n") || matched.slugs.length) return { ...matched, asError: true };
  const words = text.toLowerCase().replaceAll("tf.keras.", "keras.").split(/\s+/);
  const slugs = Object.keys(searchData).filter((slug) =>
    words.every((word) => searchData[slug].text.includes(word)),
  );
  return { slugs, asError: matched.isError && !slugs.length };
}

function summary(shown, found) {
  if (!found.asError) return `${shown} of ${rows.length} cases`;
  const fitting = found.slugs.length;
  if (!fitting) return "No known case fits this error.";
  const hidden = fitting > shown ? ` The filters hide ${fitting - shown}.` : "";
  return `${fitting === 1 ? "1 case fits" : `${fitting} cases fit`} this error.${hidden}`;
}

function applyFilters() {
  const text = search.value.trim();
  const found = find(text);
  const slugs = found.slugs && new Set(found.slugs);
  const chosen = selects.map(({ name, value }) => [name, value]).filter(([, value]) => value);
  let shown = 0;
  for (const { element, slug, facets } of rows) {
    const wanted =
      (!slugs || slugs.has(slug)) && chosen.every(([name, value]) => facets[name].includes(value));
    if (element.hidden === wanted) element.hidden = !wanted;
    shown += wanted;
  }
  document.getElementById("shown").textContent = summary(shown, found);
  document.getElementById("clear").hidden = !slugs && !chosen.length;
  const isShort = text && text.length <= MAX_QUERY_IN_URL && !text.includes("\n");
  return [isShort ? ["q", text] : ["cases", found.slugs?.join(",")], ...chosen];
}

function update() {
  const entries = applyFilters();
  // Safari refuses a page that rewrites its URL at the pace of typing.
  clearTimeout(urlTimer);
  urlTimer = setTimeout(() => keepInUrl(entries), 150);
}

filters.addEventListener("input", ({ target }) => {
  if (target === search) linkedCases = undefined;
  update();
});
filters.addEventListener("reset", () => {
  linkedCases = undefined;
  search.focus();
  // The fields are emptied only after this event.
  setTimeout(update);
});
document.addEventListener("keydown", (event) => {
  if (event.target === search) {
    if (event.key === "Enter" && !event.shiftKey) event.preventDefault();
  } else if (event.key === "/" && !(event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    search.focus();
  }
});

search.value = new URLSearchParams(location.search).get("q") ?? "";
chooseFromUrl(selects);
applyFilters();
