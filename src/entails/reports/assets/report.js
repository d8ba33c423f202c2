// Start the view on the entries that the report holds. They come last, so that a run that was killed leaves a report.
"use strict";

addEventListener("DOMContentLoaded", () => {
  const root = document.getElementById("view");
  const view = new EvidenceView(root, root.dataset.kind);
  const lines = (document.getElementById("entries")?.textContent ?? "").split("\n").slice(0, -1); // less a torn one
  const objects = lines.filter(Boolean).map((line) => JSON.parse(line));
  view.add(objects.filter((object) => object.outcome));
  if (!objects.at(-1)?.finished) view.markIncomplete();
  themeSwitch(document.getElementById("theme"));
});
