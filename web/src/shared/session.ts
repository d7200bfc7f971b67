import { batch, signal } from "@preact/signals";
import { api, body, key, keyRefused, type Schema } from "./api";
import { messageOf } from "./format";
import { guard } from "./route";

/** Undefined until the stored key has been tried. */
export const me = signal<Schema["Me"] | null | undefined>(undefined);
export const signInError = signal("");

export async function signIn(secret: string) {
  try {
    if (/[^ -~]/.test(secret)) throw new Error("This is not a key: it has unusual characters.");
    const caller = await body(
      api.GET("/v1/me", { headers: { Authorization: `Bearer ${secret}` } }),
    );
    key.set(secret);
    batch(() => {
      me.value = caller;
      keyRefused.value = false;
      signInError.value = "";
    });
  } catch (error) {
    me.value ??= null;
    signInError.value = messageOf(error);
  }
}

export async function signOut() {
  if ((await guard.mayLeave?.()) === false) return;
  key.set(null);
  me.value = null;
}

/** Takes a key out of the address, so that it stays out of the history and of screenshots. */
function takeLinkedKey(returnTo: string) {
  const secret = new URLSearchParams(location.hash.slice(1)).get("key");
  if (secret) history.replaceState(null, "", returnTo);
  return secret;
}

export function resumeSession() {
  const secret = takeLinkedKey(location.pathname) ?? key.secret;
  if (secret) void signIn(secret);
  else me.value = null;
  addEventListener("hashchange", ({ oldURL }) => {
    const linked = takeLinkedKey(oldURL);
    if (linked) void signIn(linked);
  });
}
