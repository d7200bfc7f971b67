import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Question {
  title: string;
  body: ComponentChildren;
  /** The first is what Enter chooses. With none, the dialog only informs. */
  choices?: string[];
  danger?: boolean;
}

interface Answer {
  choice: string;
  /** The value of the body's control with this `name`. */
  field(name: string): string;
}

type Asked = Question & { id: number; resolve(answer: Answer | null): void };

const waiting = signal<Asked[]>([]);
let lastId = 0;

/** Null if the user cancels. */
export function ask(question: Question): Promise<Answer | null> {
  return new Promise((resolve) => {
    waiting.value = [...waiting.value, { ...question, id: ++lastId, resolve }];
  });
}

export async function confirm(title: string, text: string, verb: string): Promise<boolean> {
  return (await ask({ title, body: <p>{text}</p>, choices: [verb], danger: true })) !== null;
}

export function Dialogs() {
  const [first] = waiting.value;
  return first ? <Dialog key={first.id} asked={first} /> : null;
}

function Dialog({ asked }: { asked: Asked }) {
  const { title, body, choices = [], danger } = asked;
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current!.showModal(), []);

  function closed() {
    const choice = dialog.current!.returnValue;
    const form = new FormData(dialog.current!.querySelector("form")!);
    waiting.value = waiting.value.slice(1);
    asked.resolve(choice ? { choice, field: (name) => `${form.get(name) ?? ""}` } : null);
  }

  return (
    <dialog ref={dialog} onClose={closed} aria-labelledby="question">
      <form method="dialog" class="stack">
        <h2 id="question">{title}</h2>
        {body}
        <div class="choices">
          {choices.map((choice, at) => (
            <button value={choice} class={at ? "" : danger ? "danger" : "primary"}>
              {choice}
            </button>
          ))}
          <button type="button" autofocus={danger} onClick={() => dialog.current!.close()}>
            {choices.length ? "Cancel" : "Close"}
          </button>
        </div>
      </form>
    </dialog>
  );
}
