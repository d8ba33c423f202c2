// Requests to the server that served this page.

/** Send a request, asking for the token if the server wants one. With a body, which is JSON text, it is a POST. */
export async function send(path, body, signal) {
  for (;;) {
    const token = sessionStorage.getItem("token");
    const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(path, { method: body === undefined ? "GET" : "POST", headers, body, signal }).catch(
      (error) => Promise.reject(signal?.aborted ? error : new Error("The server does not answer. Is it still running?")),
    );
    if (response.status !== 401 || !(await askForToken())) return response;
  }
}

export async function json(path, data, signal) {
  return (await succeeded(send(path, JSON.stringify(data), signal))).json();
}

/** Yield the objects of a response in JSON lines, as many at a time as have arrived. */
export async function* lines(path, data, signal) {
  const response = await succeeded(send(path, JSON.stringify(data), signal));
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read; !(read = await reader.read()).done; ) {
    const parts = (rest + read.value).split("\n");
    rest = parts.pop();
    const objects = parts.map((part) => JSON.parse(part));
    yield objects.filter((object) => !object.error);
    if (objects.at(-1)?.error) throw new Error(objects.at(-1).error);
  }
}

async function succeeded(pending) {
  const response = await pending;
  if (response.ok) return response;
  const failure = await response.json().catch(() => ({}));
  throw new Error(failure.error ?? `The server answered with status ${response.status}.`);
}

function askForToken() {
  const [dialog, input] = [document.getElementById("unlock"), document.getElementById("token")];
  input.value = "";
  if (!dialog.open) dialog.showModal();
  return new Promise((resolve) => {
    const closed = () => {
      const isGiven = input.validity.valid;
      if (isGiven) sessionStorage.setItem("token", input.value);
      resolve(isGiven);
    };
    dialog.addEventListener("close", closed, { once: true });
  });
}
