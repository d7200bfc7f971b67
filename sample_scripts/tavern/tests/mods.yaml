# These steps do what a game and its mods would do over HTTP.
steps:
  - actor: {name: Hulda, description: She has not slept for three days.}
  - actor: {name: Brom, factions: [NoActionsFaction]}
  - mod: {event: MinAI_SetContext, args: [weather, sky, A storm rattles the shutters., 60]}
  - mod:
      event: MinAI_RequestResponseDialogue
      args: {speakerName: Brom, eventLine: "Hulda, who did it?", targetName: everyone}
    reply: Buy something and I may remember.
    expect:
      speaker: Hulda
      context: {contains: [A storm rattles, Hulda now speaks to Brom]}
      actions: [PourDrink, TellRumour]
  - say: And what do you know, Brom?
    speaker: Brom
    expect:
      actions: []
