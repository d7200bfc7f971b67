import { useSignal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "./format";

export interface Loaded<T> {
  data?: T;
  error?: string;
  reload(): void;
}

/** Loads again when an input changes, and every `everyMs` while the tab is in sight. */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown[], everyMs?: number): Loaded<T> {
  const [found, setFound] = useState<{ data?: T; error?: string }>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let wanted = true;
    let timer: number | undefined;
    async function run(needed: boolean) {
      try {
        const data = needed ? await load() : undefined;
        if (wanted && needed) setFound({ data });
      } catch (error) {
        // A poll keeps its last answer in view, beside the error.
        if (wanted) setFound((last) => ({ ...(everyMs ? last : {}), error: messageOf(error) }));
      }
      if (wanted && everyMs) timer = setTimeout(() => run(!document.hidden), everyMs);
    }
    void run(true);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [...inputs, round]);
  return { ...found, reload: () => setRound((it) => it + 1) };
}

interface Page<T> {
  items: T[];
  next_cursor: string | null;
}

export interface Paged<T> extends Loaded<T[]> {
  /** Absent at the end of the list. */
  more?(): void;
}

/** The first `pages` pages of a list, and one more each time that is asked for. */
export function usePages<T>(
  load: (query: { cursor?: string; limit: number }) => Promise<{ data?: Page<T> }>,
  inputs: unknown[],
  { limit = 50, pages = 1, everyMs = 0 } = {},
): Paged<T> {
  const wanted = useSignal(pages);
  async function loadAll() {
    const items: T[] = [];
    let cursor: string | undefined;
    for (let page = 0; page < wanted.value && (cursor || !page); page++) {
      const { data } = await load({ cursor, limit });
      items.push(...data!.items);
      cursor = data!.next_cursor ?? undefined;
    }
    return { items, cursor };
  }
  const { data, ...rest } = useLoad(loadAll, [...inputs, wanted.value], everyMs);
  return { ...rest, data: data?.items, more: data?.cursor ? () => wanted.value++ : undefined };
}
