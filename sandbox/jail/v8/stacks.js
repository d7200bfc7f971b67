// Makes every error's stack list the script's frames alone, each at its place in its own script.
// Returns layOut(hook, libraryLines, hookLines), to be called before each run.
function installStacks(global) {
  "use strict";
  const describe = Function.prototype.call.bind(Error.prototype.toString);
  let hook, libraryEnd, hookEnd;

  function frame(site) {
    const line = site.getLineNumber() - 1; // The first line names the source.
    if (site.getScriptNameOrSourceURL() !== "script" || line > hookEnd) return "";
    const place = line > libraryEnd ? `${hook}:${line - libraryEnd}` : `library:${line}`;
    const name = site.getFunctionName();
    const shown = name !== "eval" ? name : site.getEnclosingLineNumber() > 1 ? null : "<top level>";
    return `\n    at ${shown || "<anonymous>"} (${place}:${site.getColumnNumber()})`;
  }

  Error.stackTraceLimit = 32;
  Object.defineProperty(global.Error, "prepareStackTrace", {
    value: (error, sites) => {
      let stack = describe(error);
      for (let i = 0; i < sites.length; i++) stack += frame(sites[i]);
      return stack;
    },
    writable: true,
    configurable: true,
  });

  return function layOut(name, libraryLines, hookLines) {
    hook = name;
    libraryEnd = libraryLines;
    hookEnd = libraryLines + hookLines;
  };
}
