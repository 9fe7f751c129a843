-- For wrk: replays a file of NUL-separated requests, then prints the answers and the failures.
local requests, sent = {}, 0

function init(arguments)
  for each in io.open(arguments[1], "rb"):read("*a"):gmatch("[^%z]+") do
    table.insert(requests, each)
  end
end

function request()
  sent = sent + 1
  return requests[(sent - 1) % #requests + 1]
end

function done(summary)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  print(summary.requests, failed)
end
