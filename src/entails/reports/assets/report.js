// Start the view on the entries that the report holds.
"use strict";

{
  const root = document.getElementById("view");
  const view = new EvidenceView(root, root.dataset.kind);
  const lines = document.getElementById("entries").textContent.split("\n");
  view.add(lines.filter(Boolean).map((line) => JSON.parse(line)));
  themeSwitch(document.getElementById("theme"));
}
