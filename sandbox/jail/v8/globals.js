// Fits V8's own globals to a hook, which must end when it returns and replay the same.
function adaptGlobals(global) {
  "use strict";
  // These could run guest code after its hook has ended, or wait without using CPU.
  for (const name of ["WebAssembly", "SharedArrayBuffer", "Atomics", "FinalizationRegistry"]) {
    delete global[name];
  }
  Object.defineProperty(Date, "name", { value: "Date" });

  // Given no date, a formatter would read the real clock.
  const { now } = Date;
  const formats = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formats;
  const boundFormat = Object.getOwnPropertyDescriptor(formats, "format").get;
  Object.defineProperty(formats, "format", {
    get() {
      return (date = now()) => boundFormat.call(this)(date);
    },
  });
  Object.assign(formats, {
    formatToParts(date = now()) {
      return formatToParts.call(this, date);
    },
  });
}
