steps:
  - do: kick the shingle
    reply: Under the weed you find a brass whistle.
    expect:
      message: You could take the whistle.
      entries: {contains: {entry: "At the beach you can see: herring, whistle."}}
  # A retry starts from the state as it was, so the whistle was never there.
  - retry:
    reply: You spot a crab.
    expect:
      state: {world: {where: {crab: beach, lacks: whistle}}}
  - do: take the crab
  - do: /bag
    expect:
      message: {starts_with: "You carry: crab."}
