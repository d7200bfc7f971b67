"""The default engine: V8, through mini-racer, with a warm realm for each adventure."""
