# shellcheck shell=bash
# shellcheck disable=SC2154,SC2034 # bench/survey has the variables.
# A job so small that starting is all of it.

# Medians of 21, in turns. The bare program has the JVM's own defaults, and only SQLite's driver on its class path.
start() {
  local turn lib=("${millrace%/*}"/{target/launcher,..}/lib) driver
  driver=$(find "${lib[@]}" -name 'sqlite-jdbc-*.jar' -print -quit 2> /dev/null || true)
  input='10 rows'
  javac -d "$work" bench/src/main/java/dev/millrace/bench/program/BareImport.java
  awk 'BEGIN { print "id,name,price"; for (id = 1; id <= 10; id++) print id ",name " id "," id ".50" }' > "$work/ten.csv"
  for turn in {1..21}; do
    timed 'CSV to SQLite' millrace sync "$work/ten.csv" "sqlite:$work/$turn.db"
    timed 'bare JDBC' java -cp "$work:$driver" dev.millrace.bench.program.BareImport "$work/ten.csv" "$work/bare-$turn.db"
  done | sort -t $'\t' -k 2,2 -k 3n | awk 'NR % 21 == 11'
}
