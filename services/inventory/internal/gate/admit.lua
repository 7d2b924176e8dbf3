-- Decides a batch of orders for one warehouse. Each claims all of its lines or none.
-- KEYS: the rows. ARGV, for each order: channel, number of lines, then key index and quantity.
-- Returns 1 for each order that is admitted, and 0 for the others.

local levels = {}
for i, key in ipairs(KEYS) do
  levels[i] = read_level(key)
end

local verdicts, raised = {}, {}
local at = 1
while at <= #ARGV do
  local allotted, first = 'allotted:' .. ARGV[at], at + 2
  at = first + 2 * tonumber(ARGV[at + 1])

  local admitted = 1
  for i = first, at - 1, 2 do
    local level = levels[tonumber(ARGV[i])]
    if level and math.max(0, level.physical - level.reserved) + (level[allotted] or 0) - level.claimed < tonumber(ARGV[i + 1]) then
      admitted = 0
      break
    end
  end
  if admitted == 1 then
    for i = first, at - 1, 2 do
      local index = tonumber(ARGV[i])
      if levels[index] then
        levels[index].claimed = levels[index].claimed + tonumber(ARGV[i + 1])
        raised[index] = true
      end
    end
  end
  verdicts[#verdicts + 1] = admitted
end

for index in pairs(raised) do
  redis.call('HSET', KEYS[index], 'claimed', string.format('%.0f', levels[index].claimed))
end
return verdicts
