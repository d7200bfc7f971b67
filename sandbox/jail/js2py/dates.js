// Mends js2py's Date, whose clock is always in UTC here. Continues builtins.js.

var WEEKDAYS = "Sun Mon Tue Wed Thu Fri Sat".split(" ");
var MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
var FIELDS = "FullYear Month Date Hours Minutes Seconds Milliseconds".split(" ");
var TheirDate = Date;

var ISO = /^(\d{4})-(\d\d)(?:-(\d\d))?(?:[T ](\d\d):(\d\d)(?::(\d\d)(\.\d+)?)?)?(?:Z|([+-]\d\d):?(\d\d))?$/;

function timeOf(value) {
  if (typeof value !== "string") return +value;
  var iso = ISO.exec(value);
  if (iso) {
    var part = iso.map(function (digits) { return Number(digits || 0); });
    var offset = part[8] * 60 + (/^-/.test(iso[8]) ? -part[9] : part[9]);
    if (part[2] > 12 || part[3] > 31) return NaN;
    return TheirDate.UTC(part[1], part[2] - 1, part[3] || 1, part[4], part[5] - offset, part[6], Math.round(part[7] * 1000));
  }
  try {
    return new TheirDate(value).getTime();
  } catch (error) {
    return NaN;
  }
}

function MendedDate(first) {
  var time = arguments.length > 1 ? TheirDate.UTC.apply(null, arguments) : timeOf(first);
  return new TheirDate(isNaN(time) ? Infinity : time); // js2py would take NaN for 0.
}
MendedDate.prototype = TheirDate.prototype;
define(MendedDate, { parse: timeOf, UTC: TheirDate.UTC });
define(global, { Date: MendedDate });

// Each setter also takes the smaller fields that follow its own.
FIELDS.forEach(function (field, index) {
  var setters = {};
  setters["set" + field] = setters["setUTC" + field] = function () {
    var parts = FIELDS.map(function (name) { return this["getUTC" + name](); }, this);
    for (var i = 0; i < arguments.length; i++) parts[index + i] = arguments[i];
    return this.setTime(TheirDate.UTC.apply(null, parts));
  };
  define(Date.prototype, setters);
});

function digits(number, count) {
  return String(number).padStart(count, "0");
}

// A method that fills in a template such as "{YYYY}-{MM}".
function written(template) {
  return function (locale, options) {
    if (options !== undefined || !/^(undefined|en|en-US)$/.test(locale)) {
      throw new RangeError("Formatting options and locales other than en-US are not supported");
    }
    if (isNaN(this.getTime())) return "Invalid Date";
    var month = this.getUTCMonth(), day = this.getUTCDate(), hours = this.getUTCHours();
    var parts = {
      YYYY: digits(this.getUTCFullYear(), 4), M: month + 1, MM: digits(month + 1, 2), Mon: MONTHS[month],
      D: day, DD: digits(day, 2), Day: WEEKDAYS[this.getUTCDay()],
      h: hours % 12 || 12, HH: digits(hours, 2), AM: hours < 12 ? "AM" : "PM",
      mm: digits(this.getUTCMinutes(), 2), ss: digits(this.getUTCSeconds(), 2),
      ms: digits(this.getUTCMilliseconds(), 3)
    };
    return template.replace(/\{(\w+)\}/g, function (_, name) { return parts[name]; });
  };
}

var DAY = "{Day} {Mon} {DD} {YYYY}", TIME = "{HH}:{mm}:{ss} GMT+0000 (Coordinated Universal Time)";
var LOCAL_DAY = "{M}/{D}/{YYYY}", LOCAL_TIME = "{h}:{mm}:{ss} {AM}";
define(Date.prototype, {
  toISOString: written("{YYYY}-{MM}-{DD}T{HH}:{mm}:{ss}.{ms}Z"),
  toUTCString: written("{Day}, {DD} {Mon} {YYYY} {HH}:{mm}:{ss} GMT"),
  toString: written(DAY + " " + TIME),
  toDateString: written(DAY),
  toTimeString: written(TIME),
  toLocaleString: written(LOCAL_DAY + ", " + LOCAL_TIME),
  toLocaleDateString: written(LOCAL_DAY),
  toLocaleTimeString: written(LOCAL_TIME)
});
