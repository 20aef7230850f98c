-- Applies each change whose guards all hold, and returns a flag for each change.
-- ARGV repeats: guard count, (key, field, value)..., command count, (length, words...)...
local applied, at = {}, 1
local function count()
  at = at + 1
  return tonumber(ARGV[at - 1])
end
while at <= #ARGV do
  local holds = true
  for _ = 1, count() do
    holds = holds and (redis.call('HGET', ARGV[at], ARGV[at + 1]) or '') == ARGV[at + 2]
    at = at + 3
  end
  for _ = 1, count() do
    local length = count()
    if holds then redis.call(unpack(ARGV, at, at + length - 1)) end
    at = at + length
  end
  applied[#applied + 1] = holds and 1 or 0
end
return applied
