-- Overwrites rows of one warehouse with figures from PostgreSQL, which also clears their claims.
-- KEYS: the rows. ARGV: milliseconds to live, 1 to overwrite even a newer version, then for each
-- row: version, physical, reserved, number of allotments, then channel and quantity.

local life, force = ARGV[1], ARGV[2] == '1'
local at = 3
for _, key in ipairs(KEYS) do
  local version, first = ARGV[at], at + 4
  local fields = { 'version', version, 'physical', ARGV[at + 1], 'reserved', ARGV[at + 2], 'claimed', 0 }
  at = first + 2 * tonumber(ARGV[at + 3])

  local current = read_level(key)
  if force or not current or current.version <= tonumber(version) then
    for i = first, at - 1, 2 do
      fields[#fields + 1] = 'allotted:' .. ARGV[i]
      fields[#fields + 1] = ARGV[i + 1]
    end
    redis.call('DEL', key)
    redis.call('HSET', key, unpack(fields))
    redis.call('PEXPIRE', key, life)
  end
end
return 0
