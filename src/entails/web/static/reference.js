// The API's reference, drawn from its OpenAPI document, with a way to try each request.
import { send } from "./client.js";

export function showReference(section, specification) {
  const schemas = specification.components.schemas;
  const nameOf = (schema) => schema.$ref.split("/").at(-1);
  const resolve = (schema) => (schema.$ref ? schemas[nameOf(schema)] : schema);
  const bodyOf = (part) => part.content["application/json"].schema;

  function typeOf(schema) {
    const { anyOf, items, enum: choices, type } = resolve(schema);
    if (choices) return choices.join(" | ");
    if (anyOf) return anyOf.filter((part) => part.type !== "null").map(typeOf).join(" | ");
    return items ? `[${typeOf(items)}]` : schema.$ref ? nameOf(schema) : type;
  }

  /** The names of the objects that a schema is or holds. */
  function objectsIn(schema) {
    const { anyOf = [], items, properties } = resolve(schema);
    const inner = [...anyOf, ...(items ? [items] : []), ...Object.values(properties ?? {})].flatMap(objectsIn);
    return [...new Set(properties ? [nameOf(schema), ...inner] : inner)];
  }

  function table(name) {
    const { properties, required = [], examples: [example] = [{}] } = schemas[name];
    const isMain = ([field]) => required.includes(field) || field in example;
    const fields = Object.entries(properties).sort((a, b) => isMain(b) - isMain(a));
    const row = ([field, schema]) => [
      el("dt", {}, el("code", {}, field), required.includes(field) && el("span.aside", {}, " required")),
      el("dd", {}, el("span.file", {}, typeOf(schema)), el("p", {}, withCode(schema.description))),
    ];
    return [el("h3", {}, name), el("dl", {}, fields.map(row))];
  }

  function operation(path, verb, { description, requestBody, responses }) {
    const example = requestBody && JSON.stringify(resolve(bodyOf(requestBody)).examples[0], null, 2);
    const box = example && el("textarea", { "aria-label": "Request body", rows: 9, spellcheck: "false" }, example);
    const output = el("pre", { role: "status", tabindex: "0", "aria-label": "Reply" });
    let latest;
    const onclick = async () => {
      latest?.abort();
      const { signal } = (latest = new AbortController());
      output.textContent = "Waiting for the reply…";
      const reply = await send(path.slice(1), { body: box?.value, signal }).then(describe).catch((error) => error.message);
      if (!signal.aborted) output.textContent = reply;
    };
    const tables = [requestBody, responses[200]].filter(Boolean).map(bodyOf).flatMap(objectsIn).map(table);
    const statuses = Object.entries(responses).map(([status, { description: text }]) => [el("dt", {}, status), el("dd", {}, text)]);
    return el(
      "details.card.operation",
      {},
      el("summary", {}, el("code", {}, `${verb.toUpperCase()} ${path}`), el("span.aside", {}, description)),
      el(
        "div.cards",
        {},
        el("div", {}, tables, el("h3", {}, "Statuses"), el("dl", {}, statuses)),
        el("div.trial", {}, el("h3", {}, "Try it"), box, el("button.primary", { type: "button", onclick }, "Send"), output),
      ),
    );
  }

  for (const [path, verbs] of Object.entries(specification.paths)) {
    for (const [verb, details] of Object.entries(verbs)) section.append(operation(path, verb, details));
  }
}

async function describe(response) {
  const isJson = response.headers.get("Content-Type")?.includes("json"); // a proxy's own errors are not
  const body = isJson ? JSON.stringify(await response.json(), null, 2) : await response.text();
  return `${response.status} ${response.statusText}\n${body}`;
}

function withCode(text = "") {
  return text.split("`").map((part, n) => (n % 2 ? el("code", {}, part) : part));
}
