// Start the page: its tabs, and the two that show the evidence view.
import { json, lines } from "./client.js";
import { connect, FileField } from "./forms.js";
import { showMethods } from "./methods.js";
import { showReference } from "./reference.js";
import { showSenses } from "./senses.js";

const FERRY = `The ferry Marigold resumed service between Port Ansel and Tern Island on 3 March. Her two diesel engines \
have been replaced with electric motors.

The Marigold carries up to 300 passengers. The crossing takes 35 minutes.`;

const sections = new Map([...document.querySelectorAll("[data-tab]")].map((tab) => [tab.dataset.tab, tab]));
const fields = Object.fromEntries([...document.querySelectorAll(".files")].map((f) => [f.dataset.name, new FileField(f)]));
const value = (id) => document.getElementById(id).value;

/** Return a form's work: send what `read` gives, and add verdicts to an evidence view as they arrive. */
function evidence(path, kind, read) {
  let view;
  return async (results, signal, warn) => {
    view?.close();
    view = null;
    for await (const items of lines(path, await read(), signal)) {
      for (const item of items) if (item.warning) warn(item.warning);
      const entries = items.filter((item) => item.outcome);
      if (!entries.length) continue;
      const isFirst = !view;
      view ??= new EvidenceView(results.appendChild(el("div", { tabindex: "-1" })), kind);
      view.add(entries);
      if (isFirst) {
        view.root.focus({ preventScroll: true });
        view.root.scrollIntoView({ block: "nearest" });
      }
    }
    if (!view) warn("There is no sentence to check.");
  };
}

connect(sections.get("check"), {
  action: "Check",
  example: {
    sources: FERRY,
    answer: "The Marigold now runs on electricity. It can carry 500 passengers. The ferry offers free Wi-Fi.",
  },
  run: evidence("page/check", "claims", async () => ({
    sources: await fields.sources.uploads(),
    answer: value("answer"),
    question: value("question").trim() || null,
  })),
});
connect(sections.get("novel"), {
  action: "Find what is new",
  example: {
    known: FERRY,
    new: "The Marigold is sailing again. The crossing takes 50 minutes. A second ferry has been ordered from Norway.",
  },
  run: evidence("page/novel", "novelty", async () => ({
    known: await fields.known.uploads(),
    new: await fields.new.uploads(),
  })),
});
connect(sections.get("pair"), {
  action: "Compare",
  example: { text: "The doctor bought a new car in Lisbon last week.", hypothesis: "A physician purchased a vehicle." },
  run: (results, signal) =>
    showMethods(results, lines("page/pair", { text: value("text"), hypothesis: value("hypothesis") }, signal)),
});
connect(sections.get("senses"), {
  action: "Find senses",
  example: { words: "The bass swam close to the bank of the river." },
  run: async (results, signal) => {
    const request = { text: value("words"), method: value("sense-method") || null, top: 5 };
    showSenses(results, request, (await json("v1/senses", request, signal)).results);
  },
});

function openTab() {
  const wanted = location.hash.slice(1);
  const name = sections.has(wanted) ? wanted : location.pathname.endsWith("/docs") ? "api" : "check";
  for (const [own, section] of sections) section.hidden = own !== name;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
}

addEventListener("hashchange", openTab);
for (const name of ["dragover", "drop"]) {
  // A file that misses its field would otherwise replace the page, and all that was typed.
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
openTab();
themeSwitch(document.getElementById("theme"));
showReference(sections.get("api"), await json("openapi.json"));
const about = await json("page/about");
for (const field of Object.values(fields)) if ("served" in field.field.dataset) field.offer(about);
fill(document.getElementById("sense-method"), about.sense_methods.map((name) => el("option", {}, name)));
