# The right answer to each of this seed's omens.
seed: 0
placeholders:
  What is your name?: Ann
steps:
  - do: bar the door
  - do: feed the fire
  - do: sing
  - do: close the curtains
  - do: bar the door
  - do: sing
  - do: bar the door
  - do: feed the fire
    expect:
      context: {contains: ["[Author's note: A quiet ghost story.", That was the right thing to do.]}
      output: {contains: "Thank you, dear."}
      state: {night: {dread: 0, ending: dawn}}
