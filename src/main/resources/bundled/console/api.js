// Calls to /api/v1, and the token that goes with them.

const TOKEN = "plimsoll.token";
const TIMEOUT_MS = 30_000;

export const session = {
  token: () => sessionStorage.getItem(TOKEN),
  begin: (token) => sessionStorage.setItem(TOKEN, token),
  end: () => sessionStorage.removeItem(TOKEN),
};

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  get needsSignIn() {
    return this.status === 401 || (this.status === 403 && session.token() !== null);
  }
}

/** Relative, so that the page also works under a proxy's path prefix. */
export async function get(path, query = {}) {
  const token = session.token();
  let response;
  try {
    response = await fetch(`api/v1/${path}?${new URLSearchParams(query)}`, {
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
  } catch {
    throw new Refusal(0, "Plimsoll does not answer");
  }
  const body = await response.json().catch(() => null);
  if (!response.ok || body === null) {
    throw new Refusal(response.status, body?.error ?? `the reply (HTTP ${response.status}) is not Plimsoll's`);
  }
  return body;
}
