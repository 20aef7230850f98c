-- Applies each change whose guards all hold, and returns a flag for each change.
-- They come packed in ARGV[1], which costs the client far less than an argument for each word.
-- A change is two counts, then its guards and its commands; each of those is a list of words.
if redis.call('EXISTS', 'restoring') == 1 then return redis.error_reply('a restore is under way') end
local packed, at, applied = ARGV[1], 1, {}
local function words()
  local count, first, second, third
  count, at = struct.unpack('>I4', packed, at)
  if count == 3 then -- every guard, and every move: read in one call, and with no table
    first, second, third, at = struct.unpack('>I4c0I4c0I4c0', packed, at)
    return first, second, third
  end
  local list = {}
  for index = 1, count do list[index], at = struct.unpack('>I4c0', packed, at) end
  return unpack(list)
end
while at <= #packed do
  local holds, guards, commands = true, nil, nil
  guards, commands, at = struct.unpack('>I4I4', packed, at)
  for _ = 1, guards do
    local key, field, value = words()
    holds = holds and (redis.call('HGET', key, field) or '') == value
  end
  for _ = 1, commands do
    if holds then redis.call(words()) else words() end
  end
  applied[#applied + 1] = holds and 1 or 0
end
return applied
