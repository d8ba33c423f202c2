// What the tabs' forms share: their buttons and messages, and fields that take files.

/** Give a tab's form its buttons. `run` gets the place for results, a signal to stop, and a way to warn. */
export function connect(section, { action, example, run }) {
  const form = section.querySelector("form");
  const [status, messages, results] = [el("span.status", { role: "status" }), el("div.messages"), el("div.results")];
  const say = (kind, text) => messages.append(el(`p.${kind}`, { role: "alert" }, text));
  let running;
  const tryExample = () => {
    form.reset();
    for (const [id, text] of Object.entries(example)) document.getElementById(id).value = text;
    form.requestSubmit();
  };
  const stop = el("button.quiet", { type: "button", hidden: "", onclick: () => running.abort() }, "Stop");
  const sample = el("button.quiet.sample", { type: "button", onclick: tryExample }, "Try an example");
  form.append(el("div.actions", {}, el("button.primary", {}, action), status, stop, sample));
  section.append(messages, results);
  form.addEventListener("input", () => (sample.hidden = true)); // an example must not overwrite the user's text
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    running?.abort();
    const own = (running = new AbortController());
    fill(messages);
    fill(results);
    [status.textContent, stop.hidden] = ["Working…", false];
    try {
      await run(results, own.signal, (text) => say("warning", text));
    } catch (error) {
      if (!own.signal.aborted) say("failure", error.message);
      else if (own === running) say("warning", "Stopped, so the results are incomplete.");
    }
    if (own === running) [status.textContent, stop.hidden] = ["", true];
  });
}

/** A text box that also takes files, dropped on it or chosen. */
export class FileField {
  #files = new Map();
  #served = null;

  constructor(field) {
    this.field = field;
    this.box = field.querySelector("textarea");
    this.list = el("span.attached");
    const picker = el("input", { type: "file", multiple: "", hidden: "" });
    picker.addEventListener("change", () => {
      this.#add(picker.files);
      picker.value = "";
    });
    const choose = el("button.choose", { type: "button", onclick: () => picker.click() }, "Choose files");
    field.append(el("div.tray", {}, choose, this.list, picker));
    this.box.addEventListener("input", () => this.#draw());
    this.box.form.addEventListener("submit", () => this.#draw());
    for (const name of ["dragover", "dragleave", "drop"]) {
      field.addEventListener(name, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        field.classList.toggle("over", name === "dragover");
        if (name === "drop") this.#add(event.dataTransfer.files);
      });
    }
  }

  /** Say which documents the server uses while this field is empty. */
  offer({ documents, names }) {
    const title = names.join("\n") + (documents > names.length ? "\n…" : "");
    this.#served = documents ? el("span.served", { title }, `Using the server’s ${counted(documents, "document")}`) : null;
    this.#draw();
  }

  /** Return the files and the pasted text, as the server takes them. */
  async uploads() {
    const pasted = this.box.value.trim() ? [new File([this.box.value], "Pasted text")] : [];
    const files = [...this.#files, ...pasted.map((file) => [file.name, file])];
    if (!files.length && !this.#served) {
      this.box.focus();
      throw new Error(`Paste text or add a file under “${this.box.labels[0].textContent}”.`);
    }
    return Promise.all(files.map(async ([name, file]) => ({ name, content: await base64(file) })));
  }

  #add(files) {
    for (const file of files) {
      const known = this.#files.get(file.name);
      if (known?.size === file.size && known.lastModified === file.lastModified) continue;
      let name = file.name;
      for (let n = 2; this.#files.has(name); n++) name = file.name.replace(/(\.[^.]*)?$/, ` (${n})$1`);
      this.#files.set(name, file);
    }
    this.box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #draw() {
    const chips = [...this.#files.keys()].map((name) => {
      const remove = () => this.#files.delete(name) && this.#draw();
      const button = el("button.quiet", { type: "button", "aria-label": `Remove ${name}`, onclick: remove }, "×");
      return el("span.attachment", {}, name, button);
    });
    fill(this.list, chips.length || this.box.value.trim() ? chips : this.#served);
  }
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. If it changed, remove it and add it again.`));
    reader.readAsDataURL(file);
  });
}
