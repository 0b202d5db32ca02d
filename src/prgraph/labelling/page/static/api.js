// Requests to the server.

export const project = document.querySelector("meta[name=project]").content;

export class Failure extends Error {
  /** A refusal is final. Any other failure may pass. */
  constructor(message, isRefusal = false) {
    super(message);
    this.isRefusal = isRefusal;
  }
}

async function request(path, options, read) {
  const headers = { "X-Prgraph-Project": project, "Content-Type": "application/json" };
  let response;
  try {
    response = await fetch(`/api/${path}`, { ...options, headers });
    if (response.ok) return await read(response);
  } catch {
    throw new Failure("the server does not answer; start “prgraph label” again");
  }
  const { error = response.statusText } = await response.json().catch(() => ({}));
  throw new Failure(error, response.status < 500);
}

const address = (path, query) => `${path}?${new URLSearchParams(query)}`;

export const get = (path, query = {}) => request(address(path, query), {}, (response) => response.json());

export const download = (path, query) => request(address(path, query), {}, (response) => response.blob());

export const post = (path, body) =>
  request(path, { method: "POST", body: JSON.stringify(body) }, (response) => response.json());

/** A `get` that gives null if it fails, which the next poll makes up for, or if a later call overtakes it. */
export function latestOnly() {
  let latest = 0;
  return async (path, query) => {
    const own = ++latest;
    const content = await get(path, query).catch(() => null);
    return own === latest ? content : null;
  };
}
