import { signal } from "@preact/signals";
import { messageOf } from "./format";
import { IconButton } from "./icons";

const GOOD_NEWS_MS = 4000;
const notice = signal<{ text: string; tone: "good" | "bad" } | null>(null);

/** Good news fades. Bad news stays until it is dismissed, or something else is tried. */
export function notify(text: string, tone: "good" | "bad" = "good") {
  const shown = (notice.value = { text, tone });
  if (tone === "bad") return;
  setTimeout(() => notice.value === shown && (notice.value = null), GOOD_NEWS_MS);
}

export const report = (error: unknown) => notify(messageOf(error), "bad");

/** Does what the user asked for, and tells them if it fails. */
export async function attempt<T>(work: () => Promise<T> | T): Promise<T | undefined> {
  if (notice.value?.tone === "bad") notice.value = null;
  try {
    return await work();
  } catch (error) {
    report(error);
  }
}

export function Notices() {
  return (
    <div class="notices" role="status">
      {notice.value && (
        <div class={`notice ${notice.value.tone}`}>
          <span>{notice.value.text}</span>
          <IconButton icon="close" label="Dismiss" onClick={() => (notice.value = null)} />
        </div>
      )}
    </div>
  );
}
