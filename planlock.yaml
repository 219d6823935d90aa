engine: { name: builtin, statistics: statistics.json }
schema: queries/schema.sql
data: queries/data
queries: queries
golden: golden
