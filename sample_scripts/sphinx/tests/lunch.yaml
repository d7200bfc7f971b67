placeholders:
  What is your name?: Ann
steps:
  - say: a teapot
    expect:
      output: {contains: '"No, Ann: bridge."'}
  - do: stall for time
    expect:
      state: {game: {lives: 2}}
  - say: another teapot
  - say: surely a teapot
    expect:
      output: {ends_with: beautiful table manners.}
