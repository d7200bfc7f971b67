placeholders:
  What is your name?: Ann
steps:
  - do: walk to Gallows Ferry
    expect:
      entries: {lacks: {type: Lore}}
  - do: look around
    reply: The fog parts for Ann, and shows Ann the roofs of Gallows Ferry.
    expect:
      message: {starts_with: "New on the map: Gallows Ferry"}
      entries:
        contains: {title: Gallows Ferry, type: Lore, entry: {contains: the roofs of}}
        lacks: {title: Ann}
  - continue:
    expect:
      context: {matches: "(?s)World Lore:.*Gallows Ferry.*Recent Story:"}
      message: null
  - do: /forget gallows ferry
    expect:
      message: Gallows Ferry sinks back into the fog.
      entries: {lacks: {type: Lore}}
