# shellcheck shell=bash
# shellcheck disable=SC2154,SC2034 # bench/survey has the variables.
# Tables of eight shapes, through every format, database, mode and queue.

# The database's own check of a copy that has come back to it.
same() {
  local digest="select count(*), sum(hashtextextended(t::text, 0)::numeric) from $input t"
  [[ $(sql source -c "$digest") == "$(sql "$1" -c "$digest")" ]] || fail "$input differs in $1."
}

# load ROUTE SOURCE: into an empty PostgreSQL table like the input's, so that it can be compared.
load() {
  pg_dump --schema-only --clean --if-exists -t "$input" "$postgres/source" | psql -qX "$postgres/back" > /dev/null
  timed "$1" "${@:2}"
  same back
}

# each PART [SHAPE]...: runs a part on each input, which $one picks.
each() {
  local one
  fresh source
  sql source -f bench/survey-parts/inputs.sql > /dev/null
  (($# > 1)) || set -- "$1" plain wide huge sparse quoted uuid composite skewed
  for input in "${@:2}"; do
    one=(--table "$input")
    fresh copy back
    rm -rf "${work:?}"/*
    "$1"
  done
}

change_one_in_100() {
  sql source -c "update $input set mark = $1 where (ctid::text::point)[0]::int % 100 = (ctid::text::point)[1]::int % 100"
}

there_and_back() {
  timed "PostgreSQL to $1" millrace sync "$postgres/source" "$2" "${one[@]}" "${@:3}"
  load "$1 to PostgreSQL" millrace sync "$2" "$postgres/back" "${@:3}"
}

in_formats() {
  local format
  timed 'psql to CSV' psql "$postgres/source" -c "\\copy $input to $work/psql.csv csv header"
  load 'CSV to psql' psql "$postgres/back" -c "\\copy $input from $work/psql.csv csv header"
  for format in csv csv.gz csv.zst jsonl json parquet; do there_and_back "$format" "$work/$input.$format"; done
  timed 'preview CSV' millrace preview "$work/$input.csv"
  # No cell takes a megabyte.
  [[ $input == huge ]] || there_and_back xlsx "$work/$input.xlsx"
  echo "root: {source: '$postgres/source', table: $input}" > "$work/$input.yaml"
  timed 'harvest to XML' millrace harvest "$work/$input.yaml" --out "$work/$input.xml"
  load 'XML to PostgreSQL' millrace sync "$work/$input.xml" "$postgres/back"
  if [[ $input == plain ]]; then
    sql source -c "select format('%12s%2s%12s%11s%20s%6s%21s%24s', id, mark, price, day, moment, flag, name, ratio) from plain" > "$work/plain.fixed"
    load 'fixed width to PostgreSQL' millrace sync "$work/plain.fixed" "$postgres/back" --from widths=id:12,mark:2,price:12,day:11,moment:20,flag:6,name:21,ratio:24
  fi
}

in_databases() {
  local target
  local -A copies=([PostgreSQL]=$postgres/copy [MariaDB]=$mariadb/copy [SQLite]=sqlite:$work/copy.db)
  timed 'preview PostgreSQL' millrace preview "$postgres/source" "${one[@]}"
  for target in "${!copies[@]}"; do
    timed "PostgreSQL to $target" millrace sync "$postgres/source" "${copies[$target]}" "${one[@]}"
    timed "verify $target" millrace verify "$postgres/source" "${copies[$target]}" "${one[@]}"
    [[ $target == PostgreSQL ]] || load "$target to PostgreSQL" millrace sync "${copies[$target]}" "$postgres/back"
  done
  change_one_in_100 1
  for target in "${!copies[@]}"; do
    timed "1% refresh of $target" millrace sync "$postgres/source" "${copies[$target]}" "${one[@]}"
  done
  same copy
  change_one_in_100 2
  timed '1% repair of PostgreSQL' millrace verify "$postgres/source" "$postgres/copy" "${one[@]}" --repair
  same copy
}

in_modes() {
  local how mark=0
  for how in --mode=merge --mode=append --cursor=mark --changes=log --changes=triggers; do
    fresh copy
    timed "$how, first" millrace sync "$postgres/source" "$postgres/copy" "${one[@]}" "$how"
    # An append leaves the rows that it has as they are.
    [[ $how == --mode=append ]] || change_one_in_100 $((++mark))
    timed "$how, again" millrace sync "$postgres/source" "$postgres/copy" "${one[@]}" "$how"
    same copy
    [[ $how != --changes* ]] || "$millrace" teardown "$postgres/source" "$postgres/copy" &> "$work/log"
  done
}

# A tenth of the rows, since these take them one at a time.
in_others() {
  local queue rows
  local -A queues=([queue]=queue:$work/bus.db [RabbitMQ]=$MILLRACE_TEST_RABBITMQ [Kafka]=$MILLRACE_TEST_KAFKA)
  rows=$(sql source -c "select count(*) / 10 from $input")
  sql source -c "delete from $input where ctid not in (select ctid from $input limit $rows)" -c "vacuum full analyze $input"
  there_and_back H2 "jdbc:h2:$work/h2" --driver "$h2"
  for queue in "${!queues[@]}"; do
    # Kafka takes no message of over a million bytes.
    [[ $queue$input == Kafkahuge ]] || there_and_back "$queue" "${queues[$queue]}#$input" --mode merge
  done
}

in_queue() {
  there_and_back queue "queue:$work/bus.db#q" --mode merge
}

formats() { each in_formats "$@"; }
databases() { each in_databases "$@"; }
modes() { each in_modes "$@"; }
queue() { each in_queue "$@"; }

others() {
  local h2=$PWD/bench/target/h2.jar
  mvn -B -q -pl acceptance dependency:copy -Dartifact=com.h2database:h2:2.3.232 -Dmdep.stripVersion -DoutputDirectory="${h2%/*}" >&2
  start_rabbitmq
  start_kafka
  each in_others "$@"
}
