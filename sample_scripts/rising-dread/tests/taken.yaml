placeholders:
  What is your name?: Ann
steps:
  - start:
    expect:
      input: {contains: Dear Ann}
      output: {ends_with: Three slow knocks.}
  - do: hide
    expect:
      context: {ends_with: "[That was a mistake. It comes closer.]\n"}
      story: {lacks: mistake}
      state: {night: {dread: 2}}
  - do: stare at the door
    expect:
      context: {contains: ["[Author's note: Uneasy.", stare at the mouth]}
      story: {contains: stare at the door}
  - continue:
    expect:
      output: {ends_with: there are two coffins.}
  - continue:
    expect:
      status: stopped
      message: {starts_with: The night is over.}
