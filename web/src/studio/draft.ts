import { batch, computed, signal } from "@preact/signals";
import { api, body, ofScenario, Problem, type TurnError } from "../shared/api";
import { same, setsOf, type SavedScenario, type Scenario, type Script } from "./scenario";

export type Tab = Script | "story" | "world" | "addons" | "settings" | "revisions";
export type Pane = "edit" | "play" | "inspect";

/** An error that has a place in a script. */
export interface Fault {
  set: string;
  script: Script;
  line: number;
  column: number;
  message: string;
}

export function faultOf(error: Partial<TurnError> | null | undefined): Fault | null {
  const { set, script, line, column, message } = error ?? {};
  return set && script && line
    ? { set, script, line, column: column ?? 1, message: message ?? "" }
    : null;
}

export const faultIn = (error: unknown) =>
  error instanceof Problem ? faultOf({ ...error.body, message: error.message }) : null;

/**
 * A scenario being edited. It is the server's answer with changes laid over it, so whatever the
 * studio does not show is saved as it came.
 */
export class Draft {
  readonly id;
  readonly saved;
  readonly scenario;
  readonly saving = signal(false);
  readonly dirty = computed(() => !same(this.scenario.value, this.saved.value));
  /** Goes up when someone else's revision comes to light. */
  readonly conflicts = signal(0);
  readonly fault = signal<Fault | null>(null);

  readonly tab = signal<Tab>("input");
  /** The one that a narrow screen shows. */
  readonly pane = signal<Pane>("edit");
  /** An index into `sets`. */
  readonly setIndex = signal(0);
  readonly sets = computed(() => setsOf(this.scenario.value));
  readonly set = computed(() => this.sets.value[this.setIndex.value] ?? this.sets.value[0]!);
  /** Where the editor should put its cursor next. */
  readonly jump = signal<Fault | null>(null);

  constructor(saved: SavedScenario) {
    this.id = saved.id;
    this.saved = signal(saved);
    this.scenario = signal(saved);
    if (saved.scripts.library) this.tab.value = "library";
  }

  change(fields: Partial<Scenario>) {
    this.scenario.value = { ...this.scenario.value, ...fields };
  }

  /** Into the open script set. */
  write(script: Script, source: string | null) {
    const set = this.set.value;
    const scripts = { ...set.scripts, [script]: source };
    const { addons } = this.scenario.value;
    if (!addons.includes(set)) this.change({ scripts });
    else this.change({ addons: addons.map((it) => (it === set ? { ...it, scripts } : it)) });
  }

  reset(saved: SavedScenario) {
    batch(() => {
      this.saved.value = this.scenario.value = saved;
      this.fault.value = null;
    });
  }

  show(fault: Fault) {
    const index = this.sets.value.findIndex((it) => it.name === fault.set);
    if (index < 0) return;
    batch(() => {
      this.setIndex.value = index;
      this.tab.value = fault.script;
      this.pane.value = "edit";
      this.fault.value = this.jump.value = fault;
    });
  }

  showRevisions() {
    this.tab.value = "revisions";
    this.pane.value = "edit";
    this.conflicts.value++;
  }

  /** Has the server parse the open script set, and marks what it refuses. */
  async check() {
    const set = this.set.value;
    const alone = {
      ...(this.scenario.value.addons.includes(set) ? { addons: [set] } : set),
      name: "Check",
    };
    const fault = await api.POST("/v1/scenarios/check", { body: alone }).then(() => null, faultIn);
    if (this.set.value.scripts === set.scripts) this.fault.value = fault;
  }

  /** Refused with a 412 unless `basedOn` is the newest revision. */
  async save(basedOn = this.saved.value.revision) {
    const sent = this.scenario.value;
    this.saving.value = true;
    try {
      const { revision, questions } = await body(
        api.PUT("/v1/scenarios/{scenario_id}", {
          params: { ...ofScenario(this.id).params, header: { "if-match": `"${basedOn}"` } },
          body: sent,
        }),
      );
      batch(() => {
        // What was typed while the request was under way stays unsaved.
        this.saved.value = { ...sent, revision, questions };
        this.scenario.value = { ...this.scenario.value, revision, questions };
        this.fault.value = null;
      });
    } catch (error) {
      const fault = faultIn(error);
      if (fault) this.show(fault);
      throw error;
    } finally {
      this.saving.value = false;
    }
  }
}
