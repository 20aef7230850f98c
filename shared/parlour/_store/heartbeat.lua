-- Records a replica's heartbeat, and returns all running replicas. Only Redis's own clock is trusted.
local replica, vitals, lapse = ARGV[1], ARGV[2], tonumber(ARGV[3])
local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6
redis.call('ZADD', 'replicas', now, replica)
redis.call('HSET', 'vitals', replica, vitals)
-- After a step back of the clock, a dead replica's last heartbeat lies in the future.
for _, range in ipairs({{'-inf', now - lapse}, {now + lapse, '+inf'}}) do
  for _, lapsed in ipairs(redis.call('ZRANGEBYSCORE', 'replicas', range[1], range[2])) do
    redis.call('ZREM', 'replicas', lapsed)
    redis.call('HDEL', 'vitals', lapsed)
  end
end
return redis.call('ZRANGE', 'replicas', 0, -1)
