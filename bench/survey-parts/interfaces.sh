# shellcheck shell=bash
# shellcheck disable=SC2154,SC2034 # bench/survey has the variables.
# The command line, the agent, the embedding API, the console and the router.

# serving COMMAND...: starts a server of Millrace's, and sets $server to its process and $address to where it listens.
serving() {
  "$millrace" "$@" --port 0 &> "$work/served" &
  server=$!
  until address=$(grep -om 1 '127.0.0.1:[0-9]*' "$work/served"); do kill -0 "$server" && sleep 0.1; done
}

# Has a console run its flow, and waits for that.
press() {
  local ask=(curl -sSf -H "Authorization: Bearer $MILLRACE_CONSOLE_TOKEN")
  "${ask[@]}" -X POST "$address/api/flow/run?name=copy"
  until "${ask[@]}" "$address/api/flow?name=copy" | grep -q '"lastSuccess":"'; do sleep 0.1; done
}

arrived() {
  [[ $(sql copy -c 'select count(*) from t') == "$rows" ]] || fail "$input did not all arrive."
  fresh copy
}

# The same loads through each interface. The console and the router are up before the timing starts, and their memory is not counted.
interfaces() {
  local rows route source server programs=bench/src/main/java/dev/millrace/bench/program classes=$PWD/target/launcher/lib/\*
  export MILLRACE_CONSOLE_TOKEN=only-for-this-survey MILLRACE_ROUTER_TOKEN=only-for-this-survey address
  export -f press
  require curl curl
  trap 'kill "${server-}" 2> /dev/null || true; stop_servers' EXIT
  javac -cp "$classes" -d "$work" "$programs/Embed.java"
  for rows in 10 2000000; do
    input="$rows rows"
    fresh one copy
    timed 'harvester, command line' millrace sync "code:$programs/Counting.java" "$postgres/copy" --into t --from "connection=$rows"
    arrived
    serving router --code "$programs"
    timed 'harvester, router' millrace sync "router://$address/Counting.java" "$postgres/copy" --into t --from "connection=$rows"
    arrived
    kill "$server"
    "$millrace" sync "code:$programs/Counting.java" "$work/$rows/t.csv" --from "connection=$rows" &> "$work/log"
    "$millrace" sync "$work/$rows/t.csv" "$postgres/one" &> "$work/log"
    for route in CSV PostgreSQL; do
      [[ $route == CSV ]] && source=$work/$rows/t.csv || source=$postgres/one
      echo "flows: {copy: {source: '$source', target: '$postgres/copy', cron: '0 0 29 2 *'}}" > "$work/$route-$rows.yaml"
      timed "$route, command line" millrace sync "$source" "$postgres/copy"
      arrived
      timed "$route, agent" millrace run "$work/$route-$rows.yaml" --once
      arrived
      timed "$route, embedded" java -cp "$work:$classes" dev.millrace.bench.program.Embed "$source" "$postgres/copy"
      arrived
      serving console "$work/$route-$rows.yaml"
      timed "$route, console" bash -c press
      arrived
      kill "$server"
    done
  done
}
