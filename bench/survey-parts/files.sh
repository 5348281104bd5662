# shellcheck shell=bash
# shellcheck disable=SC2154,SC2034 # bench/survey has the variables.
# Many small files, and rows that are rejected.

files() {
  local target
  fresh copy
  mkdir "$work/small"
  awk -v folder="$work/small" 'BEGIN { for (file = 0; file < 10000; file++) { name = folder "/" file ".csv"; print "id,name,price" > name
    for (row = 0; row < 10; row++) print file * 10 + row ",name " row "," row ".50" > name; close(name) } }'
  awk 'BEGIN { print "id,name,amount"; for (id = 1; id <= 1000000; id++) print id ",name " id "," (id % 100 ? id % 977 : -1) }' > "$work/refused.csv"
  sed 's/,-1$/,many/' "$work/refused.csv" > "$work/malformed.csv"
  for target in "$postgres/copy" "$mariadb/copy" "sqlite:$work/copy.db"; do
    input='10,000 files'
    timed "append to ${target%%:*}" millrace sync "$work/small/" "$target" --into small --mode append
    timed "again to ${target%%:*}" millrace sync "$work/small/" "$target" --into small --mode append
    input='1M rows'
    timed "none rejected, to ${target%%:*}" millrace sync "$work/refused.csv" "$target" --into clean
    timed "1% malformed, to ${target%%:*}" millrace sync "$work/malformed.csv" "$target" --type amount=int32 --max-rejects 20000
    timed "list rejects in ${target%%:*}" millrace rejects list "$target"
    rm -f "$work/rejects.csv"
    timed "export them from ${target%%:*}" millrace rejects export "$target" --out "$work/rejects.csv"
    sed -i 's/,many$/,1/' "$work/rejects.csv"
    timed "replay them in ${target%%:*}" millrace rejects replay "$target" "$work/rejects.csv"
  done
  sql copy -c 'create table refused (id bigint, name text, amount int check (amount >= 0))'
  timed '1% refused by postgres' millrace sync "$work/refused.csv" "$postgres/copy" --max-rejects 20000
}
