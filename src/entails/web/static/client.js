// Requests to the server that served this page, and the dialog that asks for its token.

const NO_ANSWER = "The server does not answer. Start it again with “entails serve”, and try again.";
const BROKEN = "The connection to the server broke. See that it is still running, and try again.";

let asking = null; // requests that are refused together share one dialog

/**
 * Send a request. With a `body`, which is JSON text, it is a POST.
 * If the server wants a token, the user is asked for it, unless the request is `unprompted`.
 */
export async function send(path, { body, signal, unprompted = false } = {}) {
  for (;;) {
    const token = sessionStorage.getItem("token");
    const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
    const request = fetch(path, { method: body === undefined ? "GET" : "POST", headers, body, signal });
    const response = await request.catch(() => Promise.reject(new Error(NO_ANSWER)));
    if (response.status !== 401 || unprompted) return response;
    if (token !== sessionStorage.getItem("token")) continue; // another was given in the meantime
    asking ??= askForToken(token !== null).finally(() => (asking = null));
    if (!(await asking)) throw new Error("This server needs its token. Try again to enter it.");
  }
}

export async function json(path, data, options) {
  return (await succeeded(path, data, options)).json();
}

/** Yield the objects of a response in JSON lines, as many at a time as have arrived. Its last line says "done". */
export async function* lines(path, data, signal) {
  const response = await succeeded(path, data, { signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value } = await reader.read().catch(() => ({}));
    signal.throwIfAborted();
    if (value === undefined) throw new Error(BROKEN);
    const parts = value.split("\n");
    parts[0] = rest + parts[0];
    rest = parts.pop();
    const objects = parts.map((part) => JSON.parse(part));
    const { error, done } = objects.at(-1) ?? {};
    yield error || done ? objects.slice(0, -1) : objects;
    if (error) throw new Error(error);
    if (done) return;
  }
}

/** What the server says about itself: its sources and its limits. `onAnswer` is told each time. */
export class Server {
  #first = null;

  constructor(onAnswer) {
    this.onAnswer = onAnswer;
  }

  /** Resolve to its first answer. It is asked until there is one, since it may want a token or be busy. */
  about() {
    return (this.#first ??= this.refresh().catch((error) => {
      this.#first = null;
      throw error;
    }));
  }

  async refresh(options) {
    const about = await json("page/about", undefined, options);
    this.onAnswer(about);
    return about;
  }
}

async function succeeded(path, data, options) {
  const response = await send(path, { ...options, body: JSON.stringify(data) });
  if (response.ok) return response;
  const failure = await response.json().catch(() => ({})); // a proxy's own errors are not JSON
  throw new Error(failure.error ?? `The server answered with status ${response.status}. Try again shortly.`);
}

/** Resolve to whether a token was given. */
function askForToken(wasRefused) {
  const [dialog, input] = [document.getElementById("unlock"), document.getElementById("token")];
  document.getElementById("refused").hidden = !wasRefused;
  input.ariaInvalid = wasRefused;
  input.value = dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const closed = () => {
      const isGiven = dialog.returnValue === "given";
      if (isGiven) sessionStorage.setItem("token", input.value.trim());
      resolve(isGiven);
    };
    dialog.addEventListener("close", closed, { once: true });
  });
}
