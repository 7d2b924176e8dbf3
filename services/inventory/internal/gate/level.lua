-- Shared by the scripts that follow it.

local LIFETIME_MS = 1000

-- Returns the hash at key, or nil if it is missing or is not one that refresh.lua wrote: those
-- have these fields, and expire.
local function read_level(key)
  local life = redis.call('PTTL', key)
  if life <= 0 or life > LIFETIME_MS then
    return nil
  end
  local flat = redis.pcall('HGETALL', key)
  local level = {}
  for i = 1, #flat, 2 do
    level[flat[i]] = tonumber(flat[i + 1])
  end
  if level.physical and level.reserved and level.claimed and level.version then
    return level, flat
  end
  return nil
end
