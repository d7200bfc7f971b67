import { useEffect } from "preact/hooks";
import { isProblem } from "../shared/api";
import { ask, confirm } from "../shared/dialogs";
import { attempt, notify } from "../shared/notices";
import { guard } from "../shared/route";
import type { Draft } from "./draft";
import type { Playing } from "./play/playing";

const OVERWRITE = "Save mine over it";

export async function save(draft: Draft, basedOn?: number): Promise<void> {
  if (!draft.dirty.value || draft.saving.value) return;
  try {
    await draft.save(basedOn);
    notify(`Saved as revision ${draft.saved.value.revision}.`);
  } catch (error) {
    if (!isProblem(error, 412)) throw error;
    const answer = await ask({
      title: "There is a newer revision",
      body: <p>{error.message} If you save over it, it stays in the list of revisions.</p>,
      choices: ["Compare", OVERWRITE],
    });
    if (answer?.choice === OVERWRITE) return save(draft, error.body.revision);
    if (answer) draft.showRevisions();
  }
}

export const mayDiscard = async (...edited: (Draft | Playing)[]) =>
  !edited.some((it) => it.dirty.value) ||
  confirm("Discard unsaved changes?", "What you have not saved or applied is lost.", "Discard");

/** Saves on Ctrl+S, and asks before unsaved changes are left behind. */
export function useSaving(draft: Draft, playing: Playing) {
  useEffect(() => {
    const mounted = new AbortController();
    const { signal } = mounted;
    function onKey(event: KeyboardEvent) {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
      event.preventDefault();
      if (!document.querySelector("dialog[open]")) void attempt(() => save(draft));
    }
    addEventListener("keydown", onKey, { signal });
    const isDirty = () => draft.dirty.value || playing.dirty.value;
    addEventListener("beforeunload", (it) => isDirty() && it.preventDefault(), { signal });
    const mayLeave = (guard.mayLeave = () => mayDiscard(draft, playing));
    return () => {
      mounted.abort();
      if (guard.mayLeave === mayLeave) delete guard.mayLeave;
    };
  }, [draft]);
}
