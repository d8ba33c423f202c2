// Start the page: put its fields and tabs together.
import { json, lines, Server } from "./client.js";
import { EvidenceWork } from "./evidence.js";
import { FileField, TextField } from "./files.js";
import { Tab } from "./forms.js";
import { showMethods } from "./methods.js";
import { showReference } from "./reference.js";
import { showSenses } from "./senses.js";
import { SourceChoice } from "./served.js";

const FERRY = `The ferry Marigold resumed service between Port Ansel and Tern Island on 3 March. Her two diesel engines \
have been replaced with electric motors.

The Marigold carries up to 300 passengers. The crossing takes 35 minutes.`;

const byId = (id) => document.getElementById(id);
const sections = new Map([...document.querySelectorAll("[data-tab]")].map((tab) => [tab.dataset.tab, tab]));
const server = new Server(introduce);
const answer = new TextField(byId("answer").parentElement, server);
const fresh = new FileField(byId("new").parentElement, server);
const [sources, known] = ["sources", "known"].map((id) => new SourceChoice(new FileField(byId(id).parentElement, server)));

function introduce({ served, sense_methods: methods }) {
  fill(byId("trouble"));
  if (!byId("sense-method").length) fill(byId("sense-method"), methods.map((name) => el("option", {}, name)));
  for (const choice of [sources, known]) choice.offer(served);
  for (const tab of tabs) tab.refresh();
}

function connect() {
  server.about().catch((error) => {
    const again = el("button.plain", { type: "button", onclick: connect }, "Try again");
    fill(byId("trouble"), el("p.failure", {}, el("span", {}, error.message), again));
  });
}

const checking = new EvidenceWork({
  path: "page/check",
  kind: "claims",
  server,
  choice: sources,
  checked: answer,
  read: () => ({ answer: byId("answer").value, question: byId("question").value.trim() || null }),
});
const finding = new EvidenceWork({
  path: "page/novel",
  kind: "novelty",
  server,
  choice: known,
  checked: fresh,
  read: async () => ({ new: await fresh.uploads() }),
});
const tabs = [
  new Tab(sections.get("check"), {
    action: "Check",
    example: {
      sources: FERRY,
      answer: "The Marigold now runs on electricity. It can carry 500 passengers. The ferry offers free Wi-Fi.",
    },
    ...checking.options,
  }),
  new Tab(sections.get("novel"), {
    action: "Find what is new",
    example: {
      known: FERRY,
      new: "The Marigold is sailing again. The crossing takes 50 minutes. A second ferry has been ordered from Norway.",
    },
    ...finding.options,
  }),
  new Tab(sections.get("pair"), {
    action: "Compare",
    noun: "method",
    example: { text: "The doctor bought a new car in Lisbon last week.", hypothesis: "A physician purchased a vehicle." },
    work: (run) => showMethods(run, lines("page/pair", { text: byId("text").value, hypothesis: byId("hypothesis").value }, run.signal)),
  }),
  new Tab(sections.get("senses"), {
    action: "Find senses",
    example: { words: "The bass swam close to the bank of the river." },
    work: async (run) => {
      await server.about();
      run.reading();
      const request = { text: byId("words").value, method: byId("sense-method").value, top: 5 };
      const { results } = await json("v1/senses", request, { signal: run.signal });
      showSenses(run.results(), request, results);
    },
  }),
];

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
addEventListener("beforeunload", (event) => {
  const isEdited = [...sections.get("api").querySelectorAll("textarea")].some((box) => box.value !== box.defaultValue);
  if (isEdited || tabs.some((tab) => tab.hasInput)) event.preventDefault();
});
addEventListener("focus", () => {
  // The user may be back from editing a served file. If this fails, the next check says why.
  if (sources.usesServed || known.usesServed) server.refresh({ unprompted: true }).catch(() => {});
});
openTab();
themeSwitch(byId("theme"));
connect();
showReference(sections.get("api"), await json("openapi.json"));
