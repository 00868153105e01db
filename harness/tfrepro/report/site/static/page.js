// What every page shares. These are classic scripts, since modules do not load from a file.
"use strict";

document.documentElement.classList.add("has-script");

/** Replaces the URL's query by the values that are not empty. */
function keepInUrl(entries) {
  const url = new URL(location.href);
  url.search = new URLSearchParams(entries.filter(([, value]) => value));
  history.replaceState(null, "", url);
}

/** Sets each select to the URL's value, if that is one of its options. */
function chooseFromUrl(selects) {
  const query = new URLSearchParams(location.search);
  for (const select of selects) {
    const wanted = query.get(select.name);
    if ([...select.options].some((option) => option.value === wanted)) select.value = wanted;
  }
}

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const code = target.closest(".copyable, .script").querySelector("code");
  try {
    await navigator.clipboard.writeText(code.textContent);
    target.textContent = "Copied";
  } catch {
    // Plain HTTP has no clipboard.
    getSelection().selectAllChildren(code);
    target.textContent = "Selected";
  }
  setTimeout(() => (target.textContent = "Copy"), 1500);
});

document.addEventListener("DOMContentLoaded", () => {
  const badge = document.getElementById("badge");
  if (!badge) return;
  const inMarkdown = (url) => url.replace(/[?#].*/, "").replaceAll("(", "%28").replaceAll(")", "%29");
  document.querySelector("#badge-markdown code").textContent =
    `[![Status by TensorFlow release](${inMarkdown(badge.src)})](${inMarkdown(location.href)})`;
});
