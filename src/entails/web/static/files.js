// Fields that take files and folders, dropped on them or chosen.
import { json } from "./client.js";

const MOST_FILES = 10_000;
const HIDDEN = /^(\.|~\$|(Thumbs\.db|desktop\.ini|__MACOSX)$)/; // what the command passes over in a folder
const NAME_ORDER = new Intl.Collator("en", { numeric: true });

/** What the text boxes that take files share. A subclass has its `files`, and can `take` pairs of a name and a file. */
class DropField {
  constructor(field, server) {
    Object.assign(this, { field, server, box: field.querySelector("textarea") });
    this.label = this.box.labels[0].textContent;
    this.note = el("p.note", { role: "status" });
    this.tray = el("div.tray");
    field.append(this.tray, this.note);
    for (const name of ["dragover", "dragleave", "drop"]) {
      field.addEventListener(name, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        field.classList.toggle("over", name === "dragover");
        if (name === "drop") this.#receive(dropped(event.dataTransfer));
      });
    }
  }

  /** Return a button that opens a file dialog with these attributes. */
  chooser(text, attributes) {
    const picker = el("input", { type: "file", hidden: "", ...attributes });
    picker.addEventListener("change", () => {
      const files = [...picker.files].map((file) => [file.webkitRelativePath || file.name, file]);
      this.#receive(files.filter(([name]) => !name.split("/").slice(1).some((part) => HIDDEN.test(part))));
      picker.value = "";
    });
    const label = `${text} for “${this.label}”`;
    return [el("button.plain", { type: "button", "aria-label": label, onclick: () => picker.click() }, text), picker];
  }

  get isEmpty() {
    return !this.files.length && !this.box.value.trim();
  }

  /** At most the room that the typed text takes in a request. */
  get size() {
    return weight([...this.field.querySelectorAll("textarea, input:not([type])")].map((box) => box.value));
  }

  require() {
    if (!this.isEmpty) return;
    this.box.focus();
    throw new Error(`Paste text or add a file under “${this.label}”.`);
  }

  changed() {
    this.box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  async #receive(pending) {
    fill(this.note);
    try {
      const files = await pending;
      if (!files.length) throw new Error("The folder has no files.");
      if (files.length > MOST_FILES) {
        throw new Error(`That is over ${counted(MOST_FILES, "file")}. Start the server with “entails serve FOLDER”.`);
      }
      await this.take(files);
    } catch (error) {
      fill(this.note, el("span.problem", {}, error.message));
    }
  }
}

/** A text box into which a file's text is put, to be read and edited. */
export class TextField extends DropField {
  #loaded = null;

  constructor(field, server) {
    super(field, server);
    fill(this.tray, this.chooser("Choose a file", {}), field.querySelector("input:not([type])"));
  }

  /** The file whose text this is, if any. */
  get files() {
    return this.#loaded?.text === this.box.value ? [this.#loaded.file] : [];
  }

  async take(files) {
    if (files.length > 1) throw new Error(`“${this.label}” takes one file at a time.`);
    const [[name, file]] = files;
    const problem = oversize(name, file, await this.server.about());
    if (problem) throw new Error(problem);
    const { text, left_out: leftOut } = await json("page/text", { name, content: await base64(name, file) });
    const before = this.box.value;
    this.box.value = text;
    this.#loaded = { file, text: this.box.value };
    const undo = () => {
      this.box.value = before;
      fill(this.note);
      this.changed();
      this.box.focus();
    };
    const warnings = leftOut.map(({ reason }) => el("span.problem", {}, ` ${reason}`));
    fill(this.note, `Read from ${name}. `, before && el("button.textual", { type: "button", onclick: undo }, "Undo"), warnings);
    this.changed();
  }
}

/** A text box with files beside it. Each is a document. */
export class FileField extends DropField {
  /** By name: the file, why it is not sent, and what the server or the last reading found wrong with it. */
  #attached = new Map();

  constructor(field, server) {
    super(field, server);
    this.list = el("ul.attached", { "aria-label": `Files of “${this.label}”` });
    fill(this.tray, this.chooser("Choose files", { multiple: "" }), this.chooser("Choose a folder", { webkitdirectory: "" }));
    this.tray.after(this.list);
  }

  get files() {
    return [...this.#attached.values()].map(({ file }) => file);
  }

  get fingerprint() {
    return [...this.#attached].map(([name, { file }]) => [name, identity(file)]);
  }

  get size() {
    const room = ([name, { file, refusal }]) => weight({ name, refusal, content: "" }) + (refusal ? 0 : file.size);
    return [...this.#attached].reduce((sum, attachment) => sum + room(attachment), super.size);
  }

  /** A file or a folder replaces an earlier one of its name: a browser does not say where either is from. */
  async take(files) {
    const about = await this.server.about().catch(() => null); // without it, the size is refused when the check starts
    const before = new Map(this.#attached);
    const added = new Map();
    for (const [name, file] of files.sort(([a], [b]) => NAME_ORDER.compare(a, b))) {
      added.set(free(name, added), { file, refusal: about && oversize(name, file, about) });
    }
    const tops = new Set([...added.keys()].map(top));
    const kept = [...before].filter(([name]) => added.has(name) || !tops.has(top(name)));
    this.#attached = new Map([...kept, ...added]); // a replaced file keeps its place, by which it may be cited
    const replaced = [...before].filter(([name, { file }]) => {
      const now = this.#attached.get(name)?.file;
      return !now || identity(now) !== identity(file);
    });
    const keepBoth = () => {
      for (const [name, attachment] of replaced) this.#attached.set(free(name, this.#attached), attachment);
      fill(this.note);
      this.#update();
      this.box.focus();
    };
    if (replaced.length) {
      const names = [...new Set(replaced.map(([name]) => top(name)))].join(", ");
      fill(this.note, `Replaced the earlier ${names}. `, el("button.textual", { type: "button", onclick: keepBoth }, "Keep both"));
    }
    this.#update();
  }

  /** Return the files and the pasted text, as the server takes them. Those among `checked` are no sources. */
  async uploads(checked = []) {
    const own = new Set(checked.map(identity));
    const typed = new File([this.box.value], free(this.field.dataset.pasted ?? "Pasted text", this.#attached));
    const pasted = this.box.value.trim() ? [[typed.name, { file: typed }]] : [];
    const upload = async ([name, { file, refusal }]) => {
      if (refusal) return { name, refusal };
      if (own.has(identity(file))) return { name, refusal: `${name}: it is the text that is being checked` };
      return base64(name, file).then(
        (content) => ({ name, content }),
        (error) => ({ name, refusal: error.message }),
      );
    };
    return Promise.all([...this.#attached, ...pasted].map(upload));
  }

  /** Mark the files that were left out, in whole or in part. */
  mark(leftOut) {
    const reasons = new Map(leftOut.map(({ path, reason }) => [path, reason]));
    for (const [name, attachment] of this.#attached) attachment.problem = reasons.get(name);
    this.#draw();
  }

  #update() {
    this.#draw();
    this.changed();
  }

  /** A folder's good files share a chip. Each bad one has its own, with the cause. */
  #draw() {
    const problemOf = (name) => this.#attached.get(name).refusal || this.#attached.get(name).problem;
    const groups = Map.groupBy(this.#attached.keys(), (name) => (problemOf(name) ? name : top(name)));
    const chip = ([title, names]) => {
      const remove = () => {
        for (const name of names) this.#attached.delete(name);
        fill(this.note);
        this.#update();
        this.tray.querySelector("button").focus();
      };
      const problem = problemOf(names[0]);
      const detail = problem?.replace(`${title}: `, () => "") ?? (title.endsWith("/") && counted(names.length, "file"));
      return el(
        problem ? "li.attachment.bad" : "li.attachment",
        {},
        el("span", {}, el("bdi", {}, title), detail && el("span.aside", {}, ` ${detail}`)),
        el("button.quiet", { type: "button", "aria-label": `Remove ${title}`, onclick: remove }, "×"),
      );
    };
    fill(this.list, [...groups].map(chip));
  }
}

/** Refuse, before any file is read, fields that one request cannot hold. */
export function requireRoom(fields, { most_bytes: most }) {
  const size = fields.reduce((sum, field) => sum + field.size, 0);
  if (size <= most) return;
  const remedy = "Remove some files, or start the server with a larger --max-body.";
  throw new Error(`The input comes to ${bytes(size, Math.ceil)}, over the limit of ${bytes(most, Math.floor)}. ${remedy}`);
}

function oversize(name, { size }, { most_bytes: most }) {
  if (size <= most) return null;
  const remedy = "split it, or check it with the command";
  return `${name}: ${bytes(size, Math.ceil)} is over the limit of ${bytes(most, Math.floor)}; ${remedy}`;
}

function weight(data) {
  return new Blob([JSON.stringify(data)]).size;
}

/** A size is rounded up and a limit down, so that the one never reads as within the other. */
function bytes(count, round) {
  const [unit, name] = count < 2 ** 20 ? [2 ** 10, "KiB"] : [2 ** 20, "MiB"];
  return `${(round((10 * count) / unit) / 10).toLocaleString("en")} ${name}`;
}

/** The file, or the folder with its slash, that a name starts with. */
function top(name) {
  return name.match(/^[^/]*\/?/)[0];
}

/** Number a name that is taken, as in "notes (2).md". */
function free(wanted, taken) {
  let name = wanted;
  for (let n = 2; taken.has(name); n++) name = wanted.replace(/(\.[^./]*)?$/, ` (${n})$1`);
  return name;
}

function identity(file) {
  return `${file.name}/${file.size}/${file.lastModified}`;
}

/** Resolve to the names and files of a drop, with those in its folders. */
async function dropped(transfer) {
  // The browser empties the transfer at the first await.
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const found = [];
  for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
    if (entry?.isDirectory) await walk(entry, entry.name, found);
    else found.push([file.name, file]);
  }
  return found;
}

async function walk(entry, name, found) {
  const call = (target, method) =>
    new Promise((resolve, reject) => {
      target[method](resolve, () => reject(new Error(`${name} cannot be read. Check its permissions.`)));
    });
  if (entry.isFile) return found.push([name, await call(entry, "file")]);
  const reader = entry.createReader();
  for (let batch; found.length <= MOST_FILES && (batch = await call(reader, "readEntries")).length; ) {
    for (const inner of batch) if (!HIDDEN.test(inner.name)) await walk(inner, `${name}/${inner.name}`, found);
  }
}

function base64(name, file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.indexOf("base64,") + "base64,".length));
    reader.onerror = () => reject(new Error(`${name}: it was changed or moved after it was added; add it again`));
    reader.readAsDataURL(file);
  });
}
