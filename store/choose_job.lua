-- Give one worker its next job. Returns {job id, attempt}, or {false, microseconds to wait}.
-- A job's id is scenario_author_home_queuedAt_turn. All times are microseconds.
local queue, paused, workers, working, served, slow = unpack(KEYS)
local me, job_prefix, slow_share, last_was_slow = ARGV[1], ARGV[2], tonumber(ARGV[3]), ARGV[4]

local IDLE = 1e6 -- How long to wait with nothing to do.
local GRACE = 1e5 -- How long a job waits for the worker that has its adventure warm.
local HELD_UP = 25e4 -- A worker that has been on one job this long keeps no other waiting.
local SLOW_FOR = 60e6

local clock = redis.call("TIME")
local now = clock[1] * 1e6 + clock[2]

local function whole(number) return string.format("%.0f", number) end
local function ticket(job) return string.match(job, "^(%w+)_(%w+)_(%w*)_(%d+)_") end
local function is_open(job) return redis.call("EXISTS", job_prefix .. job) == 1 end
local function score(set, member) return tonumber(redis.call("ZSCORE", set, member)) end

local function each(hash)
  local flat, at = redis.call("HGETALL", hash), -1
  return function() at = at + 2; return flat[at], flat[at + 1] end
end

local function take(job)
  redis.call("HSET", working, me, job .. " " .. whole(now))
  return {job, redis.call("HINCRBY", job_prefix .. job, "attempts", 1)}
end

local standings = {}
local function standing(scenario, author)
  if not standings[scenario] then
    local served_at = score(served, scenario)
    -- Until it has been seen to run, a scenario is judged by its author's others.
    local slow_until = score(slow, served_at and scenario or author) or 0
    standings[scenario] = {served_at = served_at or 0, slow = slow_until > now, running = 0}
  end
  return standings[scenario]
end

-- Close my last job. One that is still open never reached me, or was cut short by an outage.
local mine = string.match(redis.call("HGET", working, me) or "", "^%S+")
if mine then
  if is_open(mine) then return take(mine) end
  redis.call("HDEL", working, me)
  local scenario, author = ticket(mine)
  redis.call("ZADD", served, whole(now), scenario)
  if last_was_slow == "1" then
    redis.call("ZADD", slow, whole(now + SLOW_FOR), scenario, whole(now + SLOW_FOR), author)
  end
  redis.call("ZREMRANGEBYSCORE", served, "-inf", whole(now - SLOW_FOR * 60))
  redis.call("ZREMRANGEBYSCORE", slow, "-inf", whole(now))
end

local alive, alive_count = {[me] = true}, 1
for name, record in each(workers) do
  if name ~= me and cjson.decode(record).lease_until * 1e6 > now then
    alive[name], alive_count = true, alive_count + 1
  elseif name ~= me then
    redis.call("HDEL", workers, name)
  end
end

local held_up, slow_running = {}, 0
for name, entry in each(working) do
  local job, since = string.match(entry, "^(%S+) (%d+)")
  if alive[name] then
    local it = standing(ticket(job))
    it.running = it.running + 1
    held_up[name] = it.slow or now - since > HELD_UP
    if it.slow then slow_running = slow_running + 1 end
  else
    redis.call("HDEL", working, name)
    if is_open(job) then redis.call("LPUSH", queue, job) end
  end
end

if redis.call("EXISTS", paused) == 1 then return {false, IDLE} end

-- Scenarios take turns: the one served longest ago goes first. Another worker's job is taken
-- only when I have none of my own.
local slow_may_run = slow_running < math.max(1, math.floor(alive_count * slow_share))
local best, best_is_mine, best_served_at, wait = nil, false, math.huge, IDLE
for _, job in ipairs(redis.call("LRANGE", queue, 0, -1)) do
  local scenario, author, home, queued_at = ticket(job)
  local it = standing(scenario, author)
  local is_mine = home == me or not alive[home] or held_up[home] or false
  local untried = it.served_at == 0 and it.running > 0
  if untried or (it.slow and not slow_may_run) or (not is_mine and now - queued_at < GRACE) then
    wait = GRACE / 2
  elseif (is_mine and not best_is_mine) or (is_mine == best_is_mine and it.served_at < best_served_at) then
    best, best_is_mine, best_served_at = job, is_mine, it.served_at
  end
end
if not best then return {false, wait} end
redis.call("LREM", queue, 1, best)
return take(best)
