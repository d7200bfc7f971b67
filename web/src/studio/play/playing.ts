import { batch, computed, signal } from "@preact/signals";
import { api, body, isProblem, ofAdventure, ofTurn, type Schema } from "../../shared/api";
import { report } from "../../shared/notices";
import { same, type Entry } from "../scenario";
import { follow } from "./events";

export type Adventure = Schema["AdventureView"];
export type Turn = Schema["TurnView"];
export type Move = Pick<Schema["TurnRequest"], "type" | "text">;

export const hasEnded = (turn: Turn) => turn.ended_at !== null;

/** The adventure that is open beside the editor, kept up to date from its event stream. */
export class Playing {
  readonly adventure = signal<Adventure | null>(null);
  /** Newest first. */
  readonly turns = signal<Turn[]>([]);
  readonly olderTurns = signal<string | null>(null);
  /** The newest turn, until the story is changed by hand. Its warnings and error are shown. */
  readonly latest = signal<Turn | null>(null);
  /** The id of the turn in the inspector. Null follows the newest. */
  readonly pinned = signal<string | null>(null);
  /** What the model has said so far, by turn id. */
  readonly words = signal<Record<string, string>>({});
  readonly inFlight = computed(() => this.turns.value.find((it) => !hasEnded(it)));
  readonly busy = computed(() => this.asking.value || this.inFlight.value !== undefined);
  /** What was typed under Memory, and by entry id under Cards, but not yet applied. */
  readonly memoryEdits = signal<{ memory?: string; authors_note?: string }>({});
  readonly entryEdits = signal<Record<string, Entry | undefined>>({});
  readonly dirty = computed(
    () =>
      Object.keys(this.memoryEdits.value).length > 0 ||
      Boolean(this.adventure.value?.world_entries.some((it) => this.entryEdits.value[`${it.id}`])),
  );

  private readonly asking = signal(false);
  private opened = new AbortController();
  private updates: Promise<unknown> = Promise.resolve();
  private readonly memo;

  constructor(readonly scenarioId: string) {
    this.memo = `talehost.adventure.${scenarioId}`;
  }

  get path() {
    return ofAdventure(this.adventure.value!.id);
  }

  /** Only what this browser had open: an admin's list has real players' adventures in it too. */
  async resume() {
    const id = localStorage.getItem(this.memo);
    try {
      if (id) await this.open(id);
    } catch (error) {
      if (!isProblem(error, 404)) throw error;
      localStorage.removeItem(this.memo);
    }
  }

  async switchTo(id: string) {
    await this.open(id);
    localStorage.setItem(this.memo, id);
  }

  async open(id: string, turnId?: string) {
    this.close();
    const { signal } = (this.opened = new AbortController());
    this.pinned.value = turnId ?? null;
    const load = async () => {
      await listening;
      const [adventure, turns] = await Promise.all([readAdventure(id), readTurns(id)]);
      if (signal.aborted) return;
      batch(() => {
        this.adventure.value = adventure;
        const [newest = null] = turns.items;
        if (!same(newest, this.turns.value[0])) this.latest.value = newest;
        this.turns.value = turns.items;
        this.olderTurns.value = turns.next_cursor;
      });
    };
    const listening = follow(
      id,
      {
        turn: (turn) => void this.hear(turn).catch(report),
        adventure: () => void this.refresh().catch(report),
        resumed: () => void this.inOrder(load).catch(report),
        words: ({ turn_id, text }) =>
          (this.words.value = { [turn_id]: (this.words.value[turn_id] ?? "") + text }),
      },
      signal,
    );
    await this.inOrder(load);
  }

  close() {
    this.opened.abort();
    batch(() => {
      this.adventure.value = this.latest.value = this.pinned.value = this.olderTurns.value = null;
      this.turns.value = [];
      this.memoryEdits.value = {};
      this.entryEdits.value = {};
    });
  }

  async begin(placeholders: Record<string, string>) {
    const wanted = { scenario_id: this.scenarioId, placeholders };
    await this.switchTo((await body(api.POST("/v1/adventures", { body: wanted }))).id);
    await this.play({ type: "start" });
  }

  async play(move: Move): Promise<Turn> {
    this.pinned.value = null;
    this.asking.value = true;
    try {
      const request = { ...this.path, body: { ...move, stream: true } };
      const turn = await body(api.POST("/v1/adventures/{adventure_id}/turns", request));
      await this.hear(turn);
      return turn;
    } finally {
      this.asking.value = false;
    }
  }

  async cancel({ id }: Turn) {
    await this.hear(await body(api.POST("/v1/turns/{turn_id}/cancel", ofTurn(id))));
  }

  async step(way: "undo" | "redo") {
    await api.POST(`/v1/adventures/{adventure_id}/${way}`, this.path);
    this.latest.value = null;
    await this.refresh();
  }

  async edit(fields: Schema["AdventureEdit"]) {
    await api.PATCH("/v1/adventures/{adventure_id}", { ...this.path, body: fields });
    await this.refresh();
  }

  async loadOlderTurns() {
    await this.inOrder(async () => {
      const cursor = this.olderTurns.value;
      if (!cursor) return;
      const page = await readTurns(this.adventure.value!.id, cursor);
      this.turns.value = [...this.turns.value, ...page.items];
      this.olderTurns.value = page.next_cursor;
    });
  }

  refresh() {
    return this.inOrder(async () => this.show(await this.reread()));
  }

  /** News of a turn comes twice, in the answer and on the stream, and in either order. */
  private hear(turn: Turn) {
    return this.inOrder(async () => {
      const known = this.turns.value.find((it) => it.id === turn.id);
      if (known && hasEnded(known)) return;
      const adventure = hasEnded(turn) ? await this.reread() : null;
      if (this.adventure.value?.id !== turn.adventure_id) return;
      batch(() => {
        const others = this.turns.value.filter((it) => it !== known);
        this.turns.value = [turn, ...others].sort((a, b) => b.created_at - a.created_at);
        this.latest.value = this.turns.value[0]!;
        this.show(adventure);
      });
    });
  }

  private async reread() {
    return this.adventure.value && readAdventure(this.adventure.value.id);
  }

  private show(adventure: Adventure | null) {
    if (adventure && adventure.id === this.adventure.value?.id) this.adventure.value = adventure;
  }

  /** One update at a time, so that a slow answer never replaces a newer one. */
  private inOrder(update: () => Promise<void>) {
    const done = this.updates.then(update);
    this.updates = done.catch(() => {});
    return done;
  }
}

const readAdventure = (id: string) =>
  body(api.GET("/v1/adventures/{adventure_id}", ofAdventure(id)));

const readTurns = (id: string, cursor?: string) =>
  body(
    api.GET("/v1/adventures/{adventure_id}/turns", {
      params: { ...ofAdventure(id).params, query: { cursor } },
    }),
  );
