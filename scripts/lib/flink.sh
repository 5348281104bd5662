# shellcheck shell=bash
# A throwaway Flink session cluster on loopback: a JobManager and two TaskManagers, each a process of its own.

# shellcheck source=scripts/lib/brokers.sh
source "$(dirname "${BASH_SOURCE[0]}")/brokers.sh"

flink_project=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../flink")

# start_flink [SLOTS [JAVA_OPTION | 'SETTING: VALUE']...]: each TaskManager has so many slots.
start_flink() {
  fetch_jars "$flink_project"
  new_server flink
  local port option
  flink_slots=${1:-2} flink_options=() flink_settings=()
  for option in "${@:2}"; do
    if [[ $option == -* ]]; then flink_options+=("$option"); else flink_settings+=("$option"); fi
  done
  on_free_port launch_flink || fail "Flink did not start:"$'\n'"$(tail -n 5 "${server_folders[flink]}/log")"
  export MILLRACE_TEST_FLINK=http://127.0.0.1:$port/
}

launch_flink() {
  local folder=${server_folders[flink]} name
  printf '%s\n' {jobmanager.{rpc.address,bind-host},rest.{,bind-}address,taskmanager.{,bind-}host}': 127.0.0.1' \
    "rest.port: $port" "jobmanager.rpc.port: $((port + 1))" {io.tmp.dirs,web.tmpdir}": $folder" \
    "taskmanager.numberOfTaskSlots: $flink_slots" 'taskmanager.cpu.cores: 1' 'taskmanager.load-balance.mode: SLOTS' \
    taskmanager.memory.{{task,framework}.{,off-}heap,jvm-metaspace}'.size: 256m' taskmanager.memory.jvm-overhead.{min,max}': 192m' \
    taskmanager.memory.{managed.size,network.{min,max}}': 8m' \
    "${flink_settings[@]}" > "$folder/config.yaml"
  : > "$folder/log"
  flink_process flink org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint
  for name in flink-1 flink-2; do flink_worker "$name"; done
  until (($(grep -c 'Successful registration at resource manager' "$folder/log") == 2)); do
    kill -0 "${broker_pids[flink]}" 2> /dev/null || { stop_flink; return 1; }
    sleep 0.1
  done
}

flink_worker() {
  flink_process "$1" org.apache.flink.runtime.taskexecutor.TaskManagerRunner
}

crash_flink_worker() {
  local name=flink-$((1 + RANDOM % 2))
  kill_broker "$name"
  flink_worker "$name"
}

# flink_process NAME CLASS: it runs in the cluster's folder, and with none of the caller's variables, as on another machine.
flink_process() {
  local folder=${server_folders[flink]}
  (cd "$folder" && exec setsid env -i LC_ALL=C.UTF-8 "$(type -P java)" -Xmx768m -XX:MaxMetaspaceSize=256m -XX:+UseSerialGC -XX:-UsePerfData \
    -Djava.io.tmpdir="$folder" "${flink_options[@]}" -cp "$(< "$flink_project/target/classpath")" "$2" --configDir "$folder") \
    &>> "$folder/log" < /dev/null &
  broker_pids[$1]=$!
}

stop_flink() {
  local name
  for name in flink-1 flink-2 flink; do kill_broker "$name"; done
}
