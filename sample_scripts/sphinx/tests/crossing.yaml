placeholders:
  What is your name?: Ann
steps:
  - do: /hint
    expect:
      status: stopped
      message: {ends_with: R I G E D B}
  - do: /hint
    expect:
      message: {contains: You have had your hint.}
  - say: Is it a bridge?
    expect:
      output: {contains: "well done, Ann"}
      entries: [{keys: bridge, type: Riddle}]
  - do: /answer Echo
    expect:
      input: "\n> You say \"Echo\"\n"
  - do: answer snails
    expect:
      output: {ends_with: The bridge is yours!}
      state: {game: {right: 3, lives: 3}}
