steps:
  - do: /roll 2d6+1
    expect:
      status: stopped
      message: {matches: '^2d6\+1: \[[1-6], [1-6]\]\+1 = \d+$'}
      story: {lacks: /roll}
  - say: /roll 3d1
    expect:
      message: "3d1: [1, 1, 1] = 3"
  - story: /roll a barrel
    expect:
      message: {contains: is not a roll}
  - do: /dance
    expect:
      status: completed
      input: "\n> You /dance.\n"
