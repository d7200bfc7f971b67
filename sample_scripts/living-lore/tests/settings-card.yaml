placeholders:
  What is your name?: Ann
steps:
  - update_entry:
      where: {title: Living lore settings}
      set: {entry: "mentions: 1"}
  - do: bow to the Salt King and wave at Little Egypt
    expect:
      entries: {contains: [{title: Salt King}, {title: Little Egypt}]}
  - remove_entry: {title: Living lore settings}
  - do: /lore
    expect:
      message: {matches: '^Salt King .*\nLittle Egypt '}
  - do: walk on
    expect:
      entries: {contains: {title: Living lore settings, entry: {starts_with: "mentions: 2"}}}
