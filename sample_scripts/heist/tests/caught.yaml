seed: 42
steps:
  - do: jump over the dog
  - do: reason with the dog
    expect:
      output: {ends_with: The Duke has a cell just your size.}
      state: {job: {passed: 0, alarm: 5}}
  - do: apologise
    expect:
      input: "\n> You apologise.\n"
