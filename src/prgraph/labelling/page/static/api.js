// Requests to the server.

import { meta } from "./dom.js";

export const project = meta("project");
const token = new URLSearchParams(location.search).get("token");

export const NO_ANSWER = "the server does not answer; start “prgraph label” again, or resume it";

export class Failure extends Error {
  /** A refusal is final, and may say what the project has `held` in place of a step's values. Any other failure may pass. */
  constructor(message, isRefusal = false, held = []) {
    super(message);
    Object.assign(this, { isRefusal, held });
  }
}

async function request(path, options, read) {
  const headers = { "X-Prgraph-Token": token, "Content-Type": "application/json" };
  let response;
  try {
    response = await fetch(`/api/${path}`, { ...options, headers });
    if (response.ok) return await read(response);
  } catch {
    throw new Failure(NO_ANSWER);
  }
  const { error = response.statusText, held } = await response.json().catch(() => ({}));
  throw new Failure(error, [409, 413, 422].includes(response.status), held);
}

const address = (path, query) => `${path}?${new URLSearchParams(query)}`;

export const get = (path, query = {}) => request(address(path, query), {}, (response) => response.json());

export const download = (path, query) => request(address(path, query), {}, (response) => response.blob());

export const post = (path, body) =>
  request(path, { method: "POST", body: JSON.stringify(body) }, (response) => response.json());
