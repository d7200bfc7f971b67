// Times hooks in isolated-vm, with the same script API. The first line of stdin gives the scripts.
// Each further line gives some calls, and is answered with the milliseconds that each took.
const { createRequire } = require("node:module");
const { createInterface } = require("node:readline");
const ivm = createRequire(`${process.argv[2]}/`)("isolated-vm");

const setUp = (api) => `const peer = (() => {
  ${api}
  const host = installApi(globalThis, { maxLogBytes: 65536, maxModCalls: 100 });
  return {
    begin(call) {
      for (const name of ["state", "quests", "entries", "history", "info"]) {
        call[name] = JSON.parse(call[name]);
      }
      host.begin(call);
    },
    finish: (value) => JSON.stringify([host.finish(value, false), host.logs()]),
  };
})()`;

function runHook(isolate, call, compiled) {
  const context = isolate.createContextSync();
  compiled.setUp.runSync(context);
  context.evalClosureSync("peer.begin($0)", [call], { arguments: { copy: true } });
  const value = compiled.hook.runSync(context, { reference: true, timeout: 2000 });
  const reply = context.evalClosureSync("return peer.finish($0)", [value.derefInto({ release: true })]);
  context.release();
  return JSON.parse(reply);
}

function ways({ api, sources }) {
  const compile = (isolate, hook) => ({
    setUp: isolate.compileScriptSync(setUp(api)),
    hook: isolate.compileScriptSync(sources[hook]),
  });
  const warm = new ivm.Isolate({ memoryLimit: 128 });
  const compiled = {};
  return {
    fresh(call) {
      const isolate = new ivm.Isolate({ memoryLimit: 128 });
      runHook(isolate, call, compile(isolate, call.hook));
      isolate.dispose();
    },
    best(call) {
      runHook(warm, call, (compiled[call.hook] ??= compile(warm, call.hook)));
    },
  };
}

let run;
createInterface({ input: process.stdin }).on("line", (line) => {
  const job = JSON.parse(line);
  if (!run) return (run = ways(job));
  const times = job.calls.map((call) => {
    const start = performance.now();
    run[job.way](call);
    return performance.now() - start;
  });
  console.log(JSON.stringify(times));
});
