// Defines log and the consoles. Keeps just over the limit: the host makes the exact cut.
function installLogs(global, maxBytes) {
  "use strict";
  var stringify = JSON.stringify;
  var toText = String;
  var ErrorType = Error;
  var lines, room;

  function show(value) {
    if (typeof value !== "object" || value instanceof ErrorType) return toText(value);
    try {
      return toText(stringify(value));
    } catch (error) {
      return "[an object that has no JSON form]";
    }
  }

  function log() {
    if (room < -1) return;
    var line = "";
    for (var i = 0; i < arguments.length; i++) line += (i ? " " : "") + show(arguments[i]);
    if (line.length > room) line = line.slice(0, room + 2);
    lines[lines.length] = line;
    room -= line.length + 1;
  }

  global.log = log;
  global.console = { log: log, info: log, warn: log, error: log, debug: log };
  global.sandboxConsole = { log: log, info: log, warn: log, error: log, debug: log };

  return {
    show: show,
    reset: function () {
      lines = [];
      room = maxBytes;
    },
    lines: function () {
      return lines;
    }
  };
}
