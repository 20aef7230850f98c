-- What may move to the database, all read at one instant, and the number of that batch.
local finished, uncounted, sealed, records, summaries, done_tables, all_tables, all_files, batches,
  database = unpack(KEYS)
local closed_before, most, room = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local games, tables, files = {}, {}, {}
-- The other arguments name rows that the database has refused, which must not fill the batch.
local refused, with_refused = {}, most + #ARGV - 3
for index = 4, #ARGV do refused[ARGV[index]] = true end
local function id(position) return string.match(position, ':(.*)') end
local function has_room(list) return #list < most and room > 0 end

local start, positions = 0, nil
repeat
  positions = redis.call('ZRANGE', finished, start, start + most - 1)
  start = start + most
  for _, position in ipairs(positions) do
    local game = id(position)
    local is_counted = redis.call('HEXISTS', uncounted, game) == 0
    local is_ready = is_counted and redis.call('SISMEMBER', sealed, game) == 0
    if has_room(games) and is_ready and not refused[position] then
      local record = redis.call('HGET', records, game)
      games[#games + 1] = {position, redis.call('HGET', summaries, game), record}
      room = room - #(record or '')
    end
  end
until #positions < most or not has_room(games)

for _, position in ipairs(
    redis.call('ZRANGEBYLEX', done_tables, '-', '(' .. closed_before, 'LIMIT', 0, with_refused)) do
  if #tables < most and not refused[position] then
    tables[#tables + 1] = {position, redis.call('HGET', all_tables, id(position))}
  end
end

for _, name in ipairs(redis.call('HRANDFIELD', all_files, with_refused)) do
  if has_room(files) and not refused[name] then
    files[#files + 1] = {name, redis.call('HGET', all_files, name)}
    room = room - #files[#files][2]
  end
end

if #games + #tables + #files == 0 then return {0, false, games, tables, files} end
return {redis.call('INCR', batches), redis.call('GET', database), games, tables, files}
