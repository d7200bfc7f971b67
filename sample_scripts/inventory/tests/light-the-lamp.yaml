steps:
  - do: take the herring
    expect:
      context: {contains: "You carry: herring."}
      entries: {lacks: {keys: beach}}
  - do: give the herring to the gull
    expect:
      message: "Quest complete: Rob the gull"
      entries: {contains: {keys: beach, entry: "At the beach you can see: key."}}
  - continue:
    expect:
      message: null
  - do: take the key
  - do: go to the cellar
    expect:
      input: {contains: is locked}
  - do: go to the cottage
  - do: use the key
  - do: take the matches
  - do: go to the cellar
  - do: take the oil
  - do: climb the tower
  - do: strike the matches
    expect:
      input: {contains: That needs oil first.}
  - do: pour the oil
  - do: strike the matches
    expect:
      input: {contains: You win!}
      quests: {length: 3, lacks: {completed: false}}
