import { createParser } from "eventsource-parser";
import { api, body, isProblem, ofAdventure, type Schema } from "../../shared/api";

const RECONNECT_MS = 1000;

interface Listener {
  turn(turn: Schema["TurnView"]): void;
  words(words: { turn_id: string; text: string }): void;
  adventure(): void;
  /** Events may have been missed. */
  resumed(): void;
}

/**
 * Follows an adventure's events until `signal` aborts, and resolves once it listens or has failed
 * to. EventSource cannot send a key in a header, so this reads the stream itself.
 */
export function follow(id: string, listener: Listener, signal: AbortSignal): Promise<void> {
  let isFirstTry = true;

  async function listen(connected: () => void, signal: AbortSignal) {
    const stream = await body(
      api.GET("/v1/adventures/{adventure_id}/events", {
        ...ofAdventure(id),
        parseAs: "stream",
        signal,
      }),
    );
    connected();
    if (!isFirstTry) listener.resumed();
    const parser = createParser({
      onEvent(message) {
        listener[message.event as keyof Listener]?.(JSON.parse(message.data));
      },
    });
    const sink = new WritableStream({ write: (text) => parser.feed(text) });
    await stream!.pipeThrough(new TextDecoderStream()).pipeTo(sink);
  }

  return new Promise(async (connected) => {
    while (!signal.aborted) {
      // A browser allows six connections to a server, so a tab that is out of sight holds none.
      const seen = new AbortController();
      document.addEventListener("visibilitychange", () => seen.abort(), { signal: seen.signal });
      try {
        if (!document.hidden) await listen(connected, AbortSignal.any([signal, seen.signal]));
      } catch (error) {
        if (isProblem(error, 404)) return;
      } finally {
        seen.abort();
        connected();
        isFirstTry = false;
      }
      await new Promise((wake) => setTimeout(wake, RECONNECT_MS));
    }
  });
}
