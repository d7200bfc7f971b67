# The library runs before every hook. Only `state` lasts from one hook to the next.
FULL_TORCH = 3

state.setdefault("torch", FULL_TORCH)
