-- Takes ARGV[i] units from each KEYS[i], or nothing.
for i, key in ipairs(KEYS) do
  if tonumber(redis.call('GET', key)) < tonumber(ARGV[i]) then
    return 0
  end
end
for i, key in ipairs(KEYS) do
  redis.call('DECRBY', key, ARGV[i])
end
return 1
