engine: builtin
schema: queries/schema.sql
data: queries/data
queries: queries
golden: golden
validation: { enabled: true, nullability: true }
