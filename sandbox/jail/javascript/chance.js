// Replaces Math.random and the clock, so that a turn can be replayed. Returns reset(seed, time).
function installChance(global) {
  "use strict";
  var MS_PER_READ = 1 / 16; // The clock creeps, so that a busy-wait ends.
  var RealDate = global.Date;
  var floor = Math.floor;
  var setPrototypeOf = Object.setPrototypeOf;
  var getPrototypeOf = Object.getPrototypeOf;
  var a, b, c, counter, clock;

  // The sfc32 generator, which needs no 32-bit multiplication.
  function random() {
    var result = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + result) | 0;
    return (result >>> 0) / 4294967296;
  }

  function now() {
    var reading = floor(clock);
    clock += MS_PER_READ;
    return reading;
  }

  function FixedDate(year, month, day, hours, minutes, seconds, ms) {
    if (!(this instanceof FixedDate)) return new RealDate(now()).toString();
    var count = arguments.length;
    var date =
      count < 2
        ? new RealDate(count ? year : now())
        : new RealDate(year, month, count > 2 ? day : 1, count > 3 ? hours : 0,
            count > 4 ? minutes : 0, count > 5 ? seconds : 0, count > 6 ? ms : 0);
    var isSubclass = getPrototypeOf(this) !== RealDate.prototype;
    return isSubclass && setPrototypeOf ? setPrototypeOf(date, getPrototypeOf(this)) : date;
  }

  function hide(object, name, value) {
    Object.defineProperty(object, name, { value: value, writable: true, configurable: true });
  }

  FixedDate.prototype = RealDate.prototype;
  hide(FixedDate, "now", now);
  hide(FixedDate, "parse", RealDate.parse);
  hide(FixedDate, "UTC", RealDate.UTC);
  RealDate.prototype.constructor = FixedDate;
  global.Date = FixedDate;
  global.Math.random = random;

  return function reset(seed, time) {
    a = 0x9e3779b9 | 0;
    b = seed | 0;
    c = 0x243f6a88;
    counter = 1;
    for (var round = 0; round < 12; round++) random();
    clock = time * 1000;
  };
}
