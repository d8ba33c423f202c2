// Small parts that the report and the page share.
"use strict";

/** Make an element from "tag.class". Children that are strings become text, never markup. */
function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== undefined) node.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

/** Replace a node's children, leaving out those that are absent. */
function fill(node, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  node.replaceChildren(fragment);
}

function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** A verdict's symbol. It needs a `name` where no word stands beside it. */
function icon(name) {
  return el("span.icon", name ? { role: "img", "aria-label": name, title: name } : { "aria-hidden": "true" });
}

/** The attributes that give an entry's colour and symbol to an element. */
function toned(entry) {
  return { "data-outcome": entry.outcome, "data-uncertain": entry.uncertain && "" };
}

function verdictOf(entry) {
  return entry.uncertain ? `${entry.outcome}, uncertain` : entry.outcome;
}

/** A verdict, status or label as a symbol and a word, so that colour is never the only sign. */
function badge(outcome, uncertain) {
  const entry = { outcome, uncertain };
  return el("span.badge", toned(entry), icon(), el("span.word", {}, verdictOf(entry).replace("_", " ")));
}

/** Append rows in blocks, of which the browser lays out only those that are in sight. */
function appendInBlocks(list, row) {
  if (!list.lastChild?.classList.contains("block") || list.lastChild.childElementCount === 100)
    list.append(el("div.block"));
  list.lastChild.append(row);
}

/** Tell each block how much room to keep while it is out of sight. */
function sizeBlocks(root) {
  for (const block of root.querySelectorAll(".block")) {
    block.style.setProperty("--rows", block.querySelectorAll(":scope > :not([hidden])").length);
  }
}

function setHidden(node, hidden) {
  if (node.hidden !== hidden) node.hidden = hidden;
}

/** Have the browser save a text as a file. */
function saveFile(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function meter(share) {
  const level = el("span");
  level.style.width = `${100 * share}%`;
  return el("span.meter", { "aria-hidden": "true" }, level);
}

function themeSwitch(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const other = () => ((root.dataset.theme ?? (system.matches ? "dark" : "light")) === "dark" ? "light" : "dark");
  const label = () => {
    button.title = `Use the ${other()} theme`;
    button.setAttribute("aria-label", button.title);
  };
  button.addEventListener("click", () => {
    root.dataset.theme = other();
    label();
  });
  system.addEventListener("change", label);
  label();
}
