-- The inputs of bench/survey, each a table named after its shape. They have about the same work in them: 6 million values, or 100 MB.
-- Each has a key and a column "mark", which the refreshes change.
select setseed(0.5);

create table plain as
select g::bigint as id, 0 as mark, (random() * 1e6)::numeric(12, 2) as price, date '2020-01-01' + g % 2000 as day,
  timestamp '2020-01-01' + g * interval '7 s' as moment, g % 3 = 0 as flag, left(md5(g::text), 20) as name, random() as ratio
from generate_series(1, 750000) g;
alter table plain add primary key (id);

select format('create table wide as select g::bigint as id, 0 as mark, %s from generate_series(1, 20000) g', string_agg(format(
  (array['(random() * 1e6)::int', '(random() * 1e4)::numeric(10, 2)', 'left(md5(random()::text), 8)'])[1 + c % 3] || ' as c%s', c), ', '))
from generate_series(1, 298) c \gexec
alter table wide add primary key (id);

create table huge as
select g::bigint as id, 0 as mark, (select string_agg(md5((g * 100000 + n)::text), '') from generate_series(1, 32768) n) as body
from generate_series(1, 100) g;
alter table huge add primary key (id);

select format('create table sparse as select g::bigint as id, 0 as mark, %s from generate_series(1, 200000) g', string_agg(format(
  'case when random() < 0.03 then %s end as c%s', (array['g', $$'text ' || g$$, $$date '2020-01-01' + g % 999$$])[1 + c % 3], c), ', '))
from generate_series(1, 58) c \gexec
alter table sparse add primary key (id);

create table quoted as
select g::bigint as id, 0 as mark, repeat('Größe "' || g || '", 東京\😀 ', 1 + g % 4) as title, E'"a,\n""b"",\tж ' || md5(g::text) as note
from generate_series(1, 600000) g;
alter table quoted add primary key (id);

create table uuid as
select md5(g::text)::uuid as id, 0 as mark, md5((-g)::text)::uuid as parent, g as n from generate_series(1, 750000) g;
alter table uuid add primary key (id);

create table composite as
select ('shop ' || left(md5((g % 500)::text), 6))::varchar(20) as shop, date '2020-01-01' + g / 500 % 300 as day, g / 150000 as id, 0 as mark, g as n
from generate_series(0, 749999) g;
alter table composite add primary key (shop, day, id);

create table skewed as
select g::bigint * g * g as id, mark, price, day, moment, flag, name, ratio from (select id::int as g, * from plain) rows (g, old);
alter table skewed add primary key (id);

vacuum analyze;
