import { signal } from "@preact/signals";
import createClient from "openapi-fetch";
import type { components, paths } from "./schema";

export type Schema = components["schemas"];
export type TurnError = Schema["TurnError"];

const KEY_ITEM = "talehost.key";

/** A refusal. One over a script also says where the fault is. */
export class Problem extends Error {
  constructor(readonly body: Schema["Problem"] & Partial<TurnError> & { revision?: number }) {
    super(body.detail);
  }
}

export const isProblem = (error: unknown, status: number): error is Problem =>
  error instanceof Problem && error.body.status === status;

/** A tab keeps the key that it signed in with, whatever another tab stores. */
export const key = {
  secret: localStorage.getItem(KEY_ITEM),
  set(secret: string | null) {
    this.secret = secret;
    if (secret) localStorage.setItem(KEY_ITEM, secret);
    else localStorage.removeItem(KEY_ITEM);
  },
};

/** The key has expired or was revoked since signing in. */
export const keyRefused = signal(false);

// Signing out signs every tab out.
addEventListener("storage", (event) => {
  if (event.key !== KEY_ITEM || event.newValue) return;
  key.secret = null;
  keyRefused.value = true;
});

/** Relative to the page, so that a proxy may serve Talehost under a path. */
export const api = createClient<paths>({ baseUrl: new URL(".", location.href).href });

api.use({
  onRequest({ request }) {
    if (!request.headers.has("Authorization")) {
      request.headers.set("Authorization", `Bearer ${key.secret}`);
    }
  },
  async onResponse({ response }) {
    if (response.ok) return;
    if (response.status === 401) keyRefused.value = true;
    const { status } = response;
    const fromProxy = { status, detail: `The server answered with status ${status}.` };
    throw new Problem(await response.json().catch(() => fromProxy));
  },
  onError: () => new Error("The server does not answer."),
});

/** The body of an answer. A refusal has been thrown before it gets here. */
export async function body<T>(answer: Promise<{ data?: T }>): Promise<T> {
  return (await answer).data as T;
}

export const ofScenario = (scenario_id: string) => ({ params: { path: { scenario_id } } });
export const ofAdventure = (adventure_id: string) => ({ params: { path: { adventure_id } } });
export const ofTurn = (turn_id: string) => ({ params: { path: { turn_id } } });
