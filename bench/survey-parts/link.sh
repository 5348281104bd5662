# shellcheck shell=bash
# shellcheck disable=SC2154,SC2034 # bench/survey has the variables.
# Jobs behind a proxy that delays each round trip.

# slow SERVER MILLISECONDS: sets $far to the server's address through a proxy.
slow() {
  local port
  read -r port < <(exec java bench/src/main/java/dev/millrace/bench/program/SlowLink.java "${1##*:}" "$2")
  proxies+=($!)
  far=${1%:*}:$port
}

link() {
  local delay far near_postgres=$postgres proxies=()
  trap 'kill "${proxies[@]}" 2> /dev/null || true; stop_servers' EXIT
  for delay in 0 20; do
    input="$delay ms"
    slow "$mariadb" "$delay" && local maria=$far
    slow "$near_postgres" "$delay"
    fresh one many copy back stream
    sql one -c 'create table big as select g as id, md5(g::text) as name from generate_series(1, 1000000) g' -c 'alter table big add primary key (id)' -c analyze
    sql many -f - <<< "select format('create table t%s (id int primary key, name text); insert into t%1\$s select g, g from generate_series(1, 100) g', t) from generate_series(1, 100) t \\gexec"
    printf 'id\n1\n' > "$work/tiny.csv"

    timed '1 row to postgres' millrace sync "$work/tiny.csv" "$far/back"
    timed '1 row to mysql' millrace sync "$work/tiny.csv" "$maria/back"
    timed '1M rows' millrace sync "$far/one" "$far/back"
    timed '1M rows, again' millrace sync "$far/one" "$far/back"
    timed '1M rows, verify' millrace verify "$far/one" "$far/back"
    timed '1M rows to mysql' millrace sync "$far/one" "$maria/back"
    timed '100 tables, pg_dump' bash -c "pg_dump $far/many | psql -q $far/stream"
    timed '100 tables' millrace sync "$far/many" "$far/copy"
    timed '100 tables, again' millrace sync "$far/many" "$far/copy"
    timed '100 tables, verify' millrace verify "$far/many" "$far/copy"
    timed '100 tables, status' millrace status "$far/copy"
    timed '100 tables to mysql' millrace sync "$far/many" "$maria/copy"
    timed '100 tables from mysql' millrace sync "$maria/copy" "sqlite:$work/$delay.db"
    for how in --changes=log --changes=triggers --cursor=id; do
      fresh stream
      timed "100 tables, $how" millrace sync "$far/many" "$far/stream" "$how"
      timed "100 tables, $how, idle" millrace sync "$far/many" "$far/stream" "$how"
      sql many -f - <<< "select format('insert into t%s select max(id) + 1 from t%1\$s', t) from generate_series(1, 100) t \\gexec"
      timed "100 tables, $how, a row each" millrace sync "$far/many" "$far/stream" "$how"
      [[ $how == --cursor* ]] || "$millrace" teardown "$far/many" "$far/stream" &> "$work/log"
    done
  done
  kill "${proxies[@]}"
}
