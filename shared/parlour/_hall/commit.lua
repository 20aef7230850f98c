-- Applies each change whose guards all hold, and returns a flag for each change.
-- ARGV[1] is words, each after its length in four bytes: one argument costs the client far less.
-- They repeat: guard count, (key, field, value)..., command count, (word count, words...)...
local packed, at, applied = ARGV[1], 1, {}
local function word()
  local value
  value, at = struct.unpack('>I4c0', packed, at)
  return value
end
while at <= #packed do
  local holds = true
  for _ = 1, tonumber(word()) do
    local key, field, value = word(), word(), word()
    holds = holds and (redis.call('HGET', key, field) or '') == value
  end
  for _ = 1, tonumber(word()) do
    local command = {}
    for index = 1, tonumber(word()) do command[index] = word() end
    if holds then redis.call(unpack(command)) end
  end
  applied[#applied + 1] = holds and 1 or 0
end
return applied
