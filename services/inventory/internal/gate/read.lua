-- Returns the fields of each row in KEYS, or none for a row that Redis does not have.

local rows = {}
for i, key in ipairs(KEYS) do
  local _, flat = read_level(key)
  rows[i] = flat or {}
end
return rows
