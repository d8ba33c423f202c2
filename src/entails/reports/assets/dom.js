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
  fill(node, children);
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

function icon() {
  return el("span.icon", { "aria-hidden": "true" });
}

/** A verdict, status or label as a symbol and a word, so that colour is never the only sign. */
function badge(outcome) {
  return el("span.badge", { "data-outcome": outcome }, icon(), el("span.word", {}, outcome.replace("_", " ")));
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
