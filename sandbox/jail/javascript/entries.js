// Defines the world entries' three names, and the functions that edit them.
function installEntries(global) {
  "use strict";
  var NAMES = ["storyCards", "worldInfo", "worldEntries"];
  var isArray = Array.isArray;
  var entries, nextId;

  // A script may assign a new array to any of the names. The others then follow it.
  function live() {
    var old = entries;
    var i;
    for (i = 0; i < NAMES.length && entries === old; i++) {
      if (isArray(global[NAMES[i]])) entries = global[NAMES[i]];
    }
    for (i = 0; i < NAMES.length && entries !== old; i++) {
      if (global[NAMES[i]] === old) global[NAMES[i]] = entries;
    }
    return entries;
  }

  function joined(keys) {
    return isArray(keys) ? keys.join(",") : keys;
  }

  function either(value, fallback) {
    return value === undefined || value === null ? fallback : value;
  }

  function add(keys, entry, type, title, description) {
    keys = either(joined(keys), "");
    var card = {
      id: "" + nextId++,
      keys: keys,
      entry: either(entry, ""),
      type: either(type, "Custom"),
      title: either(title, keys),
      description: either(description, "")
    };
    live().push(card);
    return card;
  }

  function existing(index) {
    var isIndex = typeof index === "number" || (typeof index === "string" && index >= 0);
    if (isIndex && live()[index]) return entries[index];
    throw new RangeError("There is no world entry at index " + String(index));
  }

  function update(index, keys, entry, type, title, description) {
    var card = existing(index);
    if (keys !== undefined) card.keys = joined(keys);
    if (entry !== undefined) card.entry = entry;
    if (type !== undefined) card.type = type;
    if (title !== undefined) card.title = title;
    if (description !== undefined) card.description = description;
  }

  global.addStoryCard = function (keys, entry, type, title, description, options) {
    var card = add(keys, entry, typeof type === "boolean" ? null : type, title, description);
    return options && options.returnCard ? card : entries.length;
  };
  global.addWorldEntry = function (keys, entry) {
    add(keys, entry);
    return entries.length - 1;
  };
  global.updateStoryCard = update;
  global.updateWorldEntry = function (index, keys, entry) {
    update(index, keys, entry);
  };
  global.removeStoryCard = global.removeWorldEntry = function (index) {
    existing(index);
    entries.splice(index, 1);
  };

  return {
    reset: function (given, firstId) {
      entries = global.storyCards = global.worldInfo = global.worldEntries = given;
      nextId = firstId;
    },
    live: live,
    nextId: function () {
      return nextId;
    }
  };
}
