// The library runs before every hook. Only `state` lasts from one hook to the next.
const FULL_TORCH = 3;

if (state.torch === undefined) state.torch = FULL_TORCH;
