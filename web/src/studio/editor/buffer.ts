import { EditorState, type Extension, type StateEffect } from "@codemirror/state";

/** One script in the editor. It outlives its tab, and so do its undo history and its scrolling. */
export class Buffer {
  state: EditorState;
  scroll?: StateEffect<unknown>;
  /** What `state` stands for in the scenario. */
  source: string | null;
  private readonly original;
  private readonly lineEnd;

  constructor(source: string | null, extensions: Extension) {
    this.source = source;
    this.state = EditorState.create({ doc: source ?? "", extensions });
    this.original = { source, doc: this.state.doc };
    this.lineEnd = source?.includes("\r\n") ? "\r\n" : "\n";
  }

  /** The editor knows only lines. An edit keeps their ends, and undoing it gives the very bytes. */
  takeEdit() {
    const { doc } = this.state;
    this.source = doc.eq(this.original.doc)
      ? this.original.source
      : doc.sliceString(0, doc.length, this.lineEnd);
  }
}
